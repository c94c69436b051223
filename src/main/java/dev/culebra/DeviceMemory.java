package dev.culebra;

import dev.culebra.internal.core.Allocation;
import dev.culebra.internal.core.Backing;
import dev.culebra.internal.view.Region;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * Typed memory on a device: a vector, a matrix or a scalar. Each is an immutable view of an
 * allocation, and making one view from another copies nothing.
 *
 * <p>The stream or {@link Scope} that made the allocation owns it. Any thread may use a view, on
 * any stream of its device; a stream waits for the conflicting work that others have queued on it.
 *
 * @param <T> the element type
 */
public abstract sealed class DeviceMemory<T extends Element> implements DeviceView<T>, AutoCloseable
    permits DeviceVector, DeviceMatrix, DeviceScalar {
  final Backing backing;
  final Allocation allocation;
  final ElementType<T> type;

  /** Made once, so that a call makes no garbage. */
  final MemorySegment lowest;

  DeviceMemory(Backing backing, ElementType<T> type, long lowestAddress) {
    this.backing = backing;
    this.allocation = backing.allocation();
    this.type = type;
    this.lowest = MemorySegment.ofAddress(lowestAddress);
  }

  /** {@return the address that lies {@code elements} past the lowest} */
  final long at(long elements) {
    return lowest.address() + elements * type.byteSize();
  }

  /** {@return the element type} */
  @Override
  public final ElementType<T> type() {
    return type;
  }

  @Override
  public final DeviceArray<T> asArray() {
    if (this instanceof DeviceMatrix<?> matrix && matrix.isConjugated()) {
      throw new IllegalStateException(
          "an array cannot be a conjugated view; take it from conjugated()");
    }
    return new DeviceArray<>(this, Region.of(this));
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

  static void checkRange(String what, long first, long count, long size) {
    if (first < 0 || count < 0 || count > size - first) {
      throw new IndexOutOfBoundsException(
          count + " " + what + " from " + first + " do not fit in " + size);
    }
  }
}
