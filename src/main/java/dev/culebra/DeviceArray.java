package dev.culebra;

import dev.culebra.internal.core.Allocation;
import dev.culebra.internal.core.Backing;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Typed memory on a device: a view of up to 8 axes, at any strides. A {@link DeviceVector}, a
 * {@link DeviceBuffer}, a {@link DeviceMatrix} and a {@link DeviceScalar} are its special cases.
 *
 * {@snippet :
 * DeviceArray<F32> images = buffer.asArray(count, height, width, 3);
 * DeviceArray<F32> planes = images.permute(0, 3, 1, 2);
 * DeviceMatrix<F32> firstRed = planes.at(0, 0).at(0, 0).asMatrix();
 * }
 *
 * <p>Each is an immutable view of an allocation. Making one view from another copies nothing, and
 * does not block. Axes count from 0, or from the end if they are negative.
 *
 * <p>The stream or {@link Scope} that made the allocation owns it. Any thread may use a view, on
 * any stream of its device; a stream waits for the conflicting work that others have queued on it.
 *
 * @param <T> the element type
 */
public sealed class DeviceArray<T extends Element> implements ArrayLike<T>, AutoCloseable
    permits DeviceVector, DeviceMatrix, DeviceScalar {
  final Backing backing;
  final Allocation allocation;
  final ElementType<T> type;

  /** Made once, so that a call makes no garbage. */
  final MemorySegment lowest;

  /** The special cases keep plain fields, and make this only if it is asked for. */
  private volatile @Nullable Region region;

  DeviceArray(Backing backing, ElementType<T> type, long lowestAddress) {
    this.backing = backing;
    this.allocation = backing.allocation();
    this.type = type;
    this.lowest = MemorySegment.ofAddress(lowestAddress);
  }

  Region layout() {
    return new Region(this, type.kind(), lowest.address(), new long[0], new long[0], false);
  }

  final Region region() {
    Region known = region;
    if (known == null) {
      known = layout();
      region = known;
    }
    return known;
  }

  /** {@return the address that lies {@code elements} past the lowest} */
  final long past(long elements) {
    return lowest.address() + elements * type.byteSize();
  }

  /** {@return the element type} */
  public final ElementType<T> type() {
    return type;
  }

  /** {@return this, with no axis for a scalar, one for a vector and two for a matrix} */
  public final DeviceArray<T> asArray() {
    return this;
  }

  /** {@return a new array with the length of each axis} */
  @Override
  public final long[] shape() {
    return region().shape().clone();
  }

  /** {@return a new array with the distance between neighbours on each axis, in elements} */
  public final long[] strides() {
    long[] strides = region().steps().clone();
    Arrays.setAll(strides, axis -> strides[axis] / type().byteSize());
    return strides;
  }

  /** {@return the number of elements} */
  public final long count() {
    return region().count();
  }

  /**
   * {@return a view of {@code length} positions on an axis, from {@code first}}
   *
   * @throws IndexOutOfBoundsException if there is no such axis, or no such positions
   */
  public final DeviceArray<T> slice(int axis, long first, long length) {
    return slice(axis, first, length, 1);
  }

  /**
   * {@return a view of the {@code length} positions {@code first}, {@code first + step} and so on}
   * The step may be negative.
   *
   * @throws IllegalArgumentException if {@code step} is 0
   * @throws IndexOutOfBoundsException if there is no such axis, or no such positions
   */
  public final DeviceArray<T> slice(int axis, long first, long length, long step) {
    int at = Shapes.axis(region().shape(), axis);
    Shapes.checkSteps(first, length, step, region().shape()[at]);
    return view(region().slice(at, first, length, step));
  }

  /**
   * {@return a view of one position on an axis, without that axis}
   *
   * @throws IndexOutOfBoundsException if there is no such axis or position
   */
  public final DeviceArray<T> at(int axis, long position) {
    int at = Shapes.axis(region().shape(), axis);
    Region one = slice(at, position, 1).region();
    return view(one.with(Shapes.replaced(one.shape(), at), Shapes.replaced(one.steps(), at)));
  }

  /**
   * {@return the view whose axis k is this one's {@code axes[k]}}
   *
   * @throws IllegalArgumentException unless each axis is named once
   * @throws IndexOutOfBoundsException if there is no such axis
   */
  public final DeviceArray<T> permute(int... axes) {
    return view(region().permuted(Shapes.order(region().shape(), axes)));
  }

  /**
   * {@return a view of the elements, taken row by row, in another shape} One length may be -1, for
   * what is left.
   *
   * @throws IllegalArgumentException if the counts differ, or that would need a copy
   */
  public final DeviceArray<T> reshape(long... shape) {
    long[] wanted = Shapes.filledBy(this, count(), shape);
    Region reshaped = region().reshaped(wanted);
    if (reshaped == null) {
      throw new IllegalArgumentException(
          "no view of " + this + " has the shape " + Arrays.toString(wanted) + "; copy it first");
    }
    return view(reshaped);
  }

  /**
   * {@return a view that repeats this along its axes of length 1, and along new leading ones} It
   * can only be read.
   *
   * @throws IllegalArgumentException if another axis differs
   */
  public final DeviceArray<T> broadcast(long... shape) {
    return view(region().broadcast(Shapes.expanded(region().shape(), shape)));
  }

  /**
   * {@return a view of all elements, row by row}
   *
   * @throws IllegalStateException unless they are evenly spaced, and not conjugated
   */
  public final DeviceVector<T> asVector() {
    Region line = region().reshaped(count());
    if (line == null || line.repeats() || line.conjugated()) {
      throw new IllegalStateException(
          this
              + (region().conjugated() ? " is conjugated" : " is not evenly spaced")
              + "; copy it first");
    }
    long stride = count() <= 1 ? 1 : line.steps()[0] / type().byteSize();
    return new DeviceVector<>(backing, type(), line.start(), count(), stride);
  }

  /**
   * {@return a view of all elements as a buffer}
   *
   * @throws IllegalStateException unless they lie row by row with no gaps, and are not conjugated
   */
  public final DeviceBuffer<T> asBuffer() {
    if (!region().isPacked()) {
      throw new IllegalStateException(this + " is not packed row by row; copy it first");
    }
    return new DeviceBuffer<>(backing, type, region().address(), count());
  }

  /**
   * {@return a view as a matrix}
   *
   * @throws IllegalStateException unless this has two axes, and its rows or columns are contiguous
   *     and ascend in memory
   */
  public final DeviceMatrix<T> asMatrix() {
    long[] shape = region().shape();
    long[] strides = strides();
    for (int along = 1; shape.length == 2 && along >= 0; along--) {
      int across = 1 - along;
      if (count() == 0
          || ((shape[along] == 1 || strides[along] == 1)
              && (shape[across] == 1 || strides[across] >= shape[along]))) {
        return new DeviceMatrix<>(
            backing,
            type(),
            region().address(),
            shape[0],
            shape[1],
            strides[across],
            along == 1,
            region().conjugated());
      }
    }
    throw new IllegalStateException(
        this + " with strides " + Arrays.toString(strides) + " is no matrix; copy it first");
  }

  /**
   * {@return the lowest address of this view, for another library} The segment has no length, so
   * reading it on the host throws. See {@link DeviceStream#runNative} for using it safely. From now
   * on the memory stays until it is closed, even if no view of it is left.
   *
   * @throws IllegalStateException if this is closed
   */
  public final MemorySegment address() {
    try {
      if (!isOpen()) {
        throw allocation.closedException();
      }
      allocation.expose();
      return lowest;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** {@return whether the allocation is still open} */
  public final boolean isOpen() {
    return !allocation.isClosed();
  }

  /**
   * Closes the whole allocation, <b>and so every view of it</b>. Work already queued finishes
   * first, and this does not wait for it, unless the memory was {@linkplain DeviceStream#wrap
   * wrapped}. Later use throws {@link IllegalStateException}. Closing again does nothing.
   */
  @Override
  public final void close() {
    allocation.close();
  }

  final DeviceArray<T> view(Region other) {
    DeviceArray<T> view = new DeviceArray<>(backing, type, other.start());
    view.region = other.in(view);
    return view;
  }

  @Override
  public String toString() {
    return region() + " on " + allocation.device();
  }
}
