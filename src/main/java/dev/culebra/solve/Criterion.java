package dev.culebra.solve;

/**
 * What a {@link Solver}'s tolerance bounds: ‖W (b − Ax)‖₂ / ‖W b‖₂, for one of these W. Under each,
 * a solve also goes on until no equation is far off by the size of its own terms. Any thread may
 * use it.
 */
public enum Criterion {
  /** W is the identity. It is the default. */
  RESIDUAL,
  /** W is the preconditioner. The better that is, the nearer this comes to the error of x. */
  PRECONDITIONED,
  /**
   * W divides each row by its entry of largest magnitude, so that no equation outweighs the others.
   * It needs a {@link dev.culebra.sparse.SparseMatrix}.
   */
  SCALED
}
