package dev.culebra.cli;

import java.util.Locale;

/**
 * One way to solve a system.
 *
 * @param boosted whether ILU(0) replaces tiny and missing pivots
 * @param restart GMRES's steps between restarts
 * @param iterationLimit a limit besides the user's
 */
record Attempt(Method method, Precond precond, boolean boosted, int restart, int iterationLimit) {
  enum Method {
    AUTO,
    CG,
    BICGSTAB,
    GMRES,
    MINRES,
    LSQR,
    DIRECT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  enum Precond {
    AUTO,
    NONE,
    JACOBI,
    ILU0,
    IC0,
    AMG;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  Attempt withBoost() {
    return new Attempt(method, precond, true, restart, iterationLimit);
  }

  @Override
  public String toString() {
    if (method == Method.DIRECT) {
      return "sparse LU";
    }
    String preconditioner =
        precond == Precond.NONE ? "no preconditioner" : (boosted ? "boosted " : "") + precond;
    return method + (method == Method.GMRES ? "(" + restart + ")" : "") + " with " + preconditioner;
  }
}
