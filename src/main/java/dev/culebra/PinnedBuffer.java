package dev.culebra;

import dev.culebra.internal.core.Allocation;
import dev.culebra.internal.view.Shapes;
import java.lang.foreign.MemorySegment;

/**
 * Host memory that a device reaches directly, for {@link DeviceStream#copyAsync(PinnedBuffer,
 * DeviceBuffer) asynchronous copies} at the full speed of the bus. It is slow to allocate and to
 * close, so reuse it.
 *
 * <p>The stream or {@link Scope} that made it owns it. Any thread may use it, but should leave the
 * segment alone until a copy's future has completed.
 *
 * @param <T> the element type
 */
public final class PinnedBuffer<T extends Element> implements AutoCloseable {
  final Allocation.Pinned allocation;
  private final ElementType<T> type;
  private final MemorySegment segment;

  PinnedBuffer(Allocation.Pinned allocation, ElementType<T> type, MemorySegment segment) {
    this.allocation = allocation;
    this.type = type;
    this.segment = segment;
  }

  /** {@return the memory} Access after closing throws {@link IllegalStateException}. */
  public MemorySegment segment() {
    return segment;
  }

  /** {@return the element type} */
  public ElementType<T> type() {
    return type;
  }

  /** {@return the number of elements} */
  public long length() {
    return segment.byteSize() / type.byteSize();
  }

  /**
   * {@return a view of {@code length} elements from {@code offset}}
   *
   * @throws IndexOutOfBoundsException if it reaches outside this
   */
  public PinnedBuffer<T> slice(long offset, long length) {
    Shapes.checkRange("elements", offset, length, length());
    return new PinnedBuffer<>(
        allocation, type, segment.asSlice(offset * type.byteSize(), length * type.byteSize()));
  }

  /** Waits for the copies that use it, then frees it and every view. Closing again does nothing. */
  @Override
  public void close() {
    allocation.close();
  }

  @Override
  public String toString() {
    return type + "[" + length() + "], pinned";
  }
}
