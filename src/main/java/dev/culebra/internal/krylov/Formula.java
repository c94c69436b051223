package dev.culebra.internal.krylov;

/** A formula over a recurrence's scalars, which are doubles in every precision. */
public sealed interface Formula {
  /** A variable. It starts as 0. */
  record Register(int index) implements Formula {}

  record Constant(int value) implements Formula {}

  record Epsilon() implements Formula {}

  record Threshold() implements Formula {}

  record Unary(Function function, Formula argument) implements Formula {}

  record Binary(Operator operator, Formula left, Formula right) implements Formula {}

  /** Named as in {@code krylov.cuh}. */
  enum Function {
    NEGATED,
    CONJUGATE,
    REAL_ONLY,
    ROOT
  }

  /** Named as in {@code krylov.cuh}. */
  enum Operator {
    PLUS,
    TIMES,
    OVER,
    LENGTH
  }

  default Formula negated() {
    return new Unary(Function.NEGATED, this);
  }

  default Formula conjugate() {
    return new Unary(Function.CONJUGATE, this);
  }

  default Formula real() {
    return new Unary(Function.REAL_ONLY, this);
  }

  /** {@return the square root of the real part} */
  default Formula root() {
    return new Unary(Function.ROOT, this);
  }

  default Formula plus(Formula other) {
    return new Binary(Operator.PLUS, this, other);
  }

  default Formula times(Formula other) {
    return new Binary(Operator.TIMES, this, other);
  }

  default Statement.Term times(Statement.Vector vector) {
    return new Statement.Term(this, vector);
  }

  /** {@return the quotient, or 0 for a divisor of 0, so that an exact solution stays finite} */
  default Formula over(Formula other) {
    return new Binary(Operator.OVER, this, other);
  }

  /** {@return the 2-norm of the pair} */
  default Formula length(Formula other) {
    return new Binary(Operator.LENGTH, this, other);
  }
}
