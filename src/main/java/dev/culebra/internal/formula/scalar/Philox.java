package dev.culebra.internal.formula.scalar;

/** Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011). */
final class Philox {
  private static final int ROUNDS = 10;
  private static final long FIRST_FACTOR = 0xD2511F53L;
  private static final long SECOND_FACTOR = 0xCD9E8D57L;
  private static final int FIRST_BUMP = 0x9E3779B9;
  private static final int SECOND_BUMP = 0xBB67AE85;
  private static final long WORD = 0xffffffffL;

  private Philox() {}

  /**
   * {@return one half of the 128 bits} Each argument holds two words, the first in its low half.
   */
  static long half(long low, long high, long key, boolean upper) {
    int c0 = (int) low;
    int c1 = (int) (low >>> 32);
    int c2 = (int) high;
    int c3 = (int) (high >>> 32);
    for (int round = 0; round < ROUNDS; round++) {
      long first = FIRST_FACTOR * Integer.toUnsignedLong(c0);
      long second = SECOND_FACTOR * Integer.toUnsignedLong(c2);
      c0 = (int) (second >>> 32) ^ c1 ^ ((int) key + round * FIRST_BUMP);
      c1 = (int) second;
      c2 = (int) (first >>> 32) ^ c3 ^ ((int) (key >>> 32) + round * SECOND_BUMP);
      c3 = (int) first;
    }
    return (long) (upper ? c3 : c1) << 32 | Integer.toUnsignedLong(upper ? c2 : c0);
  }

  /** The same for tiles. Each of the four {@code words} tiles holds one in its low halves. */
  static void halves(
      long[] low,
      long[] high,
      long[] key,
      boolean upper,
      long[][] words,
      long[] result,
      int count) {
    split(low, words[0], words[1], count);
    split(high, words[2], words[3], count);
    // Each round leaves each word in the next tile.
    for (int r = 0; r < ROUNDS; r++) {
      mix(
          words[(r + 2) % 4],
          SECOND_FACTOR,
          words[(r + 1) % 4],
          key,
          0,
          (long) r * FIRST_BUMP,
          count);
      mix(words[r % 4], FIRST_FACTOR, words[(r + 3) % 4], key, 32, (long) r * SECOND_BUMP, count);
    }
    long[] first = words[(ROUNDS + (upper ? 2 : 0)) % 4];
    long[] second = words[(ROUNDS + (upper ? 3 : 1)) % 4];
    for (int i = 0; i < count; i++) {
      result[i] = second[i] << 32 | (first[i] & WORD);
    }
  }

  private static void split(long[] pairs, long[] first, long[] second, int count) {
    for (int i = 0; i < count; i++) {
      first[i] = pairs[i];
      second[i] = pairs[i] >>> 32;
    }
  }

  private static void mix(
      long[] word, long factor, long[] other, long[] key, int shift, long bump, int count) {
    for (int i = 0; i < count; i++) {
      word[i] = (word[i] & WORD) * (factor & WORD);
      other[i] ^= word[i] >>> 32 ^ ((key[i] >>> shift) + bump);
    }
  }
}
