package dev.culebra.cli;

import dev.culebra.C128;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ax = b on the host. It is complex if either A or b is.
 *
 * @param solvedByOnes whether b is A times a vector of ones
 */
record LinearSystem<T extends Numeric<F64>>(HostCsr<T> a, double[] b, boolean solvedByOnes) {

  /** Without a file for it, b is A times a vector of ones. */
  static LinearSystem<?> load(String source, @Nullable Path rhs, boolean anyShape) {
    HostCsr<? extends Numeric<F64>> a = Inputs.matrix(source);
    if (a.rows() != a.cols() && !anyShape) {
      throw new BadInput(
          source
              + ": solve needs a square matrix, not "
              + a.rows()
              + " x "
              + a.cols()
              + "; --method lsqr takes any");
    }
    if (rhs == null) {
      int width = HostMath.width(a);
      double[] ones = new double[a.cols() * width];
      Arrays.setAll(ones, k -> k % width == 0 ? 1 : 0);
      return of(a, HostMath.multiply(a, ones), true);
    }
    HostCsr<?> b = Inputs.read(rhs);
    if (Math.min(b.rows(), b.cols()) > 1 || (long) b.rows() * b.cols() != a.rows()) {
      throw new BadInput(
          rhs
              + ": the right-hand side is "
              + b.rows()
              + " x "
              + b.cols()
              + ", but must be "
              + a.rows()
              + " x 1");
    }
    HostCsr<? extends Numeric<F64>> widened =
        HostMath.width(b) > HostMath.width(a) ? toComplex(a) : a;
    return of(widened, toVector(b, HostMath.width(widened)), false);
  }

  private static <T extends Numeric<F64>> LinearSystem<T> of(
      HostCsr<T> a, double[] b, boolean solvedByOnes) {
    return new LinearSystem<>(a, b, solvedByOnes);
  }

  private static HostCsr<C128> toComplex(HostCsr<?> real) {
    double[] values = new double[Math.multiplyExact(2, real.nnz())];
    Arrays.setAll(values, k -> k % 2 == 0 ? real.values()[k / 2] : 0);
    return HostCsr.of(
        C128.TYPE, real.rows(), real.cols(), real.rowOffsets(), real.columns(), values);
  }

  /** Takes one row or one column. */
  private static double[] toVector(HostCsr<?> matrix, int width) {
    double[] vector = new double[matrix.rows() * matrix.cols() * width];
    int stored = HostMath.width(matrix);
    for (int row = 0; row < matrix.rows(); row++) {
      for (int k = matrix.rowOffsets()[row]; k < matrix.rowOffsets()[row + 1]; k++) {
        System.arraycopy(
            matrix.values(), k * stored, vector, (row + matrix.columns()[k]) * width, stored);
      }
    }
    return vector;
  }

  boolean isFinite() {
    return Double.isFinite(HostMath.largest(a.values())) && Double.isFinite(HostMath.largest(b));
  }

  /** The norm of b - Ax over that of b, or by itself if b is 0. */
  double residual(double[] x) {
    double scale = HostMath.norm(b);
    return HostMath.norm(difference(x)) / (scale == 0 ? 1 : scale);
  }

  private double[] difference(double[] x) {
    double[] difference = HostMath.multiply(a, x);
    Arrays.setAll(difference, k -> b[k] - difference[k]);
    return difference;
  }

  /** How far x is from the least squares: the norm of Aᴴr over that of r and Frobenius's of A. */
  double slope(double[] x) {
    double[] r = difference(x);
    double gradient = HostMath.norm(HostMath.multiplyAdjoint(a, r));
    return gradient == 0 ? 0 : gradient / HostMath.norm(r) / HostMath.norm(a.values());
  }

  /** The largest |x - 1|. */
  double error(double[] x) {
    boolean complex = HostMath.width(a) == 2;
    return IntStream.range(0, a.cols())
        .mapToDouble(j -> complex ? Math.hypot(x[2 * j] - 1, x[2 * j + 1]) : Math.abs(x[j] - 1))
        .max()
        .orElse(0);
  }

  HostCsr<T> asColumn(double[] x) {
    int n = a.cols();
    return HostCsr.of(a.type(), n, 1, IntStream.rangeClosed(0, n).toArray(), new int[n], x);
  }
}
