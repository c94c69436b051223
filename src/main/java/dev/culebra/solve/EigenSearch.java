package dev.culebra.solve;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scope;
import dev.culebra.blas.Blas;
import dev.culebra.linalg.FactorisationException;
import dev.culebra.primitives.Draws;
import dev.culebra.sparse.LinearOperator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One run of {@link Lobpcg}. Its basis holds the approximations, then the last steps, then the
 * preconditioned residuals. It is kept orthonormal, after Duersch, Shao, Yang and Gu (2018), so
 * that the small problems stay well conditioned as the pairs converge.
 */
final class EigenSearch<R extends Real<R>, T extends Numeric<R>> {
  /** Images are updated with their vectors, and drift. They are made anew after so many steps. */
  private static final int STEPS_BETWEEN_PRODUCTS = 16;

  /** A residual of so many roundings of Ax can fall no further. */
  private static final int NOISE = 32;

  private final Lobpcg<T> settings;
  private final DeviceStream stream;
  private final Blas blas;
  private final LinearOperator<T> a;
  private final ElementType<T> type;
  private final long n;
  private final int wanted;
  private final DeviceMatrix<T> basis;
  private final DeviceMatrix<T> images;

  /** The basis times the mass matrix: the basis itself, if there is none. */
  private final DeviceMatrix<T> weighted;

  private final DeviceMatrix<T> spare;
  private final Draws draws = Draws.seeded(1);
  private final double[] values;
  private final double[] residuals;
  private double matrixNorm;
  private int iterations;

  /** The columns of approximations and last steps. */
  private int kept;

  private EigenSearch(
      Lobpcg<T> settings, DeviceStream stream, LinearOperator<T> a, DeviceMatrix<T> start) {
    this.settings = settings;
    this.stream = stream;
    this.blas = stream.blas();
    this.a = a;
    type = start.type();
    n = start.rows();
    wanted = Math.toIntExact(start.cols());
    basis = matrix(n, 3L * wanted);
    images = matrix(n, 3L * wanted);
    weighted = settings.mass == null ? basis : matrix(n, 3L * wanted);
    spare = matrix(n, 2L * wanted);
    values = new double[wanted];
    residuals = new double[wanted];
  }

  @SuppressWarnings("unchecked") // every numeric type has a real one; the search never asks which
  static <U extends Numeric<?>> EigenResult run(
      Lobpcg<U> settings, DeviceStream stream, LinearOperator<U> a, DeviceMatrix<U> vectors) {
    DeviceMatrix<F64> start = (DeviceMatrix<F64>) vectors;
    return new EigenSearch<>((Lobpcg<F64>) settings, stream, (LinearOperator<F64>) a, start)
        .solve(start);
  }

  private EigenResult solve(DeviceMatrix<T> vectors) {
    StopReason reason = StopReason.CONVERGED;
    try {
      if (wanted > 0) {
        begin(vectors);
        reason = iterate();
        stream.copy(columns(basis, 0, wanted), vectors);
      }
    } catch (FactorisationException e) {
      if (e.reason() != FactorisationException.Reason.NOT_FINITE) {
        throw e;
      }
      reason = StopReason.NOT_FINITE;
      Arrays.fill(values, Double.NaN);
      Arrays.fill(residuals, Double.NaN);
    }
    return new EigenResult(reason, iterations, values, residuals);
  }

  private void begin(DeviceMatrix<T> start) {
    randomise(spare.column(0));
    a.apply(stream, spare.column(0), spare.column(1));
    matrixNorm = blas.nrm2(spare.column(1)) / blas.nrm2(spare.column(0));
    stream.copy(start, columns(basis, 0, wanted));
    for (int j = 0; j < wanted; j++) {
      if (blas.nrm2(basis.column(j)) == 0) {
        randomise(basis.column(j));
      }
    }
    if (extend(wanted) < wanted) {
      throw new IllegalArgumentException(
          "the columns of vectors are dependent, or the mass is not positive definite");
    }
    project(wanted);
  }

  private void randomise(DeviceVector<T> vector) {
    ElementType<R> real = ElementType.realOf(type);
    try (DeviceBuffer<T> drawn = stream.allocate(type, n)) {
      DeviceBuffer<R> parts = drawn.reinterpret(real);
      stream.primitives().evaluate(draws.normal(real, parts.length()), parts);
      stream.copy(drawn, vector);
    }
  }

  private StopReason iterate() {
    for (; ; iterations++) {
      boolean last = iterations == settings.maxIterations;
      boolean fresh = last || iterations % STEPS_BETWEEN_PRODUCTS == 0;
      int open = fresh ? 0 : searchDirections();
      if (open == 0) {
        multiply(a, basis, images, 0, kept);
        weigh(0, kept);
        open = searchDirections();
      }
      if (open == 0 || last) {
        return open == 0 ? StopReason.CONVERGED : StopReason.ITERATION_LIMIT;
      }
      int added = extend(open);
      if (added == 0) {
        return StopReason.STAGNATED;
      }
      project(kept + added);
    }
  }

