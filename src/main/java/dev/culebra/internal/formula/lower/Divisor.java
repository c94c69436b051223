package dev.culebra.internal.formula.lower;

import java.math.BigInteger;

/**
 * Divides by a multiplication, after Granlund and Montgomery: a quotient is the high half of a
 * number times the reciprocal, plus the number, shifted right.
 */
public record Divisor(long reciprocal, int shift) {
  /** {@return it for numbers of so many bits, of which the highest is 0} */
  public static Divisor of(long divisor, int bits) {
    int shift = Long.SIZE - Long.numberOfLeadingZeros(divisor - 1);
    BigInteger whole = BigInteger.valueOf(divisor);
    BigInteger excess = BigInteger.ONE.shiftLeft(shift).subtract(whole);
    return new Divisor(excess.shiftLeft(bits).divide(whole).longValue() + 1, shift);
  }
}
