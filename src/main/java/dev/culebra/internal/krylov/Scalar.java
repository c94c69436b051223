package dev.culebra.internal.krylov;

/** A formula over a recurrence's scalars, which are doubles in every precision. */
public sealed interface Scalar {
  Scalar ZERO = new Constant(0);
  Scalar ONE = new Constant(1);

  /** The distance from 1 to the next number of the vectors' type. */
  Scalar EPSILON = new Epsilon();

  /** A variable. It starts as 0. */
  record Register(int index) implements Scalar {}

  record Constant(int value) implements Scalar {}

  record Epsilon() implements Scalar {}

  record Unary(Function function, Scalar argument) implements Scalar {}

  record Binary(Operator operator, Scalar left, Scalar right) implements Scalar {}

  /** Named as in {@code krylov.cuh}. */
  enum Function {
    NEGATED,
    CONJUGATE,
    ROOT
  }

  /** Named as in {@code krylov.cuh}. */
  enum Operator {
    TIMES,
    OVER,
    LENGTH
  }

  default Scalar negated() {
    return new Unary(Function.NEGATED, this);
  }

  default Scalar conjugate() {
    return new Unary(Function.CONJUGATE, this);
  }

  /** {@return the square root of the real part} */
  default Scalar root() {
    return new Unary(Function.ROOT, this);
  }

  default Scalar times(Scalar other) {
    return new Binary(Operator.TIMES, this, other);
  }

  default Step.Term times(Step.Vector vector) {
    return new Step.Term(this, vector);
  }

  /** {@return the quotient, or 0 for a divisor of 0, so that an exact solution stays finite} */
  default Scalar over(Scalar other) {
    return new Binary(Operator.OVER, this, other);
  }

  /** {@return the 2-norm of the pair} */
  default Scalar length(Scalar other) {
    return new Binary(Operator.LENGTH, this, other);
  }
}
