package dev.culebra.blas;

import dev.culebra.CulebraException;

/** A matrix of a batch has a pivot that is 0, too small to invert, or not finite. */
public final class SingularMatrixException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** The singular matrices. */
  private final long[] indices;

  SingularMatrixException(long[] indices, int pivot, double size) {
    super(
        "matrix "
            + indices[0]
            + " of the batch is singular: its pivot "
            + pivot
            + (size == 0 ? " is 0" : " has the size " + size + ", and cannot be inverted")
            + (indices.length > 1 ? " (" + indices.length + " are singular in all)" : ""));
    this.indices = indices;
  }

  /** {@return the index in the batch, from 0, of the first singular matrix} */
  public long index() {
    return indices[0];
  }

  /** {@return the index of every singular matrix, in ascending order} */
  public long[] indices() {
    return indices.clone();
  }
}
