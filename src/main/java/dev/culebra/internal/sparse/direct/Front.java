package dev.culebra.internal.sparse.direct;

import java.util.Arrays;

/**
 * The dense matrix in which a supernode's pivots are eliminated. Its first rows and columns have
 * all their terms, and may be pivots. What is left afterwards is added to its parent's front.
 */
abstract sealed class Front permits LuFront, CholeskyFront {
  /** So many pivots update the other columns together, while theirs are cached. */
  private static final int PANEL = 32;

  private static final double[] NONE = {};

  /** The step of each row and column. */
  final int[] rows;

  final int[] columns;
  final int size;
  final int summed;
  final boolean isComplex;

  /** By columns. The JIT vectorises a loop over separate arrays, so the two parts are apart. */
  final double[][] re;

  final double[][] im;
  int pivots;

  /** For each column, how many pivots have updated it. */
  final int[] updates;

  Front(int[] rows, int[] columns, int summed, boolean isComplex) {
    this.rows = rows;
    this.columns = columns;
    this.summed = summed;
    this.isComplex = isComplex;
    size = rows.length;
    re = new double[size][];
    im = new double[size][];
    updates = new int[size];
    for (int column = 0; column < size; column++) {
      re[column] = new double[size];
      im[column] = isComplex ? new double[size] : NONE;
    }
  }

  /** {@return the first row of a column that is kept up to date} */
  abstract int top(int column);

  /** Brings the next pivot to its place, if this column has one. {@return whether it did} */
  abstract boolean tryPivot(int column);

  /** Updates a column by the pivots from some first one on. */
  abstract void update(int column, int first, Terms terms);

  /** {@return the pivots' rows of U, as {@link Piece} holds them} */
  abstract double[] upper(double[] lower, double[] inverses);

  final void add(int row, int column, double real, double imaginary) {
    re[column][row] += real;
    if (isComplex) {
      im[column][row] += imaginary;
    }
  }

  /** Adds what a child left. The two tables give each step's row and column here. */
  final void add(Front child, int[] rowAt, int[] columnAt) {
    int[] places = new int[child.size];
    for (int row = child.pivots; row < child.size; row++) {
      places[row] = rowAt[child.rows[row]];
    }
    for (int column = child.pivots; column < child.size; column++) {
      int own = columnAt[child.columns[column]];
      int first = Math.max(child.pivots, child.top(column));
      scatter(child.re[column], first, places, re[own]);
      scatter(child.im[column], first, places, im[own]);
    }
  }

  private static void scatter(double[] source, int first, int[] places, double[] target) {
    for (int row = first; row < source.length; row++) {
      target[places[row]] += source[row];
    }
  }

  /** Takes every pivot that it can. The other summed rows and columns are left to its parent. */
  final Piece eliminate(Terms terms) {
    // A column that was passed over may suit once another has been a pivot.
    for (int before = -1; before < pivots && pivots < summed; ) {
      before = pivots;
      for (int column = pivots; column < summed; column++) {
        catchUp(column, terms);
        if (tryPivot(column) && ++pivots % PANEL == 0) {
          catchUpAll(terms);
        }
      }
    }
    catchUpAll(terms);
    Piece piece = piece();
    Arrays.fill(re, 0, pivots, NONE);
    Arrays.fill(im, 0, pivots, NONE);
    return piece;
  }

  private void catchUpAll(Terms terms) {
    for (int column = pivots; column < size; column++) {
      catchUp(column, terms);
    }
  }

  private void catchUp(int column, Terms terms) {
    if (updates[column] < pivots) {
      update(column, updates[column], terms);
      updates[column] = pivots;
    }
  }

  /** Divides the next pivot's column, below it, by that pivot. */
  final void scaleByPivot() {
    double[] real = re[pivots];
    double[] imaginary = im[pivots];
    if (!isComplex) {
      double pivot = real[pivots];
      for (int row = pivots + 1; row < size; row++) {
        real[row] /= pivot;
      }
      return;
    }
    double square = real[pivots] * real[pivots] + imaginary[pivots] * imaginary[pivots];
    double a = real[pivots] / square;
    double b = -imaginary[pivots] / square;
    for (int row = pivots + 1; row < size; row++) {
      double old = real[row];
      real[row] = old * a - imaginary[row] * b;
      imaginary[row] = old * b + imaginary[row] * a;
    }
  }

  private Piece piece() {
    int parts = isComplex ? 2 : 1;
    double[] inverses = new double[parts * pivots];
    double[] lower = new double[Math.toIntExact(parts * Piece.entries(pivots, size))];
    int at = 0;
    for (int pivot = 0; pivot < pivots; pivot++) {
      double a = re[pivot][pivot];
      if (isComplex) {
        double b = im[pivot][pivot];
        inverses[2 * pivot] = a / (a * a + b * b);
        inverses[2 * pivot + 1] = -b / (a * a + b * b);
        for (int row = pivot + 1; row < size; row++) {
          lower[at++] = re[pivot][row];
          lower[at++] = im[pivot][row];
        }
      } else {
        inverses[pivot] = 1 / a;
        System.arraycopy(re[pivot], pivot + 1, lower, at, size - pivot - 1);
        at += size - pivot - 1;
      }
    }
    return new Piece(
        new int[] {pivots, size}, rows, columns, inverses, lower, upper(lower, inverses));
  }
}
