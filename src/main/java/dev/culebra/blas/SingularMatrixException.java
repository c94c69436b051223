package dev.culebra.blas;

import dev.culebra.CulebraException;

/** A matrix of a batch has a pivot that is exactly 0. */
public final class SingularMatrixException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** The singular matrices. */
  private final long[] indices;

  SingularMatrixException(long[] indices, int pivot) {
    super(
        "matrix "
            + indices[0]
            + " of the batch is singular: its pivot "
            + pivot
            + " is 0"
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
