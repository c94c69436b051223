package dev.culebra.linalg;

import dev.culebra.CulebraException;

/** A matrix's values, not its shape, stopped a factorisation. The stream stays usable. */
public final class FactorisationException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** What was wrong. */
  public enum Reason {
    /** The matrix is singular to working precision, and its least pivot is at the index. */
    SINGULAR,
    /** The Cholesky pivot at the index is not a positive, finite number. */
    NOT_POSITIVE_DEFINITE,
    /** The row at the index holds an infinity or NaN. */
    NOT_FINITE,
    /** An iteration stopped short. The index is LAPACK's info, less 1. */
    NOT_CONVERGED
  }

  /** What was wrong. */
  private final Reason reason;

  /** The matrix's position in its batch. */
  private final long item;

  /** Where in the matrix. */
  private final long index;

  /** The message, without its subject. */
  private final String predicate;

  /** The item is -1 outside a batch. */
  FactorisationException(Reason reason, long item, long index, String predicate) {
    super((item < 0 ? "the matrix " : "matrix " + item + " of the batch ") + predicate);
    this.reason = reason;
    this.item = Math.max(0, item);
    this.index = index;
    this.predicate = predicate;
  }

  /** {@return the same failure, of a matrix of a batch; or for -1, of one alone} */
  FactorisationException inBatch(long position) {
    return new FactorisationException(reason, position, index, predicate);
  }

  static FactorisationException notFinite(long row, long col) {
    return new FactorisationException(
        Reason.NOT_FINITE, -1, row, "has an infinity or NaN at (%d, %d)".formatted(row, col));
  }

  static FactorisationException growth(long order) {
    return new FactorisationException(
        Reason.SINGULAR,
        -1,
        order - 1,
        "loses over half its digits to elements that grow during elimination; qr has no growth");
  }

  static FactorisationException singular(long pivot, boolean zero) {
    String cause =
        zero
            ? "is singular: its pivot " + pivot + " is 0"
            : "is singular to working precision: its least pivot is number " + pivot;
    return new FactorisationException(
        Reason.SINGULAR, -1, pivot, cause + "; leastSquares takes any rank");
  }

  /** {@return what was wrong} */
  public Reason reason() {
    return reason;
  }

  /**
   * {@return the position of the first matrix that failed, counted row by row over the batch; 0 for
   * a single one}
   */
  public long item() {
    return item;
  }

  /** {@return the pivot or row, from 0, that the {@link Reason} speaks of} */
  public long index() {
    return index;
  }
}
