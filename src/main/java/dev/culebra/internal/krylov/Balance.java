package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import dev.culebra.primitives.Primitives;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.SparseMatrix;
import org.jspecify.annotations.Nullable;

/**
 * Judges a residual apart from the units of its equations. Each is measured against its own terms,
 * |A| |x| + |b|, which no scaling of rows or unknowns can hide.
 *
 * <p>That alone would never accept the tails of a solution that dies away. So where the unknowns
 * seem to share their units, an equation is measured no finer than a weak one would be at the size
 * of the largest unknown. With rows of one size, that is the plain test again.
 *
 * <p>A sparse matrix shows its entries. Any other operator is probed with random vectors. The
 * buffers belong to the present scope, and each method blocks.
 *
 * @param <T> the element type
 */
public final class Balance<T extends Numeric<?>> {
  /** Rows whose sizes differ by no more than this cannot fail this test and pass the plain one. */
  public static final double LEAST_SLACK = 16;

  private static final double MOST_SLACK = 100;

  /** With so many, a row's size is seldom wrong by more than a factor of 4. */
  private static final int PROBES = 4;

  /** A spread up to this may be the probes' own. */
  private static final double EVEN = 4;

  /** A residual of so many roundings of an equation's terms can fall no further. */
  private static final double ROUNDINGS = 4;

  private final DeviceStream stream;
  private final Primitives p;
  private final LinearOperator<T> a;
  private final ElementType<T> type;
  private final boolean adjoint;
  private final long rows;
  private final long cols;
  private final DeviceBuffer<F64> sizes;
  private final DeviceBuffer<F64> terms;
  private final DeviceBuffer<F64> scales;
  private final DeviceBuffer<F64> quotients;
  private @Nullable RowSizes rowSizes;

  /**
   * The rows that are not empty.
   *
   * @param weak the size of a typical weak one: the inverse of the root mean square of the inverses
   * @param spread a typical strong one over that
   */
  public record RowSizes(double weak, double spread) {
    public boolean isEven() {
      return spread <= EVEN;
    }
  }

  /** With {@code adjoint}, the rows are those of the operator's adjoint. */
  public Balance(DeviceStream stream, ElementType<T> type, LinearOperator<T> a, boolean adjoint) {
    this.stream = stream;
    this.p = stream.primitives();
    this.type = type;
    this.a = a;
    this.adjoint = adjoint;
    rows = adjoint ? a.cols() : a.rows();
    cols = adjoint ? a.rows() : a.cols();
    sizes = stream.allocate(F64.TYPE, rows);
    terms = stream.allocate(F64.TYPE, rows);
    scales = stream.allocate(F64.TYPE, rows);
    quotients = stream.allocate(F64.TYPE, rows);
  }

  public RowSizes rowSizes() {
    if (rowSizes == null) {
      try (DeviceBuffer<T> ones = stream.allocate(type, cols)) {
        stream.fill(ones, 1);
        measureTerms(ones);
      }
      if (!showsEntries()) {
        stream.copy(terms, sizes);
      }
      rowSizes = sizesOver(Expr.of(sizes).signum());
    }
    return rowSizes;
  }

  /** {@return the sizes of the rows, each over that of another operator's} */
  public RowSizes rowSizesOver(Balance<T> other) {
    rowSizes();
    other.rowSizes();
    return sizesOver(Expr.of(other.sizes));
  }

  private RowSizes sizesOver(Expr<F64> units) {
    Expr<F64> size = Expr.of(sizes);
    double root = Math.sqrt((double) Math.max(1, p.count(size.greaterThan(0))));
    double weak = root / norm(units, size);
    return new RowSizes(weak, norm(size, units) / root / weak);
  }

  private boolean showsEntries() {
    // A sparse matrix's columns would have to be sorted first.
    return a instanceof SparseMatrix<?> && !adjoint;
  }

  private void measureTerms(DeviceVector<T> x) {
    if (showsEntries()) {
      RowScales.measure(stream, (SparseMatrix<T>) a, x, sizes, terms);
      return;
    }
    stream.fill(terms, 0);
    try (DeviceBuffer<T> probe = stream.allocate(type, cols);
        DeviceBuffer<T> image = stream.allocate(type, rows)) {
      for (int draw = 0; draw < PROBES; draw++) {
        Probes.shake(stream, x, draw, probe);
        if (adjoint) {
          a.applyAdjoint(stream, probe, image);
        } else {
          a.apply(stream, probe, image);
        }
        p.evaluate(Maths.hypot(Expr.of(terms), Magnitudes.of(image)), terms);
      }
    }
  }

  /** This test may be up to a quarter of the digits behind, so that ordinary problems pass it. */
  private static double withSlack(double goal) {
    return goal * Math.clamp(Math.pow(goal, -0.25), LEAST_SLACK, MOST_SLACK);
  }

