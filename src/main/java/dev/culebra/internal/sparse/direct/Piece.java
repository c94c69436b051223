package dev.culebra.internal.sparse.direct;

import java.util.List;

/**
 * The share of L D U that some fronts in a row have, where L and U have diagonals of ones. Complex
 * numbers are pairs.
 *
 * @param fronts for each front, how many pivots it has and then how many rows
 * @param rows the steps of each front's rows, its pivots' first; and so for its columns
 * @param inverses of the pivots
 * @param lower each pivot's column below it, one after another
 * @param upper each pivot's row beyond it; or {@code lower} itself, which then stands for its
 *     adjoint
 */
record Piece(
    int[] fronts, int[] rows, int[] columns, double[] inverses, double[] lower, double[] upper) {
  /** {@return how many entries some pivots have in one triangle of a front} */
  static long entries(int pivots, int size) {
    return (long) pivots * size - (long) pivots * (pivots + 1) / 2;
  }

  /**
   * Joins single fronts. Most are tiny, and arrays of their own would cost a solve a cache miss
   * each.
   */
  static Piece join(List<Piece> pieces) {
    Piece first = pieces.getFirst();
    if (pieces.size() == 1) {
      return first;
    }
    int steps = 0;
    int pivots = 0;
    int entries = 0;
    for (Piece piece : pieces) {
      steps += piece.rows.length;
      pivots += piece.inverses.length;
      entries += piece.lower.length;
    }
    int[] rows = new int[steps];
    double[] lower = new double[entries];
    Piece all =
        new Piece(
            new int[2 * pieces.size()],
            rows,
            first.columns == first.rows ? rows : new int[steps],
            new double[pivots],
            lower,
            first.upper == first.lower ? lower : new double[entries]);
    for (int i = pieces.size() - 1; i >= 0; i--) {
      Piece piece = pieces.get(i);
      steps -= piece.rows.length;
      pivots -= piece.inverses.length;
      entries -= piece.lower.length;
      System.arraycopy(piece.fronts, 0, all.fronts, 2 * i, 2);
      System.arraycopy(piece.rows, 0, all.rows, steps, piece.rows.length);
      System.arraycopy(piece.columns, 0, all.columns, steps, piece.rows.length);
      System.arraycopy(piece.inverses, 0, all.inverses, pivots, piece.inverses.length);
      System.arraycopy(piece.lower, 0, all.lower, entries, piece.lower.length);
      System.arraycopy(piece.upper, 0, all.upper, entries, piece.lower.length);
    }
    return all;
  }

  /** {@return the step of one of its pivots' rows} */
  int stepOf(int number) {
    int pivot = number;
    int first = 0;
    for (int front = 0; pivot >= fronts[front]; front += 2) {
      pivot -= fronts[front];
      first += fronts[front + 1];
    }
    return rows[first + pivot];
  }

  /** Solves with L, in place. */
  void forward(double[] y, boolean isComplex) {
    int at = 0;
    int end = 0;
    for (int front = 0; front < fronts.length; front += 2) {
      int first = end;
      end += fronts[front + 1];
      for (int pivot = first; pivot < first + fronts[front]; pivot++) {
        if (isComplex) {
          double a = y[2 * rows[pivot]];
          double b = y[2 * rows[pivot] + 1];
          for (int i = pivot + 1; i < end; i++, at += 2) {
            y[2 * rows[i]] -= lower[at] * a - lower[at + 1] * b;
            y[2 * rows[i] + 1] -= lower[at] * b + lower[at + 1] * a;
          }
        } else {
          double a = y[rows[pivot]];
          for (int i = pivot + 1; i < end; i++) {
            y[rows[i]] -= lower[at++] * a;
          }
        }
      }
    }
  }

  /** Solves with D U, for the pivots' unknowns. All later ones are known. */
  void backward(double[] y, double[] x, boolean isComplex) {
    double sign = upper == lower ? -1 : 1;
    int parts = isComplex ? 2 : 1;
    int inverse = inverses.length;
    int start = upper.length;
    int first = rows.length;
    for (int front = fronts.length - 2; front >= 0; front -= 2) {
      int end = first;
      first -= fronts[front + 1];
      for (int pivot = first + fronts[front] - 1; pivot >= first; pivot--) {
        inverse -= parts;
        start -= parts * (end - pivot - 1);
        int at = start;
        if (isComplex) {
          double re = y[2 * rows[pivot]];
          double im = y[2 * rows[pivot] + 1];
          double a = re * inverses[inverse] - im * inverses[inverse + 1];
          double b = re * inverses[inverse + 1] + im * inverses[inverse];
          for (int i = pivot + 1; i < end; i++, at += 2) {
            double imaginary = sign * upper[at + 1];
            a -= upper[at] * x[2 * columns[i]] - imaginary * x[2 * columns[i] + 1];
            b -= upper[at] * x[2 * columns[i] + 1] + imaginary * x[2 * columns[i]];
          }
          x[2 * columns[pivot]] = a;
          x[2 * columns[pivot] + 1] = b;
        } else {
          double a = y[rows[pivot]] * inverses[inverse];
          for (int i = pivot + 1; i < end; i++) {
            a -= upper[at++] * x[columns[i]];
          }
          x[columns[pivot]] = a;
        }
      }
    }
  }
}
