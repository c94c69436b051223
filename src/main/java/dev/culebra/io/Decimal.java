package dev.culebra.io;

import java.math.BigInteger;

/**
 * Rounds significand × 10^exponent to the nearest double with one multiplication, after Eisel and
 * Lemire. It declines the few inputs for which 64 bits of the product do not decide the rounding.
 */
final class Decimal {
  /** The most digits that always fit an unsigned long. */
  static final int MAX_DIGITS = 19;

  private static final int MIN_EXPONENT = -326;
  private static final int MAX_EXPONENT = 308;

  /** The leading 64 bits of each power of ten, rounded down, and the power of two they stand at. */
  private static final long[] LEADING_BITS = new long[MAX_EXPONENT - MIN_EXPONENT + 1];

  private static final int[] SCALES = new int[LEADING_BITS.length];

  static {
    BigInteger power = BigInteger.ONE;
    for (int exponent = 0; exponent <= -MIN_EXPONENT; exponent++) {
      int bits = power.bitLength();
      if (exponent <= MAX_EXPONENT) {
        LEADING_BITS[exponent - MIN_EXPONENT] = power.shiftLeft(64 - bits).longValue();
        SCALES[exponent - MIN_EXPONENT] = bits - 64;
      }
      if (exponent > 0) {
        LEADING_BITS[-exponent - MIN_EXPONENT] =
            BigInteger.ONE.shiftLeft(bits + 63).divide(power).longValue();
        SCALES[-exponent - MIN_EXPONENT] = -bits - 63;
      }
      power = power.multiply(BigInteger.TEN);
    }
  }

  private Decimal() {}

  /**
   * Returns the nearest double, or NaN if it is undecided, subnormal or infinite.
   *
   * @param significand unsigned
   * @param truncated whether the significand has {@link #MAX_DIGITS} digits and more were dropped
   */
  static double toDouble(long significand, int exponent, boolean truncated) {
    if (significand == 0) {
      return 0;
    }
    if (exponent < MIN_EXPONENT || exponent > MAX_EXPONENT) {
      return Double.NaN;
    }
    int shift = Long.numberOfLeadingZeros(significand);
    long product =
        Math.unsignedMultiplyHigh(significand << shift, LEADING_BITS[exponent - MIN_EXPONENT]);
    int spareBits = 10 + (int) (product >>> 63);
    long pastHalf = (product & ((1L << spareBits) - 1)) - (1L << (spareBits - 1));

    // The product is short by under 2 units; dropped digits add at most 2^64 / 10^18 more.
    int error = truncated ? 21 : 2;
    int biased = SCALES[exponent - MIN_EXPONENT] + 64 - shift + spareBits + 52 + 1023;
    if (Long.compareUnsigned(-pastHalf, error) < 0 || biased < 1 || biased > 2045) {
      return Double.NaN;
    }
    long mantissa = (product >>> spareBits) + (-pastHalf >>> 63);
    // The mantissa's leading bit, and a carry out of it, add to the exponent.
    return Double.longBitsToDouble(((biased - 1L) << 52) + mantissa);
  }
}
