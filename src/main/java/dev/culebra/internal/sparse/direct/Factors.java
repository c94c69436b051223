package dev.culebra.internal.sparse.direct;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The factors of a scaled matrix, and that matrix, against which each solution is checked. */
final class Factors {
  /** Rounding leaves a singular matrix a pivot that is far smaller than one in this. */
  static final double SUSPECT_INVERSE = 1e6;

  /** A scaled matrix whose inverse is so large is singular, as far as doubles can tell. */
  static final double MOST_INVERSE = 2e14;

  /** Of the backward error: what is not worth a further step, and what is no solution. */
  static final double ROUNDING = 5e-13;

  static final double MOST_ERROR = 1e-12;
  private static final int MOST_STEPS = 8;

  private final Rows a;
  private final Matching matching;
  private final Supernodes plan;
  private final Piece[] pieces;

  Factors(Rows scaled, Matching matching, Supernodes plan, Piece[] pieces) {
    this.a = scaled;
    this.matching = matching;
    this.plan = plan;
    this.pieces = pieces;
    requireRegular();
  }

  /** {@return how many numbers they hold} */
  long entries() {
    return a.order()
        + Arrays.stream(pieces)
                .mapToLong(
                    piece -> (piece.upper() == piece.lower() ? 1L : 2L) * piece.lower().length)
                .sum()
            / a.parts();
  }

  /** Two steps of inverse iteration show whether a small pivot is one that should be zero. */
  private void requireRegular() {
    double greatest = 0;
    int step = 0;
    for (Piece piece : pieces) {
      double[] inverses = piece.inverses();
      for (int at = 0; at < inverses.length; at += a.parts()) {
        double size = Math.abs(inverses[at]) + (a.parts() == 2 ? Math.abs(inverses[at + 1]) : 0);
        if (size > greatest) {
          greatest = size;
          step = piece.stepOf(at / a.parts());
        }
      }
    }
    if (greatest > SUSPECT_INVERSE) {
      double[] start =
          new SplittableRandom(1).doubles((long) a.parts() * a.order(), -1, 1).toArray();
      double[] once = substitute(start);
      if (!(Math.max(norm(once), norm(substitute(once)) / norm(once)) < MOST_INVERSE)) {
        throw Elimination.singular(plan.rows[step]);
      }
    }
  }

  private static double norm(double[] vector) {
    double most = 0;
    for (double part : vector) {
      most = Math.max(most, Math.abs(part));
    }
    return most;
  }

  /** Replaces a finite right-hand side, which starts somewhere in an array, by its solution. */
  void solve(double[] sides, int first) {
    int parts = a.parts();
    double[] b = new double[parts * a.order()];
    // The scales may be far from 1 all together, and so may b.
    int shift = Integer.MIN_VALUE;
    for (int i = 0; i < b.length; i++) {
      if (sides[first + i] != 0) {
        shift =
            Math.max(
                shift, Math.getExponent(sides[first + i]) + matching.rowPowers()[i >> (parts - 1)]);
      }
    }
    if (shift == Integer.MIN_VALUE) {
      return;
    }
    for (int i = 0; i < b.length; i++) {
      b[i] = Math.scalb(sides[first + i], matching.rowPowers()[i >> (parts - 1)] - shift);
    }
    double[] x = refined(b);
    for (int i = 0; i < b.length; i++) {
      sides[first + i] = Math.scalb(x[i], matching.columnPowers()[i >> (parts - 1)] + shift);
    }
  }

  /** Steps go on while each halves the worst equation's error, as a share of its terms. */
  static boolean refinesAgain(int step, double error, double before) {
    return error > ROUNDING && error < before / 2 && step < MOST_STEPS;
  }

  private double[] refined(double[] b) {
    double[] x = substitute(b);
    double before = Double.POSITIVE_INFINITY;
    for (int step = 0; ; step++) {
      double[] r = b.clone();
      double[] terms = new double[a.order()];
      a.subtractProduct(x, r, terms);
      double scale = norm(terms) + norm(b);
      double error = 0;
      for (int i = 0; i < r.length; i++) {
        double own = terms[i >> (a.parts() - 1)] + Math.abs(b[i]);
        error = Math.max(error, Math.abs(r[i]) / (own + Double.MIN_NORMAL / ROUNDING));
      }
      if (refinesAgain(step, error, before)) {
        double[] correction = substitute(r);
        Arrays.setAll(x, i -> x[i] + correction[i]);
        before = error;
      } else if (norm(r) <= MOST_ERROR * scale) {
        return x;
      } else {
        throw new ArithmeticException(
            "the solution has a backward error of "
                + (float) (norm(r) / scale)
                + ": the matrix is nearly singular");
      }
    }
  }

  private double[] substitute(double[] b) {
    int parts = a.parts();
    double[] y = new double[b.length];
    for (int i = 0; i < b.length; i++) {
      y[i] = b[parts * plan.rows[i >> (parts - 1)] + (i & (parts - 1))];
    }
    for (Piece piece : pieces) {
      piece.forward(y, parts == 2);
    }
    double[] x = new double[b.length];
    for (int node = pieces.length - 1; node >= 0; node--) {
      pieces[node].backward(y, x, parts == 2);
    }
    for (int i = 0; i < b.length; i++) {
      y[parts * plan.columns[i >> (parts - 1)] + (i & (parts - 1))] = x[i];
    }
    return y;
  }
}
