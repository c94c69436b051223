package dev.culebra;

import dev.culebra.internal.core.Backing;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Objects;

/**
 * Evenly spaced elements on a device: a whole buffer, every third element, a matrix's row, any of
 * those backwards. {@link DeviceArray} says who owns it and which threads may use it. Nothing here
 * blocks, and a view out of range throws {@link IndexOutOfBoundsException}.
 *
 * @param <T> the element type
 */
public sealed class DeviceVector<T extends Element> extends DeviceArray<T> permits DeviceBuffer {
  private final long length;
  private final long stride;

  DeviceVector(Backing backing, ElementType<T> type, long lowestAddress, long length, long stride) {
    super(backing, type, lowestAddress);
    this.length = length;
    this.stride = length <= 1 ? 1 : stride;
  }

  @Override
  final Region layout() {
    return new Region(
        this,
        type.kind(),
        addressOf(0),
        new long[] {length},
        new long[] {stride * type.byteSize()},
        false);
  }

  /** {@return the number of elements} */
  public final long length() {
    return length;
  }

  /** {@return the distance between neighbours, in elements} It is negative in a reversed view. */
  public final long stride() {
    return stride;
  }

  /**
   * {@return a view of {@code length} elements from {@code offset}}
   *
   * @throws IndexOutOfBoundsException if it reaches outside this
   */
  public DeviceVector<T> slice(long offset, long length) {
    return strided(offset, length, 1);
  }

  /**
   * {@return a view of the {@code length} elements {@code first}, {@code first + step}, and so on}
   * The step may be negative, but not 0.
   *
   * @throws IllegalArgumentException if {@code step} is 0
   * @throws IndexOutOfBoundsException if it reaches outside this
   */
  public final DeviceVector<T> strided(long first, long length, long step) {
    Shapes.checkSteps(first, length, step, this.length);
    if (length == 0) {
      return new DeviceVector<>(backing, type, past(0), 0, 1);
    }
    long start = Math.min(addressOf(first), addressOf(first + (length - 1) * step));
    return new DeviceVector<>(backing, type, start, length, stride * step);
  }

  /** {@return a view of the same elements, last first} */
  public final DeviceVector<T> reversed() {
    return new DeviceVector<>(backing, type, past(0), length, -stride);
  }

  /**
   * {@return a view of one element}
   *
   * @throws IndexOutOfBoundsException if it reaches outside this
   */
  public final DeviceScalar<T> element(long index) {
    return new DeviceScalar<>(backing, type, addressOf(Objects.checkIndex(index, length)));
  }

  private long addressOf(long index) {
    return past(stride > 0 ? index * stride : (index - (length - 1)) * stride);
  }

  @Override
  public final String toString() {
    return type
        + "["
        + length
        + (stride == 1 ? "" : ", stride " + stride)
        + "] on "
        + allocation.device();
  }
}
