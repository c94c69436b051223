package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Lowers formulas into one pass: each view becomes a slot that moves over the pass's axes. */
final class PassBuilder {
  private final UnaryOperator<Node> resolver;
  private final long[] shape;
  private final int foldedAxes;
  private final List<Space.Slot> slots = new ArrayList<>();
  private final List<Pass.Fold> folds = new ArrayList<>();
  private final List<Pass.Sink> sinks = new ArrayList<>();
  private final Frame top;

  /** The rounds that the value being lowered has to wait for. */
  private int rounds;

  /** {@code resolver} gives what stands for a node by now. */
  PassBuilder(UnaryOperator<Node> resolver, long[] shape, int foldedAxes) {
    this.resolver = resolver;
    this.shape = shape;
    this.foldedAxes = foldedAxes;
    int[] axes = new int[Shapes.MAX_RANK];
    Arrays.setAll(axes, k -> shape.length - 1 - k);
    this.top = new Frame(axes);
  }

  Node lower(Node node) {
    return top.lower(node);
  }

  /** {@return the space of what has been lowered so far} */
  Space space() {
    return Space.of(shape, foldedAxes, slots);
  }

  Pass build(int parts) {
    return new Pass(space(), folds, sinks, parts);
  }

  void add(Pass.Sink sink) {
    sinks.add(sink);
  }

  void store(Node value, Region target, long partStep) {
    boolean perRow = target.count() < Shapes.count(shape);
    add(new Pass.Store(lower(value), output(target), perRow, partStep));
  }

  int output(Region target) {
    return top.slot(target, 2);
  }

  /** The nodes under one way of lining their axes up with the pass's. */
  private final class Frame {
    /** For a node's axis that is k from its last, the pass's axis. */
    private final int[] axes;

    private final Map<Node, Lowered> lowered = new HashMap<>();
    private final Map<Region, Node> loads = new HashMap<>();

    private record Lowered(Node node, int rounds) {}

    Frame(int[] axes) {
      this.axes = axes;
    }

    Node lower(Node given) {
      Node node = resolver.apply(given);
      Lowered known = lowered.get(node);
      int before = rounds;
      if (known == null) {
        rounds = 0;
        known = new Lowered(translate(node), rounds);
        lowered.put(node, known);
      }
      rounds = Math.max(before, known.rounds);
      return known.node;
    }

    private Node translate(Node node) {
      return switch (node.op()) {
        case CONSTANT -> node;
        case VIEW, INPUT ->
            loads.computeIfAbsent(
                regionOf(node), view -> Node.of(Op.LOAD, view.kind(), slot(view, 1)));
        case COORDINATE, INDEX -> position(regionOf(node));
        case BROADCAST -> lower(node.operand(0));
        case RESHAPE -> reshaped(node.shape(), node.operand(0));
        case TAKE -> take(node);
        case FOLD -> {
          Node value = lower(node.operand(0));
          folds.add(
              new Pass.Fold(value, (Reducer) Objects.requireNonNull(node.subject()), rounds++));
          yield Node.of(Op.FOLDED, node.kind(), folds.size() - 1);
        }
        default -> {
          List<Node> operands = new ArrayList<>(node.operands().size());
          node.operands().forEach(operand -> operands.add(lower(operand)));
          yield node.on(operands);
        }
      };
    }

    private static Region regionOf(Node node) {
      if (node.subject() instanceof Region region) {
        return region;
      }
      throw new IllegalArgumentException("the expression uses a parameter of another lambda");
    }

    private Node position(Region region) {
      return Node.of(Op.POSITION, ElementKind.I64, slot(region, 0));
    }

    int slot(Region region, int weight) {
      long[] steps = new long[shape.length];
      for (int k = 0; k < region.shape().length; k++) {
        if (Shapes.fromEnd(region.shape(), k) > 1) {
          steps[axes[k]] = Shapes.fromEnd(region.steps(), k);
        }
      }
      slots.add(new Space.Slot(region.kind(), region.address(), steps, weight));
      return slots.size() - 1;
    }

    private Node reshaped(long[] outer, Node operand) {
      int[] inner = new int[Shapes.MAX_RANK];
      for (int k = 0, paired = 0; k < inner.length; k++) {
        if (Shapes.fromEnd(operand.shape(), k) > 1) {
          while (Shapes.fromEnd(outer, paired) == 1) {
            paired++;
          }
          inner[k] = axes[paired++];
        }
      }
      return new Frame(inner).lower(operand);
    }

    private Node take(Node node) {
      Region table = regionOf(resolver.apply(node.operand(0)));
      int axis = (int) node.payload();
      int after = table.shape().length - 1 - axis;
      Frame shifted =
          after == 0 ? this : new Frame(Arrays.copyOfRange(axes, after, after + axes.length));
      Node index = shifted.lower(node.operand(1));
      long[] still = new long[node.operand(1).shape().length];
      Node first = position(table.with(node.shape(), Shapes.replaced(table.steps(), axis, still)));
      Node inRange = Formulas.isBelow(index, table.shape()[axis]);
      Node offset =
          inRange
              .select(index, index.constant(0))
              .apply(Op.MULTIPLY, index.constant(table.steps()[axis]));
      Node value = Node.of(Op.PEEK, node.kind(), 0, first.apply(Op.ADD, offset));
      return inRange.select(value, value.constant(0));
    }
  }
}
