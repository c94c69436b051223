package dev.culebra.internal.step;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.view.Strided;

/** Numbers that look random, for steps that must break ties in the same way in each run. */
public final class Scramble {
  private static final long MASK = (1L << 61) - 1;

  private Scramble() {}

  /** Fills a vector with real numbers from -1 to 1. Each {@code draw} gives others. */
  public static void fill(Job job, Strided vector, long draw) {
    job.run(vector.length(), new Noise(vector, draw * vector.length() + 1));
  }

  @Cpp("vector.set(i, 0, make_scalar(scramble(scramble(first + i)) * 0x1p-60 - 1));\n")
  private record Noise(Strided vector, long first) implements Step {
    @Override
    public void at(long i) {
      vector.set(i, 0, Num.real((double) of(of(first + i)) * 0x1p-60 - 1));
    }
  }

  /** {@return what {@code scramble} in {@code steps.cuh} does: a permutation of 61-bit numbers} */
  public static long of(long index) {
    long mixed = (index * 0x9e3779b97f4a7c15L) & MASK;
    mixed = ((mixed ^ (mixed >>> 31)) * 0xbf58476d1ce4e5b9L) & MASK;
    return mixed ^ (mixed >>> 29);
  }
}