  /** {@return the 2-norm of some quotients, of which those by 0 are left out} */
  private double norm(Expr<F64> dividends, Expr<F64> divisors) {
    p.evaluate(divisors.greaterThan(0).select(dividends.dividedBy(divisors), 0), quotients);
    return stream.blas().nrm2(quotients);
  }

  /** {@return how many times too large the residual r of A x = b is} Up to 1, it meets the goal. */
  public double excess(DeviceVector<T> b, DeviceVector<T> x, DeviceVector<T> r, double goal) {
    RowSizes typical = rowSizes();
    measureTerms(x);
    p.evaluate(Expr.of(terms).plus(Magnitudes.of(b)), terms);
    double unknown = p.value(Magnitudes.of(x).maxAll()).doubleValue() / doubtOfUnits(x, typical);
    p.evaluate(Expr.of(terms).max(Expr.of(sizes).min(typical.weak).times(unknown)), scales);

    Expr<F64> scale = Expr.of(scales);
    double miss = norm(Magnitudes.of(r), scale);
    double wanted = norm(Magnitudes.of(b), scale);
    double rounding = ROUNDINGS * Precision.of(type).epsilon() * norm(Expr.of(terms), scale);
    double allowed =
        Math.max(withSlack(goal) * wanted, Math.min(rounding, Math.sqrt(goal) * wanted));
    return miss == 0 ? 0 : miss / allowed;
  }

  /** {@return whether r is no more than rounding x leaves, with the rows as they are and alike} */
  public boolean isRounding(DeviceVector<T> x, DeviceVector<T> r) {
    rowSizes();
    measureTerms(x);
    double epsilon = Precision.of(type).epsilon();
    return stream.blas().nrm2(r) <= epsilon * stream.blas().nrm2(terms)
        && norm(Magnitudes.of(r), Expr.of(sizes)) <= epsilon * norm(Expr.of(terms), Expr.of(sizes));
  }

  /**
   * {@return by how much the unknowns' units may differ, from 1} An unknown that is far larger than
   * the terms of its own row suggests it. So does a zero on the diagonal, which is why the
   * suspicion goes no further than the matrix is uneven.
   */
  private double doubtOfUnits(DeviceVector<T> x, RowSizes typical) {
    double unseen = stream.blas().nrm2(x) / norm(Expr.of(terms), Expr.of(sizes));
    double doubt = typical.spread * Math.max(1, unseen);
    if (rows == cols) {
      double outsized = norm(Magnitudes.of(x).times(Expr.of(sizes)), Expr.of(terms));
      doubt = Math.min(doubt, outsized / Math.sqrt((double) rows));
    }
    return doubt > EVEN ? doubt / EVEN : 1;
  }

  /** Zeroes what is only rounding, in the last residual: in a heavy row it hides all the others. */
  public void dropRounding(DeviceVector<T> r) {
    Probes.dropSmall(stream, r, ROUNDINGS * Precision.of(type).epsilon(), terms);
  }

  /** Shrinks a vector in the rows that are stronger than a weak one, by as much as they are. */
  public void favourWeakRows(DeviceVector<T> vector) {
    double weak = rowSizes().weak;
    p.evaluate(Expr.of(sizes).dividedBy(weak).max(1), quotients);
    Probes.divide(stream, vector, quotients);
  }

  /** A row's share of a gradient grows with the square of its size, and would hide the others'. */
  private void temperHeavyRows(DeviceVector<T> r) {
    Expr<F64> size = Expr.of(sizes);
    double logs = p.sum(size.greaterThan(0).select(Maths.log(size), 0)).doubleValue();
    double usual = Math.exp(logs / (double) Math.max(1, p.count(size.greaterThan(0))));
    Expr<F64> weight = size.dividedBy(LEAST_SLACK * usual).max(1);
    p.evaluate(weight.times(weight), quotients);
    Probes.divide(stream, r, quotients);
  }

  /**
   * * {@return how many times too large the gradient g of a least-squares problem is} This is the
   * balance of the adjoint, and {@code forward} has just judged r. A column whose rows are all
   * satisfied has nothing to cancel, and is left out.
   */
  public double excessOfGradient(
      Balance<T> forward, DeviceVector<T> r, DeviceVector<T> g, double goal) {
    if (rowSizes().isEven() && forward.rowSizes().isEven()) {
      return 0;
    }
    try (DeviceBuffer<T> unsatisfied = stream.allocate(type, cols)) {
      stream.copy(r, unsatisfied);
      Probes.dropSmall(stream, unsatisfied, goal, forward.scales);
      measureTerms(unsatisfied);
    }
    stream.copy(terms, scales);
    try (DeviceBuffer<T> tempered = stream.allocate(type, cols)) {
      stream.copy(r, tempered);
      forward.temperHeavyRows(tempered);
      measureTerms(tempered);
    }
    double miss = norm(Magnitudes.of(g), Expr.of(scales).signum().times(Expr.of(terms)));
    // The plain test is against all of r, of which a column's terms are a share.
    return miss == 0 ? 0 : miss / (withSlack(goal) * Math.sqrt((double) Math.max(rows, cols)));
  }
}
