package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.view.Axes;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which of a node's elements a kernel needs: an index for each axis, which is 0 where the length is
 * 1. Carrying frames from a node to its operands pushes every reshape and slice down to the leaves.
 */
public final class Frame {
  private final Index[] indices;
  private final long variables;
  private final int depth;
  private final int hash;

  private Frame(Index[] indices) {
    this.indices = indices;
    long used = 0;
    int nested = 0;
    for (Index index : indices) {
      used |= index.variables();
      nested = Math.max(nested, index.depth());
    }
    variables = used;
    depth = nested;
    hash = Arrays.hashCode(indices);
  }

  static Frame of(long[] shape, IntFunction<Index> index) {
    Index[] indices = new Index[shape.length];
    Arrays.setAll(indices, axis -> shape[axis] == 1 ? Index.ZERO : index.apply(axis));
    return new Frame(indices);
  }

  public Index index(int axis) {
    return indices[axis];
  }

  int rank() {
    return indices.length;
  }

  public long variables() {
    return variables;
  }

  int depth() {
    return depth;
  }

  /** {@return the sum of each index times its axis's step} */
  public Index dot(long[] steps) {
    Index sum = Index.ZERO;
    for (int axis = 0; axis < indices.length; axis++) {
      sum = sum.plus(indices[axis], steps[axis]);
    }
    return sum;
  }

  /** {@return the frame of an operand, of a node that has this one and is no reduction} */
  public Frame ofOperand(Node node, int number) {
    long[] shape = node.operand(number).shape();
    if (node.operation() instanceof Operation.Rearrange rearrange) {
      return of(shape, axis -> moved(rearrange, axis));
    } else if (node.operation() instanceof Operation.Reshape) {
      return reshaped(node.shape(), shape);
    } else if (node.operation() instanceof Operation.Lookup lookup && number == 0) {
      Term found = new Term.Element(node.operand(1), ofOperand(node, 1));
      return of(shape, axis -> axis == lookup.axis() ? Index.of(found) : indices[axis]);
    }
    return Arrays.equals(shape, node.shape()) ? this : broadcastTo(shape);
  }

  /** {@return the frame of a shape that is lined up with this one's at the end} */
  public Frame broadcastTo(long[] shape) {
    return of(shape, axis -> indices[axis + indices.length - shape.length]);
  }

  /** {@return the frame of a shape that has some more axes, at the given positions on those} */
  Frame widened(long[] shape, Axes axes, List<Index> positions) {
    Iterator<Index> next = positions.iterator();
    return of(shape, axis -> axes.has(shape, axis) ? next.next() : indices[axis]);
  }

  private Index moved(Operation.Rearrange rearrange, int axis) {
    Index sum = Index.ZERO;
    for (int own = 0; own < indices.length; own++) {
      Operation.Move move = rearrange.moves().get(own);
      sum = move.axis() == axis ? sum.plus(indices[own], move.step()) : sum;
    }
    return sum.plus(rearrange.offsets().get(axis));
  }

  /**
   * Each least run of axes with the same count on both sides is flattened, and divided up again. A
   * remainder is written with its quotient, which then cancels in the address of a packed array.
   */
  private Frame reshaped(long[] own, long[] shape) {
    Index[] found = new Index[shape.length];
    int next = 0;
    for (int axis = 0; axis < shape.length; ) {
      Index flat = Index.ZERO;
      long count = shape[axis];
      int end = axis + 1;
      for (long taken = 1; taken != count; ) {
        if (taken < count) {
          flat = indices[next].plus(flat, own[next]);
          taken *= own[next++];
        } else {
          count *= shape[end++];
        }
      }
      for (Index above = Index.ZERO; axis < end; axis++) {
        count /= shape[axis];
        Index quotient = count == 1 ? flat : flat.over(count);
        found[axis] = quotient.plus(above, -shape[axis]);
        above = quotient;
      }
    }
    return of(shape, axis -> found[axis]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frame that && hash == that.hash && Arrays.equals(indices, that.indices);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
