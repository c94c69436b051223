package dev.culebra.cli;

import dev.culebra.HostCsr;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Arithmetic on host matrices, so that a result is checked apart from the device that gave it. */
final class HostMath {
  private HostMath() {}

  /** Doubles in one value. */
  static int width(HostCsr<?> matrix) {
    return matrix.type().kind().isComplex() ? 2 : 1;
  }

  static double largest(double[] values) {
    return Arrays.stream(values).parallel().map(Math::abs).max().orElse(0);
  }

  /** The 2-norm, scaled by a power of two so that no square overflows or vanishes. */
  static double norm(double[] values) {
    int exponent = Math.getExponent(largest(values));
    double scale = Math.scalb(1.0, -exponent);
    return Math.scalb(
        Math.sqrt(Arrays.stream(values).map(v -> (v * scale) * (v * scale)).sum()), exponent);
  }

  static double[] multiply(HostCsr<?> a, double[] x) {
    double[] y = new double[a.rows() * width(a)];
    double[] values = a.values();
    boolean complex = width(a) == 2;
    IntStream.range(0, a.rows())
        .parallel()
        .forEach(
            row -> {
              for (int k = a.rowOffsets()[row]; k < a.rowOffsets()[row + 1]; k++) {
                int j = a.columns()[k];
                if (complex) {
                  y[2 * row] += values[2 * k] * x[2 * j] - values[2 * k + 1] * x[2 * j + 1];
                  y[2 * row + 1] += values[2 * k] * x[2 * j + 1] + values[2 * k + 1] * x[2 * j];
                } else {
                  y[row] += values[k] * x[j];
                }
              }
            });
    return y;
  }

  static double[] multiplyAdjoint(HostCsr<?> a, double[] y) {
    double[] x = new double[a.cols() * width(a)];
    double[] values = a.values();
    for (int row = 0; row < a.rows(); row++) {
      for (int k = a.rowOffsets()[row]; k < a.rowOffsets()[row + 1]; k++) {
        int j = a.columns()[k];
        if (width(a) == 2) {
          x[2 * j] += values[2 * k] * y[2 * row] + values[2 * k + 1] * y[2 * row + 1];
          x[2 * j + 1] += values[2 * k] * y[2 * row + 1] - values[2 * k + 1] * y[2 * row];
        } else {
          x[j] += values[k] * y[row];
        }
      }
    }
    return x;
  }
}
