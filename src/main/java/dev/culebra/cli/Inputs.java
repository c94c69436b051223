package dev.culebra.cli;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.io.MatrixMarket;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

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

  static HostCsr<? extends Numeric<F64>> read(Path file) {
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
