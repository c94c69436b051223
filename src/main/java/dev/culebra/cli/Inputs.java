package dev.culebra.cli;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The matrices that arguments name. */
final class Inputs {
  static final String HELP = "A Matrix Market file (.mtx or .mtx.gz), poisson2d:N or poisson3d:N.";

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
      return MatrixMarket.read(file);
    } catch (IOException e) {
      throw new BadInput(file, e);
    }
  }

  static String describe(HostCsr<?> matrix) {
    String field = matrix.type().kind().isComplex() ? "complex" : "real";
    return matrix.rows() + " x " + matrix.cols() + ", " + matrix.nnz() + " " + field + " entries";
  }
}
