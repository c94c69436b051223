package dev.culebra.cli;

import dev.culebra.C128;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket;
import dev.culebra.io.Npy;
import dev.culebra.io.NpyException;
import dev.culebra.io.Npz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The matrices that arguments name. */
final class Inputs {
  static final String HELP =
      "A Matrix Market file (.mtx or .mtx.gz), a sparse .npz, a dense .npy, poisson2d:N or poisson3d:N.";

  private static final Pattern POISSON = Pattern.compile("poisson([23])d:(.*)");

  private Inputs() {}

  static HostCsr<? extends Numeric<F64>> matrix(String source) {
    var poisson = POISSON.matcher(source);
    if (!poisson.matches()) {
      return read(Path.of(source));
    }
    if (!poisson.group(2).matches("0*[1-9][0-9]{0,8}")) {
      throw new BadInput(source + ": N must be a positive whole number of at most 9 digits");
    }
    return Poisson.matrix(Integer.parseInt(poisson.group(1)), Integer.parseInt(poisson.group(2)));
  }

  /** {@return the file, or null for a generated matrix, whose name is no path on Windows} */
  static @Nullable Path file(String source) {
    return POISSON.matcher(source).matches() ? null : Path.of(source);
  }

  static HostCsr<? extends Numeric<F64>> read(Path file) {
    if (Files.isDirectory(file)) {
      // Windows would call this "permission denied".
      throw new BadInput(file + " is a directory");
    }
    try {
      if (isNamed(file, ".npz")) {
        return Npz.readSparse(file);
      }
      return isNamed(file, ".npy") ? readDense(file) : MatrixMarket.read(file);
    } catch (NpyException e) {
      throw new BadInput(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new BadInput(file, e);
    }
  }

  static boolean isNamed(Path file, String suffix) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix);
  }

  /** Takes a vector as a column, and stores every element, as for a Matrix Market array. */
  private static HostCsr<? extends Numeric<F64>> readDense(Path file) throws IOException {
    try (Npy array = Npy.open(file)) {
      long[] shape = array.shape();
      if (shape.length < 1
          || shape.length > 2
          || LongStream.of(shape).anyMatch(n -> n >= Integer.MAX_VALUE)) {
        throw new BadInput(array + " is no vector or matrix with fewer than 2^31 rows and columns");
      }
      double[] values = array.readDoubles();
      int rows = (int) shape[0];
      int cols = shape.length == 1 ? 1 : (int) shape[1];
      int[] offsets = IntStream.rangeClosed(0, rows).map(row -> row * cols).toArray();
      int[] columns = IntStream.range(0, rows * cols).map(k -> k % cols).toArray();
      return array.type().orElseThrow().kind().isComplex()
          ? HostCsr.of(C128.TYPE, rows, cols, offsets, columns, values)
          : HostCsr.of(F64.TYPE, rows, cols, offsets, columns, values);
    }
  }

  static String describe(HostCsr<?> matrix) {
    String field = matrix.type().kind().isComplex() ? "complex" : "real";
    return matrix.rows() + " x " + matrix.cols() + ", " + matrix.nnz() + " " + field + " entries";
  }
}
