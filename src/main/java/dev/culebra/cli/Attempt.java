package dev.culebra.cli;

import java.util.Locale;

/**
 * One way to solve a system.
 *
 * @param boosted whether ILU(0) replaces tiny and missing pivots
 * @param restart GMRES's steps between restarts
 */
record Attempt(Method method, Precond precond, boolean boosted, int restart) {
  enum Method {
    AUTO,
    CG,
    BICGSTAB,
    GMRES;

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
    IC0;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public String toString() {
    String preconditioner =
        precond == Precond.NONE ? "no preconditioner" : (boosted ? "boosted " : "") + precond;
    return method + (method == Method.GMRES ? "(" + restart + ")" : "") + " with " + preconditioner;
  }
}
