package dev.culebra.internal.formula.scalar;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/**
 * What the loops of {@link Vectorised} share. The JIT has no vector form of a float's bits, but it
 * copies an array quickly.
 */
final class Tiles {
  /** Fewer elements are not worth a bulk copy's checks. */
  private static final int FEW = 16;

  private Tiles() {}

  static void copyBits(float[] from, int[] to, int count) {
    if (count >= FEW) {
      MemorySegment.copy(from, 0, MemorySegment.ofArray(to), JAVA_FLOAT, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        to[i] = Float.floatToRawIntBits(from[i]);
      }
    }
  }

  static void copyBits(int[] from, float[] to, int count) {
    if (count >= FEW) {
      MemorySegment.copy(from, 0, MemorySegment.ofArray(to), JAVA_INT, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        to[i] = Float.intBitsToFloat(from[i]);
      }
    }
  }

  static void copyBits(double[] from, long[] to, int count) {
    if (count >= FEW) {
      MemorySegment.copy(from, 0, MemorySegment.ofArray(to), JAVA_DOUBLE, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        to[i] = Double.doubleToRawLongBits(from[i]);
      }
    }
  }

  static void copyBits(long[] from, double[] to, int count) {
    if (count >= FEW) {
      MemorySegment.copy(from, 0, MemorySegment.ofArray(to), JAVA_LONG, 0, count);
    } else {
      for (int i = 0; i < count; i++) {
        to[i] = Double.longBitsToDouble(from[i]);
      }
    }
  }

  static void widen(float[] from, double[] to, int count) {
    for (int i = 0; i < count; i++) {
      to[i] = from[i];
    }
  }

  static void narrow(double[] from, float[] to, int count) {
    for (int i = 0; i < count; i++) {
      to[i] = (float) from[i];
    }
  }
}
