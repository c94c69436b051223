package dev.culebra.internal.sparse.direct;

/** A front with partial pivoting among its summed rows. */
final class LuFront extends Front {
  /** A pivot is at least this share of its column's largest entry, which bounds the growth. */
  private static final double THRESHOLD = 0.01;

  /** Scaled entries are about 1, so this is zero; and its square would not be a number. */
  private static final double NEGLIGIBLE = 1e-100;

  LuFront(int[] rows, int[] columns, int summed, boolean isComplex) {
    super(rows, columns, summed, isComplex);
  }

  @Override
  int top(int column) {
    return 0;
  }

  private double sizeAt(int row, int column) {
    return Math.abs(re[column][row]) + (isComplex ? Math.abs(im[column][row]) : 0);
  }

  @Override
  boolean tryPivot(int column) {
    int best = pivots;
    double largest = 0;
    double ofBest = 0;
    for (int row = pivots; row < size; row++) {
      double own = sizeAt(row, column);
      largest = own > largest ? own : largest;
      if (row < summed && own > ofBest) {
        best = row;
        ofBest = own;
      }
    }
    if (ofBest < NEGLIGIBLE || ofBest < THRESHOLD * largest) {
      return false;
    }
    swapColumns(column);
    swapRows(best);
    scaleByPivot();
    return true;
  }

  private void swapColumns(int column) {
    swap(columns, column);
    swap(updates, column);
    swap(re, column);
    swap(im, column);
  }

  private void swapRows(int row) {
    swap(rows, row);
    for (int column = 0; row != pivots && column < size; column++) {
      swap(re[column], row);
      if (isComplex) {
        swap(im[column], row);
      }
    }
  }

  private void swap(int[] items, int other) {
    int held = items[pivots];
    items[pivots] = items[other];
    items[other] = held;
  }

  private void swap(double[] items, int other) {
    double held = items[pivots];
    items[pivots] = items[other];
    items[other] = held;
  }

  private void swap(double[][] items, int other) {
    double[] held = items[pivots];
    items[pivots] = items[other];
    items[other] = held;
  }

  @Override
  void update(int column, int first, Terms terms) {
    double[] real = re[column];
    double[] imaginary = im[column];
    // The pivots' own rows depend on each other, and give the factors for the rest.
    for (int pivot = first; pivot < pivots; pivot++) {
      double a = real[pivot];
      double b = isComplex ? imaginary[pivot] : 0;
      for (int row = pivot + 1; row < pivots; row++) {
        real[row] -= a * re[pivot][row];
        if (isComplex) {
          real[row] += b * im[pivot][row];
          imaginary[row] -= a * im[pivot][row] + b * re[pivot][row];
        }
      }
      terms.add(re[pivot], im[pivot], a, b);
    }
    terms.subtractFrom(real, imaginary, pivots);
  }

  @Override
  double[] upper(double[] lower, double[] inverses) {
    double[] upper = new double[lower.length];
    int at = 0;
    for (int pivot = 0; pivot < pivots; pivot++) {
      for (int column = pivot + 1; column < size; column++) {
        double a = re[column][pivot];
        if (isComplex) {
          double b = im[column][pivot];
          upper[at++] = a * inverses[2 * pivot] - b * inverses[2 * pivot + 1];
          upper[at++] = a * inverses[2 * pivot + 1] + b * inverses[2 * pivot];
        } else {
          upper[at++] = a * inverses[pivot];
        }
      }
    }
    return upper;
  }
}
