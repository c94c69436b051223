package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function of single elements. Its body for the host is in {@code Arithmetic}, and for a GPU in
 * {@code operations.h}.
 */
public enum Op implements Operation {
  CAST(1, 1),
  REINTERPRET(1, 1),
  SELECT(3, 1),
  ADD(Identity.ZERO),
  SUBTRACT(2, 1),
  MULTIPLY(Identity.ONE),
  DIVIDE(2, 10),
  REMAINDER(2, 30),
  NEGATE(1, 1),
  ABS(1, 1),
  SIGNUM(1, 3),
  MIN(Identity.GREATEST),
  MAX(Identity.LEAST),
  AND(Identity.ALL_BITS),
  OR(Identity.ZERO),
  XOR(Identity.ZERO),
  /** The "and" of two truth values, either of which can discard the other. */
  BOTH(2, 1),
  EITHER(2, 1),
  SHIFT_LEFT(2, 1),
  SHIFT_RIGHT(2, 1),
  SHIFT_RIGHT_UNSIGNED(2, 1),
  BIT_COUNT(1, 2),
  LESS(2, 1),
  LESS_OR_EQUAL(2, 1),
  EQUAL(2, 1),
  SORTS_BEFORE(2, 6),
  SQRT(1, 10),
  CBRT(1, 20),
  EXP(1, 12),
  EXPM1(1, 25),
  LOG(1, 25),
  LOG2(1, 25),
  LOG10(1, 25),
  LOG1P(1, 30),
  SIN(1, 60),
  COS(1, 60),
  TAN(1, 70),
  ASIN(1, 30),
  ACOS(1, 30),
  ATAN(1, 30),
  SINH(1, 30),
  COSH(1, 25),
  TANH(1, 20),
  ASINH(1, 50),
  ACOSH(1, 50),
  ATANH(1, 40),
  FLOOR(1, 1),
  CEIL(1, 1),
  RINT(1, 1),
  ATAN2(2, 50),
  HYPOT(2, 25),
  POW(2, 100),
  COPY_SIGN(2, 1),
  NEXT_AFTER(2, 10),
  FMA(3, 1),
  ERF(1, 30),
  ERFC(1, 50),
  FROM_HALF(1, 1),
  TO_HALF(1, 1),
  FROM_BFLOAT(1, 1),
  TO_BFLOAT(1, 4),
  MULTIPLY_HIGH(2, 6),
  PHILOX_LOW(3, 19),
  PHILOX_HIGH(3, 19),
  /** The logarithm of a positive, normal number. */
  LOG_OF_NORMAL(1, 19),
  /** The sine of at most a right angle either way. */
  SIN_OF_ACUTE(1, 10),
  /**
   * Writes a {@code QueuedError}'s two words to a record, unless the first is 0, and says if it is.
   */
  REPORT(3, 2);

  public final int arity;

  /** Roughly how many instructions a GPU takes for it. */
  public final int cost;

  private final @Nullable Identity identity;

  private enum Identity {
    ZERO,
    ONE,
    ALL_BITS,
    LEAST,
    GREATEST
  }

  Op(int arity, int cost) {
    this.arity = arity;
    this.cost = cost;
    this.identity = null;
  }

  /** An associative and commutative one, which can be a reduction's. */
  Op(Identity identity) {
    this.arity = 2;
    this.cost = 1;
    this.identity = identity;
  }

  public boolean isAssociative() {
    return identity != null;
  }

  /** {@return the bits of the element that an associative one leaves any other unchanged with} */
  public long identity(ElementKind kind) {
    return switch (Objects.requireNonNull(identity, name())) {
      case ZERO -> 0;
      case ONE -> Elements.of(kind, 1);
      case ALL_BITS -> Elements.wrap(kind, -1);
      case LEAST -> Elements.least(kind);
      case GREATEST -> Elements.greatest(kind);
    };
  }

  public String cppName() {
    return "op_" + name().toLowerCase(Locale.ROOT);
  }
}
