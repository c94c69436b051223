package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.blas.Blas;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.internal.sparse.direct.Forecast;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import dev.culebra.primitives.Primitives;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.SparseMatrix;

/**
 * What a few products tell of a matrix, for choosing a method. The buffers belong to the present
 * scope, and each method blocks.
 *
 * @param <T> the element type
 */
public final class Survey<T extends Numeric<?>> {
  /** Assembly and a product may leave a row this many roundings from its mirror image. */
  private static final double ASYMMETRY = 32;

  private final DeviceStream stream;
  private final Primitives p;
  private final SparseMatrix<T> a;

  /** A sum is zero if it is at most this share of its terms. A float has few digits to spare. */
  private final double cancellation;

  private final DeviceBuffer<T> rowSums;
  private final DeviceBuffer<T> diagonal;

  /** Of each row: its largest entry, and the sum of its entries' magnitudes. */
  private final DeviceBuffer<F64> sizes;

  private final DeviceBuffer<F64> terms;

  /** The matrix is finite, and may have any shape. */
  public Survey(DeviceStream stream, SparseMatrix<T> a) {
    this.stream = stream;
    this.p = stream.primitives();
    this.a = a;
    Precision precision = Precision.of(a.type());
    cancellation = (precision.isSingle() ? 2 : 64) * precision.epsilon();
    DeviceBuffer<T> ones = ones(stream, a.type(), a.cols());
    rowSums = stream.allocate(a.type(), a.rows());
    a.apply(stream, ones, rowSums);
    diagonal = stream.sparse().diagonal(a);
    sizes = stream.allocate(F64.TYPE, a.rows());
    terms = stream.allocate(F64.TYPE, a.rows());
    RowScales.measure(stream, a, ones, sizes, terms);
  }

  public static <T extends Numeric<?>> DeviceBuffer<T> ones(
      DeviceStream stream, ElementType<T> type, long length) {
    DeviceBuffer<T> ones = stream.allocate(type, length);
    stream.fill(ones, 1);
    return ones;
  }

  /** {@return x, with each element times a random number from -1 to 1} */
  public static <T extends Numeric<?>> DeviceBuffer<T> shaken(
      DeviceStream stream, DeviceVector<T> x, int draw) {
    DeviceBuffer<T> shaken = stream.allocate(x.type(), x.length());
    Probes.shake(stream, x, draw, shaken);
    return shaken;
  }

  /** {@return whether a square operator is Hermitian, but for rounding} */
  public static <T extends Numeric<?>> boolean isHermitian(
      DeviceStream stream, ElementType<T> type, LinearOperator<T> a) {
    try (Scope _ = stream.scope()) {
      if (a instanceof SparseMatrix<T> matrix) {
        return new Survey<>(stream, matrix).isHermitian();
      }
      Blas blas = stream.blas();
      double epsilon = Precision.of(type).epsilon();
      DeviceBuffer<T> ones = ones(stream, type, a.cols());
      DeviceBuffer<T> u = shaken(stream, ones, 0);
      DeviceBuffer<T> image = stream.allocate(type, a.rows());
      a.apply(stream, u, image);
      DeviceBuffer<T> v = shaken(stream, ones, 1);
      Num oneWay = Num.of(blas.dotc(image, v));
      a.apply(stream, v, image);
      double gap = oneWay.minus(Num.of(blas.dotc(u, image))).abs();
      return gap <= Math.pow(epsilon, 2 / 3.0) * blas.nrm2(image);
    }
  }

  /** It goes row by row, so that large rows hide nothing. A definite diagonal shows the units. */
  private boolean isHermitian() {
    DeviceBuffer<T> units = ones(stream, a.type(), a.cols());
    if (mayBeDefinite()) {
      Probes.divide(stream, units, positive(Maths.sqrt(Magnitudes.of(diagonal))));
    }
    DeviceBuffer<T> u = shaken(stream, units, 0);
    DeviceBuffer<T> image = stream.allocate(a.type(), a.rows());
    a.apply(stream, u, image);
    stream.sparse().spmv(-1, a.adjoint(), u, 1, image);
    DeviceBuffer<F64> scales = stream.allocate(F64.TYPE, a.rows());
    RowScales.measure(stream, a, units, stream.allocate(F64.TYPE, a.rows()), scales);
    return isWithin(stream, image, ASYMMETRY * Precision.of(a.type()).epsilon(), scales);
  }

