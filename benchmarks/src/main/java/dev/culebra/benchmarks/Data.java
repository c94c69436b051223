package dev.culebra.benchmarks;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Inputs and digests. The C++ and Python peers have the same formulas. */
final class Data {
  static final int SMALL_VECTOR = 256;
  static final int CALLS_IN_A_BATCH = 100;
  static final int BATCHED_LENGTH = 1_000;
  static final int TRANSFER_LENGTH = 32 << 20;
  static final int ALLOCATION_BYTES = 1 << 20;
  static final int KEYS = 100_000_000;
  static final int ROW_SUM_FLOATS = 1 << 26;

  /** Close to 1, so that repeated scaling neither overflows nor reaches zero. */
  static final double SCALE = 1.001;

  private Data() {}

  private static int noise(int i) {
    int h = i * 0x9e3779b1;
    h = (h ^ h >>> 15) * 0x85ebca77;
    return h ^ h >>> 13;
  }

  static int[] integers(int length) {
    int[] values = new int[length];
    Arrays.parallelSetAll(values, i -> noise(i + 1));
    return values;
  }

  static double[] doubles(int length, int seed) {
    double[] values = new double[length];
    Arrays.parallelSetAll(values, i -> noise(i + seed) * 0x1p-31);
    return values;
  }

  static double alpha(int call) {
    return 0.001 * ((call & 7) + 1);
  }

  /** {@return the distance between the elements that a digest reads} */
  static int digestStep(long length) {
    return (int) (length / 4096) | 1;
  }

  static double digest(int samples, IntToDoubleFunction sample) {
    double sum = 0;
    for (int i = 0; i < samples; i++) {
      sum += Math.abs(sample.applyAsDouble(i) + 0.25) * (1 + i % 7);
    }
    return sum;
  }

  static double digest(double[] all) {
    int step = digestStep(all.length);
    return digest(all.length / step, i -> all[i * step]);
  }

  static double digest(int[] all) {
    int step = digestStep(all.length);
    return digest(all.length / step, i -> all[i * step]);
  }
}