  /** {@return how many pairs have not converged} Their directions follow the kept columns. */
  private int searchDirections() {
    double tolerance = Settings.toleranceFor(type, settings.tolerance);
    int open = 0;
    for (int j = 0; j < wanted; j++) {
      DeviceVector<T> residual = spare.column(0);
      stream.copy(images.column(j), residual);
      blas.axpy(-values[j], weighted.column(j), residual);
      double norm = blas.nrm2(residual);
      double length = settings.mass == null ? 1 : blas.nrm2(basis.column(j));
      residuals[j] = settings.mass == null ? norm : norm / blas.nrm2(weighted.column(j));
      if (residuals[j] <= tolerance * Math.abs(values[j])
          || norm <= NOISE * Settings.epsilon(type) * matrixNorm * length) {
        continue;
      }
      DeviceVector<T> direction = basis.column(kept + open++);
      if (settings.preconditioner == null) {
        stream.copy(residual, direction);
      } else {
        settings.preconditioner.apply(stream, residual, direction);
      }
    }
    return open;
  }

  /**
   * Makes the columns behind the kept ones orthonormal, and finds their images.
   *
   * @return how many are independent
   */
  private int extend(int count) {
    int left = orthonormalise(count, true);
    left = left == 0 ? 0 : orthonormalise(left, false);
    multiply(a, basis, images, kept, left);
    weigh(kept, left);
    return left;
  }

  /** What a second pass shortens by half was no more than rounding. */
  private int orthonormalise(int count, boolean first) {
    DeviceMatrix<T> block = columns(basis, kept, count);
    try (Scope _ = stream.scope()) {
      if (kept > 0) {
        blas.gemm(
            -1,
            columns(basis, 0, kept),
            product(columns(weighted, 0, kept).adjoint(), block),
            1,
            block);
      }
      for (int j = 0; first && j < count; j++) {
        double length = blas.nrm2(block.column(j));
        blas.scal(length > 0 ? 1 / length : 1, block.column(j));
      }
      weigh(kept, count);
      DeviceMatrix<T> axes = matrix(count, count);
      double[] squares =
          eigenvalues(product(block.adjoint(), columns(weighted, kept, count)), axes);
      double floor =
          first ? count * Settings.epsilon(type) * Math.max(0, squares[count - 1]) : 0.25;
      int left = (int) Arrays.stream(squares).filter(square -> square > floor).count();
      for (int j = count - left; j < count; j++) {
        blas.scal(1 / Math.sqrt(squares[j]), axes.column(j));
      }
      combine(block, columns(axes, count - left, left));
      return left;
    }
  }

  /** Rayleigh-Ritz. The new last steps span what the approximations moved by, less themselves. */
  private void project(int width) {
    try (Scope _ = stream.scope()) {
      DeviceMatrix<T> small = matrix(width, width);
      blas.gemm(
          settings.sign, columns(basis, 0, width).adjoint(), columns(images, 0, width), 0, small);
      DeviceMatrix<T> axes = matrix(width, width);
      double[] found = eigenvalues(small, axes);
      Arrays.setAll(values, j -> settings.sign * found[j]);
      kept = Math.min(width, 2 * wanted);
      if (width > wanted) {
        DeviceMatrix<T> others = columns(axes, wanted, width - wanted);
        DeviceMatrix<T> moved =
            stream.linalg().qr(others.submatrix(0, 0, wanted, others.cols()).adjoint()).q(stream);
        stream.copy(product(others, moved), columns(axes, wanted, kept - wanted));
      }
      for (DeviceMatrix<T> each :
          settings.mass == null ? List.of(basis, images) : List.of(basis, images, weighted)) {
        combine(columns(each, 0, width), columns(axes, 0, kept));
      }
    }
  }

  private double[] eigenvalues(DeviceMatrix<T> hermitian, DeviceMatrix<T> axes) {
    DeviceBuffer<R> found = stream.allocate(ElementType.realOf(type), hermitian.rows());
    stream.linalg().eigh(hermitian, found, axes);
    if (!Settings.isSingle(type)) {
      return stream.download(found.reinterpret(F64.TYPE));
    }
    float[] singles = stream.download(found.reinterpret(F32.TYPE));
    return IntStream.range(0, singles.length).mapToDouble(i -> singles[i]).toArray();
  }

  /** Overwrites the first columns of a block with combinations of all. */
  private void combine(DeviceMatrix<T> block, DeviceMatrix<T> factors) {
    DeviceMatrix<T> result = columns(spare, 0, factors.cols());
    blas.gemm(1, block, factors, 0, result);
    stream.copy(result, columns(block, 0, factors.cols()));
  }

  private void weigh(int first, int count) {
    if (settings.mass != null) {
      multiply(settings.mass, basis, weighted, first, count);
    }
  }

  private void multiply(
      LinearOperator<T> operator, DeviceMatrix<T> from, DeviceMatrix<T> to, int first, int count) {
    for (int j = first; j < first + count; j++) {
      operator.apply(stream, from.column(j), to.column(j));
    }
  }

  private DeviceMatrix<T> product(DeviceMatrix<T> left, DeviceMatrix<T> right) {
    DeviceMatrix<T> result = matrix(left.rows(), right.cols());
    blas.gemm(1, left, right, 0, result);
    return result;
  }

  private DeviceMatrix<T> columns(DeviceMatrix<T> matrix, long first, long count) {
    return matrix.submatrix(0, first, matrix.rows(), count);
  }

  private DeviceMatrix<T> matrix(long rows, long cols) {
    return stream.allocate(type, rows * cols).asColumnMajor(rows, cols);
  }
}
