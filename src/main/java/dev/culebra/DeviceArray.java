package dev.culebra;

import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A view of up to 8 axes, at any strides. Its methods copy nothing, and do not block.
 *
 * {@snippet :
 * DeviceArray<F32> images = buffer.asArray(count, height, width, 3);
 * DeviceArray<F32> planes = images.permute(0, 3, 1, 2);
 * DeviceMatrix<F32> firstRed = planes.at(0, 0).at(0, 0).asMatrix();
 * }
 *
 * <p>Axes count from 0, or from the end if they are negative. Any thread may use it. Its memory has
 * the owner of the buffer that it was made from.
 *
 * @param <T> the element type
 */
public final class DeviceArray<T extends Element> implements DeviceView<T>, AutoCloseable {
  final DeviceMemory<T> memory;
  final Region region;

  DeviceArray(DeviceMemory<T> memory, Region region) {
    this.memory = memory;
    this.region = region;
  }

  @Override
  public ElementType<T> type() {
    return memory.type;
  }

  @Override
  public DeviceArray<T> asArray() {
    return this;
  }

  /** {@return a new array with the length of each axis} */
  public long[] shape() {
    return region.shape().clone();
  }

  /** {@return a new array with the distance between neighbours on each axis, in elements} */
  public long[] strides() {
    long[] strides = region.steps().clone();
    Arrays.setAll(strides, axis -> strides[axis] / type().byteSize());
    return strides;
  }

  /** {@return the number of elements} */
  public long count() {
    return region.count();
  }

  /**
   * {@return a view of {@code length} positions on an axis, from {@code first}}
   *
   * @throws IndexOutOfBoundsException if there is no such axis, or no such positions
   */
  public DeviceArray<T> slice(int axis, long first, long length) {
    return slice(axis, first, length, 1);
  }

  /**
   * {@return a view of the {@code length} positions {@code first}, {@code first + step} and so on}
   * The step may be negative.
   *
   * @throws IllegalArgumentException if {@code step} is 0
   * @throws IndexOutOfBoundsException if there is no such axis, or no such positions
   */
  public DeviceArray<T> slice(int axis, long first, long length, long step) {
    int at = Shapes.axis(region.shape(), axis);
    DeviceVector.checkSteps(first, length, step, region.shape()[at]);
    return view(region.slice(at, first, length, step));
  }

  /**
   * {@return a view of one position on an axis, without that axis}
   *
   * @throws IndexOutOfBoundsException if there is no such axis or position
   */
  public DeviceArray<T> at(int axis, long position) {
    int at = Shapes.axis(region.shape(), axis);
    Region one = slice(at, position, 1).region;
    return view(one.with(Shapes.replaced(one.shape(), at), Shapes.replaced(one.steps(), at)));
  }

  /**
   * {@return the view whose axis k is this one's {@code axes[k]}}
   *
   * @throws IllegalArgumentException unless each axis is named once
   * @throws IndexOutOfBoundsException if there is no such axis
   */
  public DeviceArray<T> permute(int... axes) {
    int[] order = IntStream.of(axes).map(axis -> Shapes.axis(region.shape(), axis)).toArray();
    if (order.length != region.shape().length
        || IntStream.of(order).distinct().count() != order.length) {
      throw new IllegalArgumentException(
          Arrays.toString(axes) + " does not name each axis of " + this + " once");
    }
    return view(region.permuted(order));
  }

  /**
   * {@return a view of the elements, taken row by row, in another shape}
   *
   * @throws IllegalArgumentException if the counts differ, or that would need a copy
   */
  public DeviceArray<T> reshape(long... shape) {
    long[] wanted = Shapes.checked(shape);
    if (Shapes.count(wanted) != count()) {
      throw new IllegalArgumentException(this + " does not fill " + Arrays.toString(wanted));
    }
    Region reshaped = region.reshaped(wanted);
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
  public DeviceArray<T> broadcast(long... shape) {
    long[] wanted = Shapes.checked(shape);
    if (wanted.length < region.shape().length || !Shapes.expands(region.shape(), wanted)) {
      throw new IllegalArgumentException(
          this + " does not broadcast to " + Arrays.toString(wanted));
    }
    return view(region.broadcast(wanted));
  }

  /**
   * {@return a view of all elements, row by row}
   *
   * @throws IllegalStateException unless they are evenly spaced
   */
  public DeviceVector<T> asVector() {
    Region line = region.reshaped(count());
    if (line == null || line.repeats()) {
      throw new IllegalStateException(this + " is not evenly spaced; copy it first");
    }
    long stride = count() <= 1 ? 1 : line.steps()[0] / type().byteSize();
    return new DeviceVector<>(memory.backing, type(), line.start(0), count(), stride);
  }

  /**
   * {@return a view as a matrix}
   *
   * @throws IllegalStateException unless this has two axes, and its rows or columns are contiguous
   *     and ascend in memory
   */
  public DeviceMatrix<T> asMatrix() {
    long[] shape = region.shape();
    long[] strides = strides();
    for (int along = 1; shape.length == 2 && along >= 0; along--) {
      int across = 1 - along;
      if (count() == 0
          || ((shape[along] == 1 || strides[along] == 1)
              && (shape[across] == 1 || strides[across] >= shape[along]))) {
        return new DeviceMatrix<>(
            memory.backing,
            type(),
            region.address(),
            shape[0],
            shape[1],
            strides[across],
            along == 1,
            false);
      }
    }
    throw new IllegalStateException(
        this + " with strides " + Arrays.toString(strides) + " is no matrix; copy it first");
  }

  /** Closes the whole allocation, as {@link DeviceMemory#close} does. */
  @Override
  public void close() {
    memory.close();
  }

  private DeviceArray<T> view(Region other) {
    return new DeviceArray<>(memory, other);
  }

  @Override
  public String toString() {
    return region + " on " + memory.allocation.device();
  }
}
