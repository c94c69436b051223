package dev.culebra.internal.krylov;

import dev.culebra.internal.krylov.Formula.Register;
import dev.culebra.internal.krylov.Statement.Term;
import dev.culebra.internal.krylov.Statement.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A Krylov method as data: statements that run once, then those of one iteration. It improves
 * {@link #SOLUTION} from nothing, for the right-hand side that it finds in {@link #RESIDUAL}. It is
 * written once, as a constant, and then only read.
 */
public final class Recurrence {
  public static final Vector RESIDUAL = new Vector(0);
  public static final Vector SOLUTION = new Vector(1);

  public static final Formula ZERO = new Formula.Constant(0);
  public static final Formula ONE = new Formula.Constant(1);

  /** The distance from 1 to the next number of the vectors' type. */
  public static final Formula EPSILON = new Formula.Epsilon();

  /** A bound that the caller gives at the start, besides its target. */
  public static final Formula THRESHOLD = new Formula.Threshold();

  /** The cause of a stop at a sum that is infinite or NaN. */
  static final int NOT_FINITE = 1;

  /** The cause of a stop at {@link #settleIf}. */
  static final int SETTLED = 2;

  final List<Statement> start = new ArrayList<>();
  final List<Statement> iteration = new ArrayList<>();
  int vectors = 2;
  int registers;
  int bases;
  private final boolean preconditioned;
  private final List<String> causes =
      new ArrayList<>(List.of("a value is infinite or NaN", "settled"));
  private List<Statement> steps = start;

  public Recurrence(boolean preconditioned, Consumer<Recurrence> method) {
    this.preconditioned = preconditioned;
    method.accept(this);
  }

  /** {@return the words for a cause, which counts from 1} */
  String cause(int cause) {
    return causes.get(cause - 1);
  }

  /** Ends the statements that run once. */
  public void repeat() {
    steps = iteration;
  }

  public Vector vector() {
    return new Vector(vectors++);
  }

  public Register register() {
    return new Register(registers++);
  }

  /** Sets a vector to a sum of terms, of which only the first may be its own. */
  public void set(Vector target, Term... terms) {
    steps.add(new Statement.Combine(target, List.of(terms)));
  }

  public Register set(Register target, Formula value) {
    steps.add(new Statement.Assign(target, value));
    return target;
  }

  /** {@return the inner product} */
  public Register dot(Vector conjugated, Vector other) {
    if (steps.getLast() instanceof Statement.Dot last
        && last.conjugated().equals(conjugated)
        && last.other().equals(other)) {
      return last.result();
    }
    Register result = register();
    steps.add(new Statement.Dot(result, conjugated, other));
    return result;
  }

  public void multiply(Vector source, Vector target) {
    steps.add(new Statement.Multiply(source, target));
  }

  public void multiplyAdjoint(Vector source, Vector target) {
    steps.add(new Statement.MultiplyAdjoint(source, target));
  }

  /** {@return a vector for {@link #precondition}: the source itself, with no preconditioner} */
  public Vector preconditionedForm(Vector source) {
    return preconditioned ? vector() : source;
  }

  public void precondition(Vector source, Vector target) {
    if (preconditioned) {
      steps.add(new Statement.Precondition(source, target));
    }
  }

  /**
   * Makes a copy of a vector this iteration's column of a basis. The first basis is orthogonalised
   * against, and the last gives the solution.
   */
  public void append(Vector vector, int basis) {
    bases = Math.max(bases, basis + 1);
    steps.add(new Statement.Append(vector, basis));
  }

  /**
   * Takes the basis out of a vector by classical Gram-Schmidt, twice, which is as stable as the
   * modified form and needs two reductions. The coefficients go into the Hessenberg matrix.
   */
  public void orthogonalize(Vector vector) {
    steps.add(new Statement.Orthogonalize(vector, 0));
    steps.add(new Statement.Orthogonalize(vector, 1));
  }

  /** Completes this iteration's column of the Hessenberg matrix. */
  public void subdiagonal(Formula value) {
    steps.add(new Statement.Subdiagonal(value));
  }

  /** Stops at once if {@code value} is no larger in magnitude than {@code floor}. */
  public void breakIf(Formula value, Formula floor, String cause) {
    causes.add(cause);
    steps.add(new Statement.BreakIf(value, floor, causes.size()));
  }

  /** Stops likewise, and with no fault, at {@link #THRESHOLD}. */
  public void settleIf(Formula value) {
    steps.add(new Statement.BreakIf(value, THRESHOLD, SETTLED));
  }

  /** Counts the iteration. If the norm meets the target, this iteration is the last. */
  public void finish(Formula residualNorm) {
    steps.add(new Statement.Finish(residualNorm));
  }
}
