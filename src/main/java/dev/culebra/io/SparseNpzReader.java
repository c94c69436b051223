package dev.culebra.io;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.io.IOException;
import java.util.Arrays;

/** Reads one archive of {@code scipy.sparse.save_npz}. Each format becomes triplets. */
final class SparseNpzReader {
  final Npy data;
  private final Npz archive;
  private final String format;
  private final int rows;
  private final int cols;
  private final int width;

  SparseNpzReader(Npz archive) throws IOException {
    this.archive = archive;
    if (!archive.names().contains("format")) {
      throw error("it is no sparse matrix of SciPy's, but the arrays " + archive.names());
    }
    format = readFormat(archive.get("format"));
    int[] shape = new NpyNumbers(archive.get("shape")).ints(0, Header.MAX_SIZE);
    if (shape.length != 2) {
      throw error("its shape is " + Arrays.toString(shape) + ", but a matrix has two axes");
    }
    rows = shape[0];
    cols = shape[1];
    data = archive.get("data");
    width = type().kind().isComplex() ? 2 : 1;
  }

  ElementType<?> type() throws NpyException {
    return data.readableType();
  }

  /** The name is three letters: bytes, or before SciPy 1.0, perhaps UTF-32. */
  private static String readFormat(Npy entry) throws IOException {
    int length =
        switch (entry.header.dtype().code()) {
          case "S3" -> 3;
          case "U3" -> 12;
          default -> throw entry.source.error("it holds " + entry.header + ", not a format's name");
        };
    entry.source.verify();
    return new String(entry.source.read(entry.header.dataOffset(), length), US_ASCII)
        .replace("\0", "");
  }

  /** The type must be complex just where the file is. */
  <T extends Numeric<?>> HostCsr<T> read(ElementType<T> type) throws IOException {
    long count = data.header.count();
    if (count > Header.MAX_SIZE / width) {
      throw error(count + " entries are past the limit of " + Header.MAX_SIZE / width);
    }
    if (CsrAssembler.bytesNeeded(rows, count, width) > Runtime.getRuntime().maxMemory()) {
      throw tooLargeForHeap();
    }
    try {
      HostCsr<T> matrix = CsrAssembler.assemble(type, rows, cols, readTriplets());
      if (data.header.dtype().isBool()) {
        Arrays.setAll(matrix.values(), k -> Math.min(1, matrix.values()[k])); // true + true is true
      }
      return matrix;
    } catch (IllegalArgumentException e) {
      throw error("after repeated entries are summed, " + e.getMessage());
    } catch (OutOfMemoryError _) {
      throw tooLargeForHeap();
    }
  }

  private Triplets readTriplets() throws IOException {
    return switch (format) {
      case "csr" -> compressed(rows, cols, dataShape(1)[0]);
      case "csc" -> {
        Triplets transpose = compressed(/* lines= */ cols, /* across= */ rows, dataShape(1)[0]);
        yield triplets(
            /* rowOf= */ transpose.columns, /* columnOf= */ transpose.rows, transpose.values);
      }
      case "coo" -> coordinates(dataShape(1)[0]);
      case "bsr" -> blocks(dataShape(3));
      case "dia" -> diagonals(dataShape(2));
      default -> throw error("its format is " + format + ", not csr, csc, coo, bsr or dia");
    };
  }

  /** SciPy lets the arrays run on past the last offset. */
  private Triplets compressed(int lines, int across, long stored) throws IOException {
    int[] offsets = indices("indptr", 0, (int) stored, lines + 1L);
    if (offsets[0] != 0) {
      throw error("indptr starts at " + offsets[0] + ", not 0");
    }
    for (int line = 0; line < lines; line++) {
      if (offsets[line + 1] < offsets[line]) {
        throw error("indptr decreases at position " + (line + 1));
      }
    }
    int[] indices = indices("indices", 0, across - 1, stored);
    int[] lineOf = new int[offsets[lines]];
    for (int line = 0; line < lines; line++) {
      Arrays.fill(lineOf, offsets[line], offsets[line + 1], line);
    }
    double[] values = data.readDoubles();
    return lineOf.length == stored
        ? triplets(lineOf, indices, values)
        : triplets(
            lineOf,
            Arrays.copyOf(indices, lineOf.length),
            Arrays.copyOf(values, (int) (values.length / stored * lineOf.length)));
  }

