package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.F64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.internal.view.Strided;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.stream.IntStream;

/** The sizes of a matrix's rows and columns, in double whatever its type. Each method blocks. */
final class Sizes {
  private Sizes() {}

  /** {@return a formula's values, row by row} */
  static double[] download(Work<?> work, Expr<F64> formula, long count) {
    try (Call call = work.call.nest()) {
      DeviceBuffer<F64> values = call.temporary(F64.TYPE, count);
      work.stream.primitives().evaluate(formula, values);
      return work.stream.download(values);
    }
  }

  /**
   * The largest element of each column, and how far those of the rows differ.
   *
   * @param rowSpread the binary exponent of the largest row over the least that is not 0
   */
  record Survey(double[] columns, int rowSpread) {}

  /**
   * With {@code transposed}, a message speaks of its transpose.
   *
   * @throws FactorisationException if it has an infinity or NaN
   */
  static Survey survey(Work<?> work, DeviceMatrix<?> a, boolean transposed) {
    int cols = (int) a.cols();
    if (a.rows() == 0 || cols == 0) {
      return new Survey(new double[cols], 0);
    }
    double[] found;
    try (Call call = work.call.nest()) {
      DeviceBuffer<F64> rows = call.temporary(F64.TYPE, a.rows());
      DeviceBuffer<F64> results = call.temporary(F64.TYPE, cols + 1L);
      Primitives p = work.stream.primitives();

      p.evaluate(Magnitudes.of(a).maxAlong(1), rows);
      p.evaluate(Magnitudes.of(a).maxAlong(0), results.slice(0, cols));
      p.evaluate(Magnitudes.leastPositive(Expr.of(rows)), results.element(cols));
      found = work.stream.download(results);
    }
    double[] columns = Arrays.copyOf(found, cols);
    double largest = 0;
    for (double size : columns) {
      largest = Math.max(largest, size);
    }
    if (!Double.isFinite(largest)) {
      work.requireFinite(Strided.of(a), cols, transposed);
    }
    return new Survey(
        columns,
        largest == 0 ? 0 : Tolerances.exponent(largest) - Tolerances.exponent(found[cols]));
  }

  static int[] exponents(double[] sizes) {
    int[] exponents = new int[sizes.length];
    Arrays.setAll(exponents, i -> Tolerances.exponent(sizes[i]));
    return exponents;
  }

  /** {@return the least and the greatest exponent of the sizes that are not 0} */
  static IntSummaryStatistics range(double[] sizes) {
    IntSummaryStatistics range = new IntSummaryStatistics();
    for (double size : sizes) {
      if (size > 0) {
        range.accept(Tolerances.exponent(size));
      }
    }
    return range.getCount() == 0 ? IntStream.of(0).summaryStatistics() : range;
  }
}
