package dev.culebra.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.culebra.C64;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.HostCsr;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.internal.file.WholeFile;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A .npy file that is about to be written, any number of times.
 *
 * @param elements writes what follows the header, which is {@code elementBytes} long
 */
record NpyContents(byte[] header, long elementBytes, WholeFile.Contents elements)
    implements WholeFile.Contents {

  /** As in NumPy, a view that is packed column by column keeps that order. */
  static NpyContents of(DeviceStream stream, DeviceArray<?> array) {
    DeviceArray<?> transposed = Slabs.transposed(array);
    boolean fortranOrder = !isPacked(array) && isPacked(transposed);
    return new NpyContents(
        NpyHeader.format(Dtype.of(array.type()), fortranOrder, array.shape()),
        Slabs.byteSize(array),
        out -> download(stream, fortranOrder ? transposed : array, out));
  }

  /** {@return the entries of SciPy's archive} */
  static Map<String, NpyContents> of(HostCsr<?> matrix) {
    boolean single = matrix.type() == F32.TYPE || matrix.type() == C64.TYPE;
    MemorySegment values =
        single
            ? MemorySegment.ofArray(matrix.floatValues())
            : MemorySegment.ofArray(matrix.values());
    var entries = new LinkedHashMap<String, NpyContents>();
    entries.put("indices", of(matrix.columns()));
    entries.put("indptr", of(matrix.rowOffsets()));
    entries.put("format", of(new Dtype("|S3"), MemorySegment.ofArray("csr".getBytes(US_ASCII))));
    entries.put(
        "shape",
        of(
            Dtype.of(I64.TYPE),
            MemorySegment.ofArray(new long[] {matrix.rows(), matrix.cols()}),
            2));
    entries.put("data", of(Dtype.of(matrix.type()), values, matrix.nnz()));
    entries.put("_is_array", of(new Dtype("|b1"), MemorySegment.ofArray(new byte[] {1})));
    return entries;
  }

  private static NpyContents of(int[] indices) {
    return of(Dtype.of(I32.TYPE), MemorySegment.ofArray(indices), indices.length);
  }

  private static NpyContents of(Dtype dtype, MemorySegment elements, long... shape) {
    return new NpyContents(
        NpyHeader.format(dtype, false, shape),
        elements.byteSize(),
        out -> {
          for (long at = 0; at < elements.byteSize(); at += ByteSource.BUFFER_BYTES) {
            long length = Math.min(ByteSource.BUFFER_BYTES, elements.byteSize() - at);
            out.write(elements.asSlice(at, length).toArray(ValueLayout.JAVA_BYTE));
          }
        });
  }

  private static boolean isPacked(DeviceArray<?> view) {
    long[] shape = view.shape();
    long[] strides = view.strides();
    long expected = 1;
    for (int axis = shape.length - 1; axis >= 0; expected *= shape[axis--]) {
      if (shape[axis] > 1 && strides[axis] != expected) {
        return view.count() == 0;
      }
    }
    return true;
  }

  private static void download(DeviceStream stream, DeviceArray<?> view, OutputStream out)
      throws IOException {
    byte[] buffer = new byte[(int) Math.min(Slabs.byteSize(view), ByteSource.BUFFER_BYTES)];
    Slabs.forEach(
        view,
        buffer.length,
        (slab, _, length) -> {
          stream.download(slab, MemorySegment.ofArray(buffer).asSlice(0, length));
          out.write(buffer, 0, length);
        });
  }

  long byteSize() {
    return header.length + elementBytes;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    out.write(header);
    elements.writeTo(out);
  }
}
