package dev.culebra.internal.compute;

/** Numbers that look random, for steps that must break ties in the same way in each run. */
public final class Scramble {
  private static final long MASK = (1L << 61) - 1;

  private Scramble() {}

  /** {@return what {@code scramble} in {@code steps.cuh} does: a permutation of 61-bit numbers} */
  public static long of(long index) {
    long mixed = (index * 0x9e3779b97f4a7c15L) & MASK;
    mixed = ((mixed ^ (mixed >>> 31)) * 0xbf58476d1ce4e5b9L) & MASK;
    return mixed ^ (mixed >>> 29);
  }
}
