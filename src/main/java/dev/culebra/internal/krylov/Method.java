package dev.culebra.internal.krylov;

import static dev.culebra.internal.krylov.Recurrence.EPSILON;
import static dev.culebra.internal.krylov.Recurrence.ONE;
import static dev.culebra.internal.krylov.Recurrence.RESIDUAL;
import static dev.culebra.internal.krylov.Recurrence.SOLUTION;
import static dev.culebra.internal.krylov.Recurrence.ZERO;

import dev.culebra.internal.krylov.Formula.Register;
import dev.culebra.internal.krylov.Statement.Vector;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The algorithms, each written once for every precision and back end. */
public final class Method {
  public static final Method CG = new Method("cg", Method::cg);
  public static final Method BICGSTAB = new Method("bicgstab", Method::bicgstab);
  public static final Method GMRES = new Method("gmres", k -> arnoldi(k, false));
  public static final Method FLEXIBLE_GMRES = new Method("flexible gmres", k -> arnoldi(k, true));
  public static final Method MINRES = new Method("minres", Method::minres);
  public static final Method LSQR = new Method("lsqr", Method::lsqr);

  private final String name;
  private final Recurrence plain;
  private final Recurrence preconditioned;

  private Method(String name, Consumer<Recurrence> statements) {
    this.name = name;
    plain = new Recurrence(false, statements);
    preconditioned = new Recurrence(true, statements);
  }

  public Recurrence recurrence(boolean withPreconditioner) {
    return withPreconditioner ? preconditioned : plain;
  }

  @Override
  public String toString() {
    return name;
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
  private static void arnoldi(Recurrence k, boolean flexible) {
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
    k.append(v, 0);
    k.set(u, sine.times(u), turn.times(v));
    k.precondition(v, z);
    if (flexible && !z.equals(v)) {
      k.append(z, 1);
    }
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

  /**
   * Paige and Saunders's method. It minimises a norm that the preconditioner defines, so it also
   * updates the plain residual.
   */
  private static void minres(Recurrence k) {
    Vector r = RESIDUAL;
    Vector older = k.vector();
    Vector newer = k.vector();
    Vector y = k.preconditionedForm(newer);
    Vector v = k.vector();
    Vector q = k.vector();
    Vector olderDirection = k.vector();
    Vector direction = k.vector();
    Register ratio = k.register();
    Register sine = k.register();
    Register carried = k.register();
    Register farAbove = k.register();
    Stream.of(SOLUTION, older, olderDirection, direction).forEach(vector -> k.set(vector));
    k.set(newer, ONE.times(r));
    Register beta = k.set(k.register(), preconditionedLength(k, newer, y));
    Register remaining = k.set(k.register(), beta);
    Register cosine = k.set(k.register(), ONE.negated());

    k.repeat();
    k.set(v, ONE.over(beta).times(y));
    k.multiply(v, q);
    Register alpha =
        k.set(k.register(), k.dot(v, q).plus(ratio.negated().times(k.dot(v, older))).real());
    k.set(q, ONE.times(q), ratio.negated().times(older), alpha.over(beta).negated().times(newer));
    k.set(older, ONE.times(newer));
    k.set(newer, ONE.times(q));
    Formula nextBeta = preconditionedLength(k, newer, y);
    k.set(ratio, nextBeta.over(beta));
    k.set(beta, nextBeta);
    Register far = k.set(k.register(), farAbove);
    Register near = k.set(k.register(), cosine.times(carried).plus(sine.times(alpha)));
    Register diagonal =
        k.set(k.register(), sine.times(carried).plus(cosine.negated().times(alpha)));
    k.set(farAbove, sine.times(beta));
    k.set(carried, cosine.negated().times(beta));
    Register pivot = k.set(k.register(), diagonal.length(beta));
    k.breakIf(pivot, EPSILON.times(far.length(near)), "the preconditioned matrix is singular");
    k.set(cosine, diagonal.over(pivot));
    k.set(sine, beta.over(pivot));
    Register step = k.set(k.register(), cosine.times(remaining));
    k.set(remaining, sine.times(remaining));
    k.set(
        q,
        ONE.over(pivot).times(v),
        far.over(pivot).negated().times(olderDirection),
        near.over(pivot).negated().times(direction));
    k.set(olderDirection, ONE.times(direction));
    k.set(direction, ONE.times(q));
    k.set(SOLUTION, ONE.times(SOLUTION), step.times(direction));
    k.set(r, sine.times(sine).times(r), remaining.times(cosine).over(beta).negated().times(newer));
    k.finish(k.dot(r, r).root());
  }

  /** {@return the length of a vector in the norm of the preconditioner, which it applies} */
  private static Formula preconditionedLength(Recurrence k, Vector source, Vector target) {
    k.precondition(source, target);
    Formula square = k.dot(source, target).real();
    k.breakIf(
        ONE.plus(square.over(square.length(ZERO))),
        ZERO,
        "the preconditioner is not positive definite");
    return square.root();
  }

  /**
   * Paige and Saunders's other method. Its preconditioner stands for AᴴA, and it settles once ‖Aᴴr‖
   * / ‖r‖ meets the threshold.
   */
  private static void lsqr(Recurrence k) {
    Vector u = RESIDUAL;
    Vector image = k.vector();
    Vector p = k.vector();
    Vector z = k.preconditionedForm(p);
    Vector v = k.vector();
    Vector w = k.vector();
    k.set(SOLUTION);
    Register beta = k.set(k.register(), k.dot(u, u).root());
    Register remaining = k.set(k.register(), beta);
    k.set(u, ONE.over(beta).times(u));
    k.multiplyAdjoint(u, p);
    Formula firstGradient = k.dot(p, p).root();
    Register alpha = k.set(k.register(), preconditionedLength(k, p, z));
    Register slope = k.set(k.register(), firstGradient);
    Register carried = k.set(k.register(), alpha);
    k.set(v, ONE.over(alpha).times(z));
    k.set(w, ONE.times(v));

    k.repeat();
    k.multiply(v, image);
    k.set(u, alpha.negated().times(u), ONE.times(image));
    Formula length = k.dot(u, u).root();
    k.settleIf(slope);
    k.set(beta, length);
    k.set(u, ONE.over(beta).times(u));
    k.multiplyAdjoint(u, v);
    k.set(p, beta.over(alpha).negated().times(p), ONE.times(v));
    Formula gradient = k.dot(p, p).root();
    k.set(alpha, preconditionedLength(k, p, z));
    Register pivot = k.set(k.register(), carried.length(beta));
    Register cosine = k.set(k.register(), carried.over(pivot));
    k.set(slope, cosine.times(gradient));
    Register sine = k.set(k.register(), beta.over(pivot));
    Register step = k.set(k.register(), cosine.times(remaining).over(pivot));
    k.set(carried, cosine.negated().times(alpha));
    k.set(SOLUTION, ONE.times(SOLUTION), step.times(w));
    k.set(v, ONE.over(alpha).times(z));
    k.set(w, sine.times(alpha).over(pivot).negated().times(w), ONE.times(v));
    k.finish(k.set(remaining, sine.times(remaining)));
  }
}
