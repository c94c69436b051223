package dev.culebra.solve;

import dev.culebra.C128;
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
import dev.culebra.blas.Fill;
import dev.culebra.blas.Hermitian;
import dev.culebra.blas.Symmetric;
import dev.culebra.internal.krylov.Balance;
import dev.culebra.linalg.FactorisationException;
import dev.culebra.primitives.Draws;
import dev.culebra.sparse.LinearOperator;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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
  private final Balance<T> balance;
  private final @Nullable NullSpace<T> nullSpace;

  /** How much further than its bound each pair's residual must fall, for the balanced one to. */
  private final double[] aims;

  private double matrixNorm;

  /** The size of the eigenvalues that the weak rows give; infinite where all rows are alike. */
  private double weakScale;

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
    balance = new Balance<>(stream, type, a, false);
    nullSpace =
        settings.nullSpace == null
            ? null
            : new NullSpace<>(stream, settings.nullSpace, settings.mass);
    aims = new double[wanted];
    Arrays.fill(aims, 1);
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
    Balance.RowSizes rows =
        settings.mass == null
            ? balance.rowSizes()
            : balance.rowSizesOver(new Balance<>(stream, type, settings.mass, false));
    weakScale = rows.isEven() ? Double.POSITIVE_INFINITY : rows.weak();
    stream.copy(start, columns(basis, 0, wanted));
    for (int j = 0; j < wanted; j++) {
      if (blas.nrm2(basis.column(j)) == 0) {
        randomise(basis.column(j));
        if (settings.sign > 0 && !balance.rowSizes().isEven()) {
          // The rounding of a stiff row's huge terms would spoil the first projections.
          balance.favourWeakRows(basis.column(j));
        }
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
        if (open == 0 && lowerAims()) {
          open = searchDirections();
        }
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
    int open = 0;
    for (int j = 0; j < wanted; j++) {
      DeviceVector<T> residual = residualOf(j);
      residuals[j] = blas.nrm2(residual) / weightedLength(j);
      if (residuals[j] <= aims[j] * bound(j)) {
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

  private DeviceVector<T> residualOf(int pair) {
    DeviceVector<T> residual = spare.column(0);
    stream.copy(images.column(pair), residual);
    blas.axpy(-values[pair], weighted.column(pair), residual);
    return residual;
  }

  private double weightedLength(int pair) {
    return settings.mass == null ? 1 : blas.nrm2(weighted.column(pair));
  }

  /**
   * {@return the residual that a pair may have} Rounding excuses more than the tolerance does, but
   * that of a stiff part only while it is small beside the eigenvalue, or beside the weak rows.
   */
  private double bound(int pair) {
    double size = Math.abs(values[pair]);
    double rounding = NOISE * Settings.epsilon(type);
    double length =
        settings.mass == null ? 1 : blas.nrm2(basis.column(pair)) / weightedLength(pair);
    double usual = Settings.toleranceFor(type, null);
    double ofWeakRows = (size <= usual * weakScale ? usual : rounding) * weakScale;
    double excusable = Math.max(Math.sqrt(usual) * size, ofWeakRows);
    return Math.max(
        Settings.toleranceFor(type, settings.tolerance) * size,
        Math.min(rounding * matrixNorm * length, excusable));
  }

  /**
   * {@return whether a residual hides some equations} With a mass, the unknowns may have units of
   * their own; with none, a small residual bounds the eigenvalue's error.
   */
  private boolean lowerAims() {
    if (settings.mass == null || balance.rowSizes().isEven()) {
      return false;
    }
    boolean lowered = false;
    for (int j = 0; j < wanted; j++) {
      double bound = bound(j);
      double size = Math.max(Math.abs(values[j]), bound);
      DeviceVector<T> side = spare.column(1);
      stream.copy(weighted.column(j), side);
      blas.scal(size, side);
      double excess = balance.excess(side, basis.column(j), residualOf(j), bound / size);
      if (excess > 1) {
        aims[j] = residuals[j] / bound / Math.max(excess, 2);
        lowered = true;
      }
    }
    return lowered;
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
      for (int j = 0; nullSpace != null && j < count; j++) {
        nullSpace.project(block.column(j));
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

  @SuppressWarnings("unchecked") // either precision passes for the double one
  private double[] eigenvalues(DeviceMatrix<T> hermitian, DeviceMatrix<T> axes) {
    DeviceBuffer<R> found = stream.allocate(ElementType.realOf(type), hermitian.rows());
    if (type.kind().isComplex()) {
      // Only the lower triangle counts, even where rounding has left it 0 and the upper one not.
      stream
          .linalg()
          .eigh(
              Hermitian.of((DeviceMatrix<C128>) hermitian, Fill.LOWER),
              (DeviceBuffer<F64>) found,
              (DeviceMatrix<C128>) axes);
    } else {
      stream
          .linalg()
          .eigh(
              Symmetric.of((DeviceMatrix<F64>) hermitian, Fill.LOWER),
              (DeviceBuffer<F64>) found,
              (DeviceMatrix<F64>) axes);
    }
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
