package dev.culebra.internal.krylov;

import static dev.culebra.internal.krylov.Recurrence.EPSILON;
import static dev.culebra.internal.krylov.Recurrence.ONE;
import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;
import static dev.culebra.internal.krylov.Recurrence.ZERO;

import dev.culebra.internal.krylov.Formula.Register;
import dev.culebra.internal.krylov.Statement.Vector;
import java.util.function.Consumer;

/** The three algorithms, each written once for every precision and back end. */
public final class Method {
  public static final Method CG = new Method(Method::cg);
  public static final Method BICGSTAB = new Method(Method::bicgstab);
  public static final Method GMRES = new Method(Method::arnoldi);

  private final Recurrence plain;
  private final Recurrence preconditioned;

  private Method(Consumer<Recurrence> statements) {
    plain = new Recurrence(false, statements);
    preconditioned = new Recurrence(true, statements);
  }

  public Recurrence recurrence(boolean withPreconditioner) {
    return withPreconditioner ? preconditioned : plain;
  }

  private static void cg(Recurrence k) {
    Vector r = RESIDUAL;
    Vector z = k.preconditionedForm(r);
    Vector p = k.vector();
    Vector q = k.vector();
    k.set(SOLUTION);
    k.precondition(r, z);
    k.set(p, ONE.times(z));
    Register rho = k.dot(r, z);

    k.repeat();
    k.multiply(p, q);
    Register curvature = k.dot(p, q);
    // Negative values pass: CG often survives an incomplete factorisation that is indefinite.
    k.breakIf(rho, ZERO, "the preconditioner is not positive definite");
    k.breakIf(curvature, ZERO, "the matrix is not positive definite");
    Register alpha = k.set(k.register(), rho.over(curvature));
    k.set(r, ONE.times(r), alpha.negated().times(q));
    k.precondition(r, z);
    Register nextRho = k.dot(r, z);
    k.finish(k.dot(r, r).root());
    Register beta = k.set(k.register(), nextRho.over(rho));
    k.set(rho, nextRho);
    // Here, and not beside r, because p is being read anyway.
    k.set(SOLUTION, ONE.times(SOLUTION), alpha.times(p));
    k.set(p, beta.times(p), ONE.times(z));
  }

  /** Preconditioned on the right, so that its residual is the system's own. */
  private static void bicgstab(Recurrence k) {
    Vector r = RESIDUAL;
    Vector shadow = k.vector();
    Vector p = k.vector();
    Vector y = k.preconditionedForm(p);
    Vector z = k.preconditionedForm(r);
    Vector v = k.vector();
    Vector t = k.vector();
    Register beta = k.register();
    Register omega = k.register();
    k.set(SOLUTION);
    k.set(p);
    k.set(v);
    k.set(shadow, ONE.times(r));
    Register rho = k.dot(r, r);

    k.repeat();
    k.set(p, beta.times(p), beta.times(omega).negated().times(v), ONE.times(r));
    k.precondition(p, y);
    k.multiply(y, v);
    Register pivot = k.dot(shadow, v);
    k.breakIf(pivot, ZERO, "the search direction's image is orthogonal to the shadow residual");
    Register alpha = k.set(k.register(), rho.over(pivot));
    k.set(r, ONE.times(r), alpha.negated().times(v));
    k.precondition(r, z);
    k.multiply(z, t);
    k.set(omega, k.dot(t, r).over(k.dot(t, t)));
    k.set(SOLUTION, ONE.times(SOLUTION), alpha.times(y), omega.times(z));
    k.set(r, ONE.times(r), omega.negated().times(t));
    Register nextRho = k.dot(shadow, r);
    k.finish(k.dot(r, r).root());
    k.breakIf(omega, ZERO, "the stabilising step is 0");
    k.breakIf(nextRho, ZERO, "the residual is orthogonal to the shadow residual");
    k.set(beta, nextRho.over(rho).times(alpha.over(omega)));
    k.set(rho, nextRho);
  }

  /**
   * GMRES's inner steps, preconditioned on the right. The least-squares problem is solved once,
   * after the last. Meanwhile {@code u} follows the direction of its residual: the product of
   * {@code u} and a new column is the entry that a Givens rotation would meet, which gives the
   * residual's norm with no triangular matrix on the device.
   */
  private static void arnoldi(Recurrence k) {
    Vector w = RESIDUAL;
    Vector v = k.vector();
    Vector z = k.preconditionedForm(v);
    Vector u = k.vector();
    k.set(u);
    Register length = k.set(k.register(), k.dot(w, w).root());
    Register residual = k.set(k.register(), length);
    Register sine = k.register();
    Register turn = k.set(k.register(), ONE);

    k.repeat();
    k.set(v, ONE.over(length).times(w));
    k.append(v);
    k.set(u, sine.times(u), turn.times(v));
    k.precondition(v, z);
    k.multiply(z, w);
    Register diagonal = k.dot(u, w);
    Formula size = k.dot(w, w).root();
    k.orthogonalize(w);
    k.set(length, k.dot(w, w).root());
    k.subdiagonal(length);
    Register pivot = k.set(k.register(), diagonal.length(length));
    k.breakIf(pivot, EPSILON.times(size), "the preconditioned matrix is singular");
    k.set(sine, length.over(pivot));
    k.set(turn, diagonal.conjugate().over(pivot).negated());
    k.finish(k.set(residual, residual.times(sine)));
  }
}
