package dev.culebra.internal.blas.host;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** One call of a routine that CBLAS lacks. A vector is one row. */
final class JavaRoutines {
  private final Arguments args;
  private final Num alpha;
  private final Num beta;
  private final Strided a;
  private final Strided b;
  private final Strided c;
  private final Strided x;
  private final Strided y;

  private interface ElementAction {
    void at(long row, long col);
  }

  JavaRoutines(Arguments args) {
    Precision p = args.precision;
    this.args = args;
    this.alpha = args.alpha.get(p);
    this.beta = args.beta.get(p);
    this.a = args.a.view(p);
    this.b = args.b.view(p);
    this.c = asStored(args.c.view(p));
    this.x = asStored(args.x.view(p));
    this.y = asStored(args.y.view(p));
  }

  /** The equation has been rewritten so that these are to be taken as they are stored. */
  private static Strided asStored(Strided view) {
    return view.conjugatedIf(view.conjugated());
  }

  void run(Routine routine) {
    long m = c.rows();
    long n = c.cols();
    switch (routine) {
      case ROT -> overBand(1, x.cols(), 0, x.cols(), (_, i) -> rotate(i));
      case SYMV -> Chunks.share(args.n, args.n * args.n, this::symv);
      case SYR -> overTriangle(args.n, (row, col) -> addProduct(row, col, x, x));
      case SYR2 -> overTriangle(args.n, this::syr2);
      case DGMM -> overBand(m, n, m, n, this::dgmm);
      case GEAM, COMBINE -> overBand(m, n, m, n, (row, col) -> combine(row, col, false));
      case COMBINE_TRIANGLE -> overTriangle(n, (row, col) -> combine(row, col, false));
      case COMBINE_HERMITIAN -> overTriangle(n, (row, col) -> combine(row, col, row == col));
      case PACK_BAND, PACK, UNPACK ->
          overBand(args.m, args.n, args.below, args.above, (row, col) -> repack(routine, row, col));
      case CHECK_PIVOTS -> new Indices(args.result.address(), false).set(0, firstBadPivot());
      default -> throw new AssertionError(routine);
    }
  }

  private long firstBadPivot() {
    for (long k = 0; k < args.n; k++) {
      double size = a.get(k, k).abs();
      if (!(Double.isFinite(size) && Double.isFinite(a.values().rounded(1 / size)))) {
        return k + 1;
      }
    }
    return 0;
  }

  private void overTriangle(long n, ElementAction action) {
    overBand(n, n, args.upper ? 0 : n, args.upper ? n : 0, action);
  }

  private static void overBand(long rows, long cols, long below, long above, ElementAction action) {
    Chunks.share(
        cols,
        cols * Math.min(rows, below + above + 1),
        (from, to) -> {
          for (long col = from; col < to; col++) {
            long end = Math.min(rows, col + below + 1);
            for (long row = Math.max(0, col - above); row < end; row++) {
              action.at(row, col);
            }
          }
        });
  }

  private void combine(long row, long col, boolean onlyReal) {
    Num sum = alpha.isZero() ? Num.ZERO : alpha.times(a.get(row, col));
    if (!beta.isZero()) {
      Num term = beta.times(b.get(row, col));
      // Adding 0 would lose the sign of a lone term of -0.
      sum = alpha.isZero() ? term : sum.plus(term);
    }
    c.set(row, col, onlyReal ? Num.real(sum.re()) : sum);
  }

  private void repack(Routine routine, long row, long col) {
    long place =
        routine == Routine.PACK_BAND
            ? args.above + row - col + col * args.c.ld
            : row + col * (args.below == 0 ? col + 1 : 2 * args.n - col - 1) / 2;
    Values compact = new Values(args.c.addressOf(0), args.precision);
    if (routine == Routine.UNPACK) {
      a.set(row, col, compact.get(place));
    } else {
      compact.set(place, a.get(row, col));
    }
  }

  private void dgmm(long row, long col) {
    c.set(row, col, x.get(0, args.left ? row : col).times(asStored(a).get(row, col)));
  }

  private void rotate(long i) {
    Num first = x.get(0, i);
    Num second = y.get(0, i);
    Num cosine = Num.real(alpha.re());
    x.set(0, i, cosine.times(first).plus(beta.times(second)));
    y.set(0, i, cosine.times(second).minus(beta.conjugate().times(first)));
  }

  private void symv(long from, long to) {
    Strided stored = asStored(a);
    for (long row = from; row < to; row++) {
      double re = 0;
      double im = 0;
      for (long col = 0; col < args.n; col++) {
        boolean inTriangle = (row <= col) == args.upper;
        Num term = stored.get(inTriangle ? row : col, inTriangle ? col : row).times(x.get(0, col));
        re += term.re();
        im += term.im();
      }
      Num sum = alpha.times(new Num(re, im));
      y.set(0, row, beta.isZero() ? sum : sum.plus(beta.times(y.get(0, row))));
    }
  }

  private void syr2(long row, long col) {
    addProduct(row, col, x, y);
    addProduct(row, col, y, x);
  }

  private void addProduct(long row, long col, Strided down, Strided across) {
    Strided stored = asStored(a);
    Num term = alpha.times(down.get(0, row).times(across.get(0, col)));
    stored.set(row, col, term.plus(stored.get(row, col)));
  }
}