  private static boolean isWithin(
      DeviceStream stream, DeviceVector<?> vector, double factor, DeviceBuffer<F64> scales) {
    Expr<F64> bounds = Expr.of(scales).times(factor);
    return stream.primitives().count(Magnitudes.of(vector).greaterThan(bounds)) == 0;
  }

  /** {@return whether each row sums to zero, so that the constants are a null space} */
  public boolean annihilatesConstants() {
    return isWithin(stream, rowSums, cancellation, terms);
  }

  /** {@return whether a square matrix differs little from its adjoint, as with weak convection} */
  public boolean isNearlyHermitian() {
    DeviceBuffer<T> u = shaken(stream, ones(stream, a.type(), a.cols()), 0);
    DeviceBuffer<T> image = stream.allocate(a.type(), a.rows());
    a.apply(stream, u, image);
    double whole = stream.blas().nrm2(image);
    stream.sparse().spmv(-1, a.adjoint(), u, 1, image);
    return stream.blas().nrm2(image) <= whole / 2;
  }

  public boolean hasZeroOnDiagonal() {
    return p.count(Magnitudes.of(diagonal).greaterThan(0)) < diagonal.length();
  }

  public double largest() {
    return p.value(Expr.of(sizes).maxAll()).doubleValue();
  }

  /**
   * {@return whether a square matrix passes for definite, of either sign} Its diagonal and the sum
   * of all its entries then have that sign, and its largest entry is on the diagonal. Empty rows
   * are left out.
   */
  public boolean mayBeDefinite() {
    Expr<F64> own = realParts(diagonal);
    double sign = Math.signum(p.sum(own).doubleValue());
    return p.count(Expr.of(sizes).greaterThan(0)) == p.count(own.times(sign).greaterThan(0))
        && sign * p.sum(realParts(rowSums)).doubleValue()
            >= -cancellation * p.sum(Expr.of(terms)).doubleValue()
        && largest() <= 2 * p.value(Magnitudes.of(diagonal).maxAll()).doubleValue();
  }

  private Expr<F64> realParts(DeviceBuffer<T> vector) {
    Precision precision = Precision.of(a.type());
    int step = precision.isComplex() ? 2 : 1;
    return precision.isSingle()
        ? Expr.of(vector.reinterpret(F32.TYPE).strided(0, vector.length(), step)).cast(F64.TYPE)
        : Expr.of(vector.reinterpret(F64.TYPE).strided(0, vector.length(), step));
  }

  /** {@return a diagonal matrix of the rows' largest entries} */
  public CsrMatrix<T> rowSizes() {
    return diagonalOf(Expr.of(sizes));
  }

  /** {@return a diagonal matrix that is near that of A Aᴴ} */
  public CsrMatrix<T> rowSquares() {
    return diagonalOf(Expr.of(sizes).times(terms));
  }

  /**
   * {@return a positive diagonal that stands for a Hermitian matrix} Where the matrix has a block
   * of zeros, it is near that of the Schur complement.
   */
  public CsrMatrix<T> weights() {
    DeviceBuffer<T> inverses = ones(stream, a.type(), a.cols());
    Probes.divide(stream, inverses, positive(Expr.of(sizes)));
    DeviceBuffer<F64> shares = stream.allocate(F64.TYPE, a.rows());
    RowScales.measure(stream, a, inverses, sizes, shares);
    return diagonalOf(Expr.of(sizes).times(shares));
  }

  private CsrMatrix<T> diagonalOf(Expr<F64> values) {
    DeviceBuffer<T> entries = ones(stream, a.type(), a.rows());
    DeviceBuffer<F64> inverses = positive(values);
    p.evaluate(Maths.pow(Expr.of(inverses), -1), inverses);
    Probes.divide(stream, entries, inverses);
    return stream.sparse().fromDiagonal(entries);
  }

  /** An empty row gets the largest value, which keeps its unknown small. */
  private DeviceBuffer<F64> positive(Expr<F64> values) {
    double largest = p.value(values.maxAll()).doubleValue();
    DeviceBuffer<F64> result = stream.allocate(F64.TYPE, a.rows());
    p.evaluate(values.greaterThan(0).select(values, largest > 0 ? largest : 1), result);
    return result;
  }

  /** {@return what {@link Forecast#work} gives} */
  public double directWork(boolean isCholesky, double limit) {
    return Forecast.isFeasible(a.rows(), a.nnz())
        ? Forecast.work(
            stream.sparse().download(a), isCholesky, !isCholesky && hasZeroOnDiagonal(), limit)
        : Double.POSITIVE_INFINITY;
  }
}
