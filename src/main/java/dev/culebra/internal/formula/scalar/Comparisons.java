package dev.culebra.internal.formula.scalar;

import dev.culebra.internal.formula.graph.Op;

/**
 * Comparisons of tiles of floats, as 0 or 1. The JIT has no vector form of a condition, but has one
 * of a difference's sign. That is NaN, and so 0 as an int, for equal infinities too.
 */
final class Comparisons {
  private Comparisons() {}

  static void compare(Op op, float[] a, float[] b, int[] result, int count) {
    for (int i = 0; i < count; i++) {
      result[i] = (int) Math.signum(b[i] - a[i]);
    }
    fromSigns(op, result, count);
    if (op != Op.LESS) {
      for (int i = 0; i < count; i++) {
        result[i] &= (int) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      }
    }
  }

  static void compare(Op op, double[] a, double[] b, int[] result, int count) {
    for (int i = 0; i < count; i++) {
      result[i] = (int) (float) Math.signum(b[i] - a[i]);
    }
    fromSigns(op, result, count);
    if (op != Op.LESS) {
      for (int i = 0; i < count; i++) {
        result[i] &= (int) (float) Math.signum(Math.abs(a[i]) + Math.abs(b[i]) + 1);
      }
    }
  }

  private static void fromSigns(Op op, int[] signs, int count) {
    int ifLess = op == Op.EQUAL ? 0 : 1;
    int ifEqual = op == Op.LESS ? 0 : 1;
    for (int i = 0; i < count; i++) {
      signs[i] = (-signs[i] >>> 31 & ifLess) | (~signs[i] & ifEqual);
    }
  }
}