  private Triplets coordinates(long count) throws IOException {
    if (!archive.names().contains("coords")) {
      return triplets(
          indices("row", 0, rows - 1, count),
          indices("col", 0, cols - 1, count),
          data.readDoubles());
    }
    int[] both = indices("coords", 0, Header.MAX_SIZE, 2, count);
    int size = (int) count;
    for (int k = 0; k < size; k++) {
      if (both[k] >= rows || both[size + k] >= cols) {
        throw error(
            "coords has (%d, %d) at position %d, outside %d x %d"
                .formatted(both[k], both[size + k], k, rows, cols));
      }
    }
    return triplets(
        Arrays.copyOf(both, size), Arrays.copyOfRange(both, size, 2 * size), data.readDoubles());
  }

  private Triplets blocks(long[] shape) throws IOException {
    long high = shape[1];
    long wide = shape[2];
    if (high == 0 || wide == 0 || rows % high != 0 || cols % wide != 0) {
      throw error("blocks of %d x %d do not fill %d x %d".formatted(high, wide, rows, cols));
    }
    Triplets blocks = compressed((int) (rows / high), (int) (cols / wide), shape[0]);
    int[] rowOf = new int[blocks.values.length / width];
    int[] columnOf = new int[rowOf.length];
    for (int k = 0; k < rowOf.length; k++) {
      int block = (int) (k / (high * wide));
      rowOf[k] = (int) (blocks.rows[block] * high + k / wide % high);
      columnOf[k] = (int) (blocks.columns[block] * wide + k % wide);
    }
    return triplets(rowOf, columnOf, blocks.values);
  }

  /** A diagonal is padded with zeros, which SciPy's {@code tocsr} drops too. */
  private Triplets diagonals(long[] shape) throws IOException {
    int[] offsets = indices("offsets", Integer.MIN_VALUE, Integer.MAX_VALUE, shape[0]);
    double[] values = data.readDoubles();
    int[] rowOf = new int[values.length / width];
    int[] columnOf = new int[rowOf.length];
    int size = 0;
    for (int k = 0; k < rowOf.length; k++) {
      long column = k % shape[1];
      long row = column - offsets[(int) (k / shape[1])];
      boolean zero = values[k * width] == 0 && values[k * width + width - 1] == 0;
      if (!zero && column < cols && row >= 0 && row < rows) {
        System.arraycopy(values, k * width, values, size * width, width);
        rowOf[size] = (int) row;
        columnOf[size++] = (int) column;
      }
    }
    return triplets(
        Arrays.copyOf(rowOf, size),
        Arrays.copyOf(columnOf, size),
        Arrays.copyOf(values, size * width));
  }

  private Triplets triplets(int[] rowOf, int[] columnOf, double[] values) {
    var entries = new Triplets(width);
    entries.size = rowOf.length;
    entries.rows = rowOf;
    entries.columns = columnOf;
    entries.values = values;
    return entries;
  }

  private long[] dataShape(int axes) throws NpyException {
    if (data.shape().length != axes) {
      throw data.source.error(
          "it has %d axes, but %s needs %d".formatted(data.shape().length, format, axes));
    }
    return data.shape();
  }

  private int[] indices(String name, int least, int most, long... shape) throws IOException {
    Npy entry = archive.get(name);
    if (!Arrays.equals(entry.shape(), shape)) {
      throw entry.source.error(
          "its shape is %s, but the matrix needs %s"
              .formatted(Arrays.toString(entry.shape()), Arrays.toString(shape)));
    }
    return new NpyNumbers(entry).ints(least, most);
  }

  private NpyException tooLargeForHeap() {
    return error(
        "%d rows and %d entries do not fit in the Java heap of %d MiB: raise it with -Xmx"
            .formatted(rows, data.header.count(), Runtime.getRuntime().maxMemory() >> 20));
  }

  private NpyException error(String cause) {
    return new NpyException(archive, cause);
  }
}
