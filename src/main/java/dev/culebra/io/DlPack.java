package dev.culebra.io;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.internal.dlpack.TensorExport;
import dev.culebra.internal.dlpack.TensorImport;
import java.lang.foreign.MemorySegment;

/**
 * Shares arrays with other libraries in this process, such as PyTorch, CuPy, JAX and NumPy, with no
 * copy. A tensor is a pointer to a {@code DLManagedTensorVersioned} of DLPack 1.
 *
 * {@snippet :
 * MemorySegment tensor = DlPack.export(stream, array);
 * DeviceArray<F32> theirs = DlPack.wrap(stream, tensor, F32.TYPE);
 * }
 *
 * <p>Whoever takes a tensor calls its deleter, once. Any thread may use this class, or call a
 * deleter.
 */
public final class DlPack {
  private DlPack() {}

  /**
   * {@return a tensor with the array's memory, shape and strides} The memory stays until the
   * tensor's deleter has run, even if the array, its stream or its device is closed first. A
   * broadcast or read-only view is marked read-only.
   *
   * <p>If {@code stream} is the consumer's own, from {@link dev.culebra.Device#wrapStream}, this
   * queues it behind all work on the array, and does not block. With any other it blocks until that
   * work is done. The deleter blocks until the GPU has done all its queued work.
   *
   * @throws IllegalArgumentException if the array is conjugated
   * @throws IllegalStateException if the stream is capturing
   */
  public static MemorySegment export(DeviceStream stream, DeviceArray<?> array) {
    return TensorExport.export(stream, array);
  }

  /**
   * {@return a view of a tensor's memory, which the present scope or the stream owns} Closing it
   * waits for the work on it, and calls the tensor's deleter. A tensor that is refused stays the
   * caller's. One that is marked read-only, or whose elements overlap, can only be an input.
   * Booleans are {@code U8}. It does not block.
   *
   * <p>The producer must have finished, or have queued {@code stream} behind its work: in Python,
   * give {@code __dlpack__} the stream's {@linkplain DeviceStream#nativeHandle handle}.
   * <b>Unchecked:</b> the JVM may crash if the tensor's pointers are stale.
   *
   * @throws IllegalArgumentException if the tensor is malformed, misaligned or wrapped already, has
   *     more than 8 axes, or is of another version, type or device
   */
  public static <T extends Element> DeviceArray<T> wrap(
      DeviceStream stream, MemorySegment tensor, ElementType<T> type) {
    return TensorImport.wrap(stream, tensor, type);
  }
}
