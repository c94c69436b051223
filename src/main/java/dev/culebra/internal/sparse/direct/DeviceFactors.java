package dev.culebra.internal.sparse.direct;

import dev.culebra.C128;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.sparse.spi.VendorFactors;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Maxima;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * A vendor's factors of a matrix that the host has matched and scaled, with every result checked. A
 * {@code try} method gives false where they do not serve, and leaves the case to the host.
 */
final class DeviceFactors {
  /**
   * Factors with a larger inverse may owe it to a replaced pivot, which hides a singular matrix.
   */
  private static final double MOST_TRUSTED = 1e11;

  /** The bytes of a word that no item has marked or raised. As a maximum, it is next to 0. */
  private static final int BLANK = 0x7f;

  private final Owner owner;
  private final ElementType<?> wideType;
  private final boolean isCholesky;
  private final Compressed matrix;
  private final Scaled.Scales scales;
  private final Rows pattern;
  private final int[] rows;
  private final int side;
  private final long givenEntries;
  private final VendorFactors vendor;
  private Matching matching;

  /** The scaled matrix is whole, where the given one may be a triangle. */
  DeviceFactors(
      Job job,
      Owner owner,
      VendorFactors.Analyser library,
      Rows given,
      Rows scaled,
      Matching matching,
      boolean isCholesky) {
    this.owner = owner;
    this.isCholesky = isCholesky;
    this.matching = matching;
    wideType = job.precision().isComplex() ? C128.TYPE : F64.TYPE;
    rows = new int[scaled.order()];
    for (int row = 0; row < rows.length; row++) {
      rows[matching.columnOf()[row]] = row;
    }
    pattern = scaled.permuted(rows);
    side = isCholesky ? given.side() : 0;
    givenEntries = given.columns().length;
    int n = rows.length;
    int entries = pattern.columns().length;
    try (Job wide = Job.within(job.call(), wideType)) {
      matrix =
          new Compressed(
              n,
              n,
              entries,
              upload(job, pattern.offsets(), job.indices(owner, n + 1L, 0)),
              upload(job, pattern.columns(), job.indices(owner, entries, 0)),
              wide.values(owner, entries));
      scales =
          new Scaled.Scales(
              upload(job, rows, job.indices(owner, n, 0)),
              job.indices(owner, n, 0),
              job.indices(owner, n, 0));
      store(job, pattern);
      vendor = library.analyse(wide, owner, matrix, isCholesky);
    }
  }

  private static Indices upload(Job job, int[] numbers, Indices target) {
    job.call().backend().upload(MemorySegment.ofArray(numbers), target.address());
    return target;
  }

  private void store(Job job, Rows permuted) {
    upload(job, matching.rowPowers(), scales.rowPowers());
    upload(job, matching.columnPowers(), scales.columnPowers());
    job.call()
        .backend()
        .upload(MemorySegment.ofArray(permuted.values()), matrix.values().address());
  }

  /** Takes values that the host has scaled anew, unless it has matched them to other columns. */
  boolean tryRescale(Job job, Rows scaled, Matching next) {
    if (!Arrays.equals(matching.columnOf(), next.columnOf())) {
      return false;
    }
    matching = next;
    store(job, scaled.permuted(rows));
    return true;
  }

  /** Takes new values from the device, if they suit the present scales; or else keeps the old. */
  boolean tryLoad(Job job, Compressed a) {
    if (a.nnz() != givenEntries) {
      return false;
    }
    try (Job wide = Job.within(job.call(), wideType)) {
      Scaled.Doubles values = doubles(wide, matrix.nnz());
      // The diagonal may have drifted down so far.
      double asymmetry = isCholesky ? Rows.MOST_ASYMMETRY / Matching.MOST_DRIFT : 0;
      if (FailedCheck.find(
              job,
              matrix.nnz(),
              report ->
                  new Scaled.Load(
                      a, matrix, scales, side, Matching.MOST_DRIFT, asymmetry, values, report))
          != null) {
        return false;
      }
      wide.copy(values.values(), matrix.values(), matrix.nnz());
      return true;
    }
  }

  private static Scaled.Doubles doubles(Job wide, long count) {
    return new Scaled.Doubles(wide.values(count));
  }

  /** {@return the scaled matrix that it was last given, with the rows in the user's order} */
  Rows download(Job job) {
    double[] values = new double[pattern.values().length];
    job.call().backend().download(matrix.values().address(), MemorySegment.ofArray(values));
    return pattern.with(values).permuted(matching.columnOf());
  }

  /** It throws for a matrix that proves to be singular, or not definite. */
  boolean tryFactorise(Job job) {
    try (Job wide = Job.within(job.call(), wideType)) {
      long row = vendor.factorise(wide);
      if (row >= 0) {
        throw CholeskyFront.notDefinite((int) row);
      }
      Scaled.Doubles pivots = doubles(wide, matrix.rows());
      vendor.pivots(wide, pivots.values());
      double least = Math.pow(Factors.SUSPECT_INVERSE, isCholesky ? -0.5 : -1);
      FailedCheck odd =
          FailedCheck.find(
              wide, matrix.rows(), report -> new Scaled.CheckPivots(pivots, least, report));
      return odd == null || isRegular(wide);
    }
  }

