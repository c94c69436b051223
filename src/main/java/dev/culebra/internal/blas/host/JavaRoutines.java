package dev.culebra.internal.blas.host;

import static dev.culebra.internal.blas.host.Elements.im;
import static dev.culebra.internal.blas.host.Elements.productIm;
import static dev.culebra.internal.blas.host.Elements.productRe;
import static dev.culebra.internal.blas.host.Elements.re;

import dev.culebra.internal.Precision;
import dev.culebra.internal.blas.Arguments;
import dev.culebra.internal.blas.Operand;
import dev.culebra.internal.blas.Routine;

/** One call of a routine that CBLAS lacks. */
final class JavaRoutines {
  private final Arguments args;
  private final Precision p;
  private final double alphaRe;
  private final double alphaIm;
  private final double betaRe;
  private final double betaIm;

  private interface ElementAction {
    void at(long row, long col);
  }

  JavaRoutines(Arguments args) {
    this.args = args;
    this.p = args.precision;
    this.alphaRe = re(p, args.alpha);
    this.alphaIm = im(p, args.alpha);
    this.betaRe = re(p, args.beta);
    this.betaIm = im(p, args.beta);
  }

  void run(Routine routine) {
    long m = args.c.rows();
    long n = args.c.cols();
    switch (routine) {
      case ROT -> overBand(1, args.x.length(), 0, args.x.length(), (_, i) -> rotate(i));
      case SYMV -> Parallel.over(args.n, args.n, this::symv);
      case SYR -> overTriangle(args.n, (row, col) -> addProduct(row, col, args.x, args.x));
      case SYR2 -> overTriangle(args.n, this::syr2);
      case DGMM -> overBand(m, n, m, n, this::dgmm);
      case GEAM, COMBINE -> overBand(m, n, m, n, (row, col) -> combine(row, col, false));
      case COMBINE_TRIANGLE -> overTriangle(n, (row, col) -> combine(row, col, false));
      case COMBINE_HERMITIAN -> overTriangle(n, (row, col) -> combine(row, col, row == col));
      case PACK_BAND, PACK, UNPACK ->
          overBand(args.m, args.n, args.below, args.above, (row, col) -> repack(routine, row, col));
      default -> throw new AssertionError(routine);
    }
  }

  private void overTriangle(long n, ElementAction action) {
    overBand(n, n, args.upper ? 0 : n, args.upper ? n : 0, action);
  }

  private static void overBand(long rows, long cols, long below, long above, ElementAction action) {
    Parallel.over(
        cols,
        Math.min(rows, below + above + 1),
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
    // Not 0, which would lose the sign of a lone term of -0.
    double re = -0.0;
    double im = -0.0;
    boolean hasA = alphaRe != 0 || alphaIm != 0;
    if (hasA) {
      long a = args.a.addressOf(0, row, col);
      re += productRe(alphaRe, alphaIm, re(p, a), im(p, a, args.a));
      im += productIm(alphaRe, alphaIm, re(p, a), im(p, a, args.a));
    }
    if (betaRe != 0 || betaIm != 0) {
      long b = args.b.addressOf(0, row, col);
      re += productRe(betaRe, betaIm, re(p, b), im(p, b, args.b));
      im += productIm(betaRe, betaIm, re(p, b), im(p, b, args.b));
    } else if (!hasA) {
      re = 0;
      im = 0;
    }
    Elements.set(p, args.c.addressOf(0, row, col), re, onlyReal ? 0 : im);
  }

  private void repack(Routine routine, long row, long col) {
    long place;
    if (routine == Routine.PACK_BAND) {
      place = args.above + row - col + col * args.c.ld;
    } else {
      place = row + col * (args.below == 0 ? col + 1 : 2 * args.n - col - 1) / 2;
    }
    long compact = args.c.addressOf(0) + place * p.byteSize();
    long dense = args.a.addressOf(0, row, col);
    long from = routine == Routine.UNPACK ? compact : dense;
    Elements.set(p, routine == Routine.UNPACK ? dense : compact, re(p, from), im(p, from, args.a));
  }

  private void dgmm(long row, long col) {
    long a = args.a.addressOf(0, row, col);
    long x = args.x.addressOf(0, 0, args.left ? row : col);
    Elements.set(p, args.c.addressOf(0, row, col), timesRe(x, a), timesIm(x, a));
  }

  private double timesRe(long first, long second) {
    return productRe(re(p, first), im(p, first), re(p, second), im(p, second));
  }

  private double timesIm(long first, long second) {
    return productIm(re(p, first), im(p, first), re(p, second), im(p, second));
  }

  private void rotate(long i) {
    long x = args.x.addressOf(0, 0, i);
    long y = args.y.addressOf(0, 0, i);
    double xRe = re(p, x);
    double xIm = im(p, x);
    double yRe = re(p, y);
    double yIm = im(p, y);
    Elements.set(
        p,
        x,
        alphaRe * xRe + productRe(betaRe, betaIm, yRe, yIm),
        alphaRe * xIm + productIm(betaRe, betaIm, yRe, yIm));
    Elements.set(
        p,
        y,
        alphaRe * yRe - productRe(betaRe, -betaIm, xRe, xIm),
        alphaRe * yIm - productIm(betaRe, -betaIm, xRe, xIm));
  }

  private void symv(long from, long to) {
    for (long row = from; row < to; row++) {
      double sumRe = 0;
      double sumIm = 0;
      for (long col = 0; col < args.n; col++) {
        long a =
            (row <= col) == args.upper
                ? args.a.addressOf(0, row, col)
                : args.a.addressOf(0, col, row);
        long x = args.x.addressOf(0, 0, col);
        sumRe += timesRe(a, x);
        sumIm += timesIm(a, x);
      }
      long y = args.y.addressOf(0, 0, row);
      boolean readsY = betaRe != 0 || betaIm != 0;
      addScaled(
          y,
          sumRe,
          sumIm,
          readsY ? productRe(betaRe, betaIm, re(p, y), im(p, y)) : 0,
          readsY ? productIm(betaRe, betaIm, re(p, y), im(p, y)) : 0);
    }
  }

  private void syr2(long row, long col) {
    addProduct(row, col, args.x, args.y);
    addProduct(row, col, args.y, args.x);
  }

  private void addProduct(long row, long col, Operand down, Operand across) {
    long first = down.addressOf(0, 0, row);
    long second = across.addressOf(0, 0, col);
    long a = args.a.addressOf(0, row, col);
    addScaled(a, timesRe(first, second), timesIm(first, second), re(p, a), im(p, a));
  }

  /** Stores alpha times a term, plus the rest. */
  private void addScaled(long target, double termRe, double termIm, double restRe, double restIm) {
    Elements.set(
        p,
        target,
        productRe(alphaRe, alphaIm, termRe, termIm) + restRe,
        productIm(alphaRe, alphaIm, termRe, termIm) + restIm);
  }
}
