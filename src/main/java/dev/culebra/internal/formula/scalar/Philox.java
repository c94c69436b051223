package dev.culebra.internal.formula.scalar;

/** Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011). */
final class Philox {
  private Philox() {}

  /**
   * {@return one half of the 128 bits} Each argument holds two words, the first in its low half.
   */
  static long half(long low, long high, long key, boolean upper) {
    int c0 = (int) low;
    int c1 = (int) (low >>> 32);
    int c2 = (int) high;
    int c3 = (int) (high >>> 32);
    for (int round = 0; round < 10; round++) {
      long first = 0xD2511F53L * Integer.toUnsignedLong(c0);
      long second = 0xCD9E8D57L * Integer.toUnsignedLong(c2);
      c0 = (int) (second >>> 32) ^ c1 ^ ((int) key + round * 0x9E3779B9);
      c1 = (int) second;
      c2 = (int) (first >>> 32) ^ c3 ^ ((int) (key >>> 32) + round * 0xBB67AE85);
      c3 = (int) first;
    }
    return (long) (upper ? c3 : c1) << 32 | Integer.toUnsignedLong(upper ? c2 : c0);
  }
}
