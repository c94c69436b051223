package dev.culebra.internal.view;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.DeviceView;
import dev.culebra.ElementKind;
import dev.culebra.internal.core.Views;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A view with any number of axes. Two are equal if they name the same elements in the same order.
 *
 * @param memory what must pass the gate; null for scratch memory, or what has passed it
 * @param address that of the first element
 * @param steps in bytes
 */
@SuppressWarnings("ArrayRecordComponent") // never changed, and compared by content
public record Region(
    @Nullable DeviceMemory<?> memory, ElementKind kind, long address, long[] shape, long[] steps) {

  /** A matrix's conjugation is dropped. */
  public static Region of(DeviceView<?> view) {
    ElementKind kind = view.type().kind();
    long width = kind.byteSize();
    return switch (view) {
      case DeviceScalar<?> s -> new Region(s, kind, Views.lowest(s), new long[0], new long[0]);
      case DeviceVector<?> v ->
          new Region(
              v,
              kind,
              Strided.firstOf(v),
              new long[] {v.length()},
              new long[] {v.stride() * width});
      case DeviceMatrix<?> m -> {
        Strided both = Strided.of(m);
        long[] steps = {both.rowStep() * width, both.colStep() * width};
        yield new Region(m, kind, both.address(), new long[] {m.rows(), m.cols()}, steps);
      }
      case DeviceArray<?> a -> {
        long[] steps = a.strides();
        Arrays.setAll(steps, axis -> steps[axis] * width);
        yield new Region(Views.memory(a), kind, Views.first(a), a.shape(), steps);
      }
    };
  }

  public static Region of(Strided vector) {
    long[] steps = {vector.stride() * vector.width()};
    return new Region(null, vector.kind(), vector.address(), new long[] {vector.length()}, steps);
  }

  public static Region packed(ElementKind kind, long address, long... shape) {
    return new Region(null, kind, address, shape, Shapes.packedSteps(shape, kind.byteSize()));
  }

  public long count() {
    return Shapes.count(shape);
  }

  /** {@return the elements of a packed region, as one vector} */
  public Strided flat() {
    return Strided.vector(kind, address, count(), 1);
  }

  public Region with(long[] newShape, long[] newSteps) {
    return new Region(memory, kind, address, newShape, newSteps);
  }

  /** {@return one of the pieces of type {@code piece} that each element consists of} */
  public Region part(ElementKind piece, int number) {
    return new Region(memory, piece, address + (long) number * piece.byteSize(), shape, steps);
  }

  public Region slice(int axis, long first, long length, long step) {
    return new Region(
        memory,
        kind,
        length == 0 ? address : address + first * steps[axis],
        Shapes.with(shape, axis, length),
        length <= 1 ? steps : Shapes.with(steps, axis, steps[axis] * step));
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

  /** {@return false only if no byte is in both} Their memory must be open. */
  public boolean mayOverlap(Region other) {
    if (count() == 0
        || other.count() == 0
        || end(0) <= other.start(0)
        || other.end(0) <= start(0)) {
      return false;
    }
    return LongStream.concat(LongStream.of(steps), LongStream.of(other.steps))
        .noneMatch(period -> period != 0 && interleaves(other, Math.abs(period)));
  }

  /** Within each period, the two keep to different bytes. */
  private boolean interleaves(Region other, long period) {
    long phase = Math.floorMod(other.start(period) - start(period), period);
    return phase >= end(period) - start(period)
        && phase + other.end(period) - other.start(period) <= period;
  }

  /** {@return the lowest address, if axes that move by whole periods are left out} */
  public long start(long period) {
    return address + reach(period, -1);
  }

  private long end(long period) {
    return address + reach(period, 1) + kind.byteSize();
  }

  private long reach(long period, int direction) {
    long bytes = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      if (Long.signum(steps[axis]) == direction && (period == 0 || steps[axis] % period != 0)) {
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