  /** Two steps of inverse iteration leave a vector that a singular matrix takes to rounding. */
  private boolean isRegular(Job wide) {
    long n = matrix.rows();
    Scaled.Doubles b = doubles(wide, n);
    Scaled.Doubles once = doubles(wide, n);
    Scaled.Doubles twice = doubles(wide, n);
    Scramble.fill(wide, b.values().asMatrix(n, 1), 1);
    vendor.solve(wide, b.values(), once.values(), 1);
    vendor.solve(wide, once.values(), twice.values(), 1);
    double first = greatest(wide, norms(once, 1));
    double second = greatest(wide, norms(twice, 1));
    if (Math.max(first, second / first) < MOST_TRUSTED) {
      return true;
    }
    wide.fill(b.values().address(), n * wide.precision().byteSize(), 0);
    residual(wide, b, twice, once, 1, Double.MAX_VALUE, Maxima.of(wide, 2));
    if (greatest(wide, norms(once, 1)) < second / Factors.MOST_INVERSE) {
      long part = Evaluation.fetch(wide.call(), Folds.positionOf(sizes(twice, 1), Axes.LAST, true));
      throw Elimination.singular(rows[(int) (part / pattern.parts())]);
    }
    return false;
  }

  private Region partsOf(Scaled.Doubles columns, long count) {
    return Region.packed(
        ElementKind.F64, columns.values().address(), count, pattern.parts() * matrix.rows());
  }

  private Node sizes(Scaled.Doubles columns, long count) {
    return Layouts.view(partsOf(columns, count)).apply(Op.ABS);
  }

  private Node norms(Scaled.Doubles columns, long count) {
    return Folds.fold(sizes(columns, count), Axes.LAST, Op.MAX);
  }

  private static double greatest(Job job, Node values) {
    return Double.longBitsToDouble(
        Evaluation.fetch(job.call(), Folds.fold(values, Axes.ALL, Op.MAX)));
  }

  private void residual(
      Job wide,
      Scaled.Doubles b,
      Scaled.Doubles x,
      Scaled.Doubles r,
      long count,
      double greatest,
      Maxima maxima) {
    wide.run(
        count * matrix.rows(),
        new Scaled.Residual(
            matrix, b, x, r, scales.columnPowers(), Factors.ROUNDING, greatest, maxima));
  }

  /** Solves for each column, and refines as {@link Factors} does. If not, x is unchanged. */
  boolean trySolve(Job job, Strided b, Strided x) {
    long count = b.cols();
    double most = job.precision().isSingle() ? Float.MAX_VALUE : Double.MAX_VALUE;
    try (Job wide = Job.within(job.call(), wideType)) {
      Scaled.Doubles sides = doubles(wide, b.count());
      Scaled.Doubles found = doubles(wide, b.count());
      Scaled.Doubles rest = doubles(wide, b.count());
      Scaled.Doubles correction = doubles(wide, b.count());
      long[] words = new long[Math.toIntExact(2 + Scaled.Enter.MARKS * count)];
      Indices reports = wide.keys(words.length);
      wide.fill(reports.address(), (long) words.length * Long.BYTES, BLANK);
      job.run(b.count(), new Scaled.Enter(b, scales, sides, reports.from(2)));
      vendor.solve(wide, sides.values(), found.values(), count);
      double before = Double.POSITIVE_INFINITY;
      for (int step = 0; ; step++) {
        residual(wide, sides, found, rest, count, most, new Maxima(reports));
        job.call().backend().download(reports.address(), MemorySegment.ofArray(words));
        job.call().throwQueuedError();
        double error = Maxima.decode(words[0]);
        if (!areInRange(words)) {
          return false;
        } else if (!Factors.refinesAgain(step, error, before)) {
          if (!(error <= Factors.MOST_ERROR || isSmall(wide, rest, sides, found, count))) {
            return false;
          }
          break;
        }
        before = error;
        wide.fill(reports.address(), 2 * Long.BYTES, BLANK);
        vendor.solve(wide, rest.values(), correction.values(), count);
        Combination.combine(
            wide,
            Num.ONE,
            correction.values().asMatrix(b.count(), 1),
            Num.ONE,
            found.values().asMatrix(b.count(), 1));
      }
      if (Maxima.decode(words[1]) > most) {
        throw DirectSolver.overflow(job.type());
      }
      job.run(x.count(), new Scaled.Leave(found, scales.columnPowers(), x));
      return true;
    }
  }

  /** {@return whether scaling has kept the digits of each right-hand side} */
  private static boolean areInRange(long[] words) {
    for (int at = 2; at < words.length; at += Scaled.Enter.MARKS) {
      if (words[at + Scaled.Enter.HUGE] == 0
          || (words[at + Scaled.Enter.TINY] == 0 && words[at + Scaled.Enter.MODERATE] != 0)) {
        return false;
      }
    }
    return true;
  }

  /** An equation whose terms all vanish can be right only as a share of the others'. */
  private boolean isSmall(
      Job wide, Scaled.Doubles r, Scaled.Doubles b, Scaled.Doubles x, long count) {
    Node scale = norms(b, count).apply(Op.ADD, norms(x, count));
    Node allowed =
        scale.apply(Op.MULTIPLY, scale.constant(Double.doubleToLongBits(Factors.MOST_ERROR)));
    return greatest(wide, norms(r, count).apply(Op.SUBTRACT, allowed)) <= 0;
  }

  long entries() {
    return vendor.entries();
  }

  void close() {
    owner.close();
  }
}
