package dev.culebra.internal.sparse.direct;

/**
 * One front's share of L D U, where L and U have diagonals of ones. Complex numbers are pairs.
 *
 * @param rows the steps of the front's rows, the pivots' first; and so for its columns
 * @param inverses of the pivots
 * @param lower each pivot's column below it, one after another
 * @param upper each pivot's row beyond it; or {@code lower} itself, which then stands for its
 *     adjoint
 */
record Piece(
    int pivots, int[] rows, int[] columns, double[] inverses, double[] lower, double[] upper) {
  /** {@return how many entries some pivots have in one triangle of a front} */
  static long entries(int pivots, int size) {
    return (long) pivots * size - (long) pivots * (pivots + 1) / 2;
  }

  private boolean isComplex() {
    return inverses.length > pivots;
  }

  double inverseSize(int pivot) {
    return isComplex()
        ? Math.abs(inverses[2 * pivot]) + Math.abs(inverses[2 * pivot + 1])
        : Math.abs(inverses[pivot]);
  }

  /** Solves with L, in place. */
  void forward(double[] y) {
    int at = 0;
    for (int pivot = 0; pivot < pivots; pivot++) {
      if (isComplex()) {
        double a = y[2 * rows[pivot]];
        double b = y[2 * rows[pivot] + 1];
        for (int i = pivot + 1; i < rows.length; i++, at += 2) {
          y[2 * rows[i]] -= lower[at] * a - lower[at + 1] * b;
          y[2 * rows[i] + 1] -= lower[at] * b + lower[at + 1] * a;
        }
      } else {
        double a = y[rows[pivot]];
        for (int i = pivot + 1; i < rows.length; i++) {
          y[rows[i]] -= lower[at++] * a;
        }
      }
    }
  }

  /** Solves with D U, for the pivots' unknowns. All later ones are known. */
  void backward(double[] y, double[] x) {
    double sign = upper == lower ? -1 : 1;
    for (int pivot = pivots - 1; pivot >= 0; pivot--) {
      int at = (int) entries(pivot, columns.length);
      if (isComplex()) {
        double re = y[2 * rows[pivot]];
        double im = y[2 * rows[pivot] + 1];
        double a = re * inverses[2 * pivot] - im * inverses[2 * pivot + 1];
        double b = re * inverses[2 * pivot + 1] + im * inverses[2 * pivot];
        for (int i = pivot + 1; i < columns.length; i++, at++) {
          double imaginary = sign * upper[2 * at + 1];
          a -= upper[2 * at] * x[2 * columns[i]] - imaginary * x[2 * columns[i] + 1];
          b -= upper[2 * at] * x[2 * columns[i] + 1] + imaginary * x[2 * columns[i]];
        }
        x[2 * columns[pivot]] = a;
        x[2 * columns[pivot] + 1] = b;
      } else {
        double a = y[rows[pivot]] * inverses[pivot];
        for (int i = pivot + 1; i < columns.length; i++) {
          a -= upper[at++] * x[columns[i]];
        }
        x[columns[pivot]] = a;
      }
    }
  }
}
