package dev.culebra.solve;

/**
 * The way in which one attempt went about a solve. It is immutable.
 *
 * @param method {@code cg}, {@code minres}, {@code bicgstab}, {@code gmres}, {@code flexible
 *     gmres}, {@code lsqr} or {@code direct}; {@code none} where {@link Solver#auto} had nothing to
 *     do
 * @param preconditioner {@code none}, or {@code given} for the caller's; else {@code jacobi},
 *     {@code scaling}, {@code amg}, {@code ic0}, {@code ilu0} or {@code boosted ilu0}; and for a
 *     direct solve {@code cholesky}, {@code lu} or {@code shifted lu}
 * @param restart the steps between GMRES's restarts, and 0 for any other method
 */
public record Strategy(String method, String preconditioner, int restart) {
  @Override
  public String toString() {
    return method
        + (restart > 0 ? "(" + restart + ")" : "")
        + (preconditioner.equals("none") ? "" : " with " + preconditioner);
  }
}
