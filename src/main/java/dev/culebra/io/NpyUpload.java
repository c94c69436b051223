package dev.culebra.io;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * One read of a range of the first axis into a view. In the file, that range is a single run of
 * bytes; or in Fortran order, one run for each position on the other axes.
 */
final class NpyUpload {
  /** Enough to keep every staging thread busy. */
  private static final int MAPPED_SLAB_BYTES = 128 << 20;

  private final ByteSource source;
  private final DeviceArray<?> target;
  private final boolean swapped;
  private final long start;
  private final long runBytes;
  private final long runStride;

  /** The range and the target must fit the header. */
  NpyUpload(ByteSource source, NpyHeader header, long first, DeviceArray<?> target) {
    int width = target.type().byteSize();
    long rows = header.shape().length == 0 ? 1 : header.shape()[0];
    boolean inRuns = header.fortranOrder() && target.count() < header.count();
    long rowStride = header.fortranOrder() ? width : header.count() / Math.max(1, rows) * width;
    this.source = source;
    this.target = header.fortranOrder() ? Slabs.transposed(target) : target;
    this.swapped = header.dtype().order() == ByteOrder.BIG_ENDIAN && width > 1;
    this.start = header.dataOffset() + first * rowStride;
    this.runBytes = inRuns ? target.shape()[0] * width : Slabs.byteSize(target);
    this.runStride = rows * width;
  }

  void run(DeviceStream stream) throws IOException {
    boolean direct =
        !swapped && runBytes == Slabs.byteSize(target) && runBytes > ByteSource.BUFFER_BYTES;
    MemorySegment mapped = direct ? source.map() : null;
    if (mapped == null) {
      uploadBuffered(stream);
    } else {
      uploadMapped(stream, mapped);
    }
  }

  /**
   * Only the JVM's own copy touches the mapping. Where a page has gone, that throws; native code, a
   * checksum or an inflater would end the process.
   */
  private void uploadMapped(DeviceStream stream, MemorySegment mapped) throws IOException {
    try {
      Slabs.forEach(
          target,
          MAPPED_SLAB_BYTES,
          (slab, offset, length) -> stream.upload(mapped.asSlice(start + offset, length), slab));
      source.verify(); // a cut within the last page reads as zeros
    } catch (InternalError fault) {
      NpyException error = source.error("it was cut short, or its disk failed, while it was read");
      error.initCause(fault);
      throw error;
    }
  }

  private void uploadBuffered(DeviceStream stream) throws IOException {
    byte[] buffer = new byte[(int) Math.min(Slabs.byteSize(target), ByteSource.BUFFER_BYTES)];
    Slabs.forEach(
        target,
        buffer.length,
        (slab, offset, length) -> {
          gather(offset, buffer, length);
          MemorySegment bytes = MemorySegment.ofArray(buffer).asSlice(0, length);
          if (swapped) {
            swap(bytes, target.type());
          }
          stream.upload(bytes, slab);
        });
  }

  private void gather(long offset, byte[] buffer, int length) throws IOException {
    for (int filled = 0; filled < length; ) {
      long run = (offset + filled) / runBytes;
      long within = (offset + filled) % runBytes;
      int part = (int) Math.min(runBytes - within, length - filled);
      source.read(start + run * runStride + within, buffer, filled, part);
      filled += part;
    }
  }

  private static void swap(MemorySegment bytes, ElementType<?> type) {
    ValueLayout word =
        switch (type.byteSize() / (type.kind().isComplex() ? 2 : 1)) {
          case 2 -> ValueLayout.JAVA_SHORT_UNALIGNED;
          case 4 -> ValueLayout.JAVA_INT_UNALIGNED;
          default -> ValueLayout.JAVA_LONG_UNALIGNED;
        };
    MemorySegment.copy(
        bytes,
        word.withOrder(ByteOrder.BIG_ENDIAN),
        0,
        bytes,
        word,
        0,
        bytes.byteSize() / word.byteSize());
  }
}
