package dev.culebra.internal.sparse.direct;

import dev.culebra.sparse.ZeroPivotException;

/** The lower triangle of a Hermitian front, whose pivots are its diagonal, in order. */
final class CholeskyFront extends Front {
  CholeskyFront(int[] steps, int summed, boolean isComplex) {
    super(steps, steps, summed, isComplex);
  }

  static ZeroPivotException notDefinite(int row) {
    return new ZeroPivotException(
        row,
        ZeroPivotException.Kind.NUMERICAL,
        "a sparse Cholesky factorisation: the matrix is not positive definite");
  }

  @Override
  int top(int column) {
    return column;
  }

  @Override
  boolean tryPivot(int column) {
    if (column != pivots || !(re[column][column] > 0)) {
      return false;
    }
    if (isComplex) {
      im[column][column] = 0;
    }
    scaleByPivot();
    return true;
  }

  @Override
  void update(int column, int first, Terms terms) {
    for (int pivot = first; pivot < pivots; pivot++) {
      double diagonal = re[pivot][pivot];
      terms.add(
          re[pivot],
          im[pivot],
          diagonal * re[pivot][column],
          isComplex ? -diagonal * im[pivot][column] : 0);
    }
    terms.subtractFrom(re[column], im[column], column);
  }

  @Override
  double[] upper(double[] lower, double[] inverses) {
    return lower;
  }
}
