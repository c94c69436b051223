package dev.culebra.internal.view;

import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A view with any number of axes. Two are equal if they name the same elements in the same order.
 *
 * @param memory what must pass the gate; null for scratch memory, or what has passed it
 * @param address that of the first element
 * @param steps in bytes
 * @param conjugated whether its elements are the conjugates of those stored
 */
@SuppressWarnings("ArrayRecordComponent") // never changed, and compared by content
public record Region(
    @Nullable DeviceArray<?> memory,
    ElementKind kind,
    long address,
    long[] shape,
    long[] steps,
    boolean conjugated) {
  public static Region of(DeviceArray<?> view) {
    return (Region) Views.layout(view);
  }

  /** {@return a matrix, or a vector if it has one column} */
  public static Region of(Strided view) {
    int rank = view.cols() == 1 ? 1 : 2;
    long[] shape = {view.rows(), view.cols()};
    long[] steps = {view.rowStep() * view.width(), view.colStep() * view.width()};
    return new Region(
        null,
        view.kind(),
        view.address(),
        Arrays.copyOf(shape, rank),
        Arrays.copyOf(steps, rank),
        view.conjugated());
  }

  public static Region packed(ElementKind kind, long address, long... shape) {
    return new Region(
        null, kind, address, shape, Shapes.packedSteps(shape, kind.byteSize()), false);
  }

  /** {@return packed, uninitialised memory that lasts until the call ends} */
  public static Region scratch(Call call, ElementKind kind, long... shape) {
    return packed(kind, Strided.scratch(call, kind, Shapes.count(shape), 1).address(), shape);
  }

  /** {@return the same elements, for which another view passes the gate} */
  public Region in(DeviceArray<?> view) {
    return new Region(view, kind, address, shape, steps, conjugated);
  }

  /** {@return the elements as they are stored} */
  public Region stored() {
    return new Region(memory, kind, address, shape, steps, false);
  }

  /** {@return whether its elements lie row by row with no gaps, as they are} */
  public boolean isPacked() {
    long step = kind.byteSize();
    for (int axis = shape.length - 1; axis >= 0; step *= shape[axis--]) {
      if (shape[axis] > 1 && steps[axis] != step) {
        return count() == 0;
      }
    }
    return !conjugated;
  }

  public long byteSize() {
    return count() * kind.byteSize();
  }

  /** {@return this, unless it is a broadcast view} */
  public Region requireWritable() {
    if (repeats()) {
      throw new IllegalArgumentException("an output cannot be a broadcast view: " + this);
    }
    return this;
  }

  public long count() {
    return Shapes.count(shape);
  }

  /** {@return the elements of a packed region, as one vector} */
  public Strided flat() {
    return Strided.vector(kind, address, count(), 1);
  }

  public Region with(long[] newShape, long[] newSteps) {
    return new Region(memory, kind, address, newShape, newSteps, conjugated);
  }

  /** {@return the like of this, some bytes further on} */
  public Region shifted(long bytes) {
    return new Region(memory, kind, address + bytes, shape, steps, conjugated);
  }

  /** {@return one of the pieces of type {@code piece} that each element is stored as} */
  public Region part(ElementKind piece, int number) {
    return new Region(
        memory, piece, address + (long) number * piece.byteSize(), shape, steps, false);
  }

  public Region slice(int axis, long first, long length, long step) {
    return new Region(
        memory,
        kind,
        length == 0 ? address : address + first * steps[axis],
        Shapes.with(shape, axis, length),
        length <= 1 ? steps : Shapes.with(steps, axis, steps[axis] * step),
        conjugated);
  }

  /** {@return the view whose axis k is this one's {@code order[k]}} */
  public Region permuted(int... order) {
    return with(
        IntStream.of(order).mapToLong(axis -> shape[axis]).toArray(),
        IntStream.of(order).mapToLong(axis -> steps[axis]).toArray());
  }

  /** The shape must be one that this expands to. */
  public Region broadcast(long[] wider) {
    long[] all = new long[wider.length];
    for (int k = 0; k < Math.min(shape.length, wider.length); k++) {
      all[wider.length - 1 - k] = Shapes.fromEnd(shape, k) == 1 ? 0 : Shapes.fromEnd(steps, k);
    }
    return with(wider, all);
  }

  /** {@return the elements, row by row, in a shape of the same count; null if no view has them} */
  public @Nullable Region reshaped(long... other) {
    long[] found = Shapes.packedSteps(other, kind.byteSize());
    if (count() == 0) {
      return with(other, found);
    }
    // From the last axis on, each new one takes its length from a run of evenly spaced elements.
    int next = shape.length - 1;
    long run = 1;
    long step = kind.byteSize();
    for (int axis = other.length - 1; axis >= 0; axis--) {
      for (; run % other[axis] != 0; run *= shape[next--]) {
        if (run == 1) {
          step = steps[next];
        } else if (shape[next] > 1 && steps[next] != step * run) {
          return null;
        }
      }
      found[axis] = step;
      step *= other[axis];
      run /= other[axis];
    }
    return with(other, found);
  }

  /** {@return whether some element appears more than once, as in a broadcast view} */
  public boolean repeats() {
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] > 1 && steps[axis] == 0) {
        return count() > 0;
      }
    }
    return false;
  }

  /** {@return whether some byte is in both} Their memory must be open. */
  public boolean overlaps(Region other) {
    return Overlap.between(this, other);
  }

  /** {@return whether both have elements of one width in the same places, lined up at the end} */
  public boolean hasSamePlaces(Region other) {
    return address == other.address && hasSameSteps(other);
  }

  /** {@return the same, but for where each begins} */
  public boolean hasSameSteps(Region other) {
    boolean same = kind.byteSize() == other.kind.byteSize() && Shapes.same(shape, other.shape);
    for (int k = 0; same && k < shape.length; k++) {
      same =
          Shapes.fromEnd(shape, k) <= 1
              || Shapes.fromEnd(steps, k) == Shapes.fromEnd(other.steps, k);
    }
    return same;
  }

  /** {@return the lowest address} */
  public long start() {
    return address + reach(-1);
  }

  /** {@return the address after the highest byte} */
  public long end() {
    return address + reach(1) + kind.byteSize();
  }

  private long reach(int direction) {
    long bytes = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      if (Long.signum(steps[axis]) == direction) {
        bytes += Math.max(0, shape[axis] - 1) * steps[axis];
      }
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Region that
        && address == that.address
        && kind == that.kind
        && conjugated == that.conjugated
        && Arrays.equals(shape, that.shape)
        && Arrays.equals(steps, that.steps);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(address) ^ Arrays.hashCode(steps);
  }

  @Override
  public String toString() {
    return kind + Arrays.toString(shape);
  }
}
