package dev.culebra.internal.formula.scalar;

import dev.culebra.internal.formula.graph.Op;

/** The commonest of {@link DoubleFunctions} in floats, of which a vector holds twice as many. */
sealed class FloatFunctions permits FloatVectors {
  static final float ROUNDER = 0x1.8p23f;
  static final float BIASED = ROUNDER + Float.MAX_EXPONENT;
  static final int FRACTION_BITS = Float.PRECISION - 1;
  static final float LOG2_OF_E = 1.442695f;
  static final float LOG_OF_2_HIGH = 0x1.62e4p-1f;
  static final float LOG_OF_2_LOW = 0x1.7f7d1cp-20f;
  private static final float WIDEST_ANGLE = 0x1p16f;
  static final int ROOT_OF_HALF = 0x3f3504f3;
  static final int LEAST_NORMAL = 0x00800000;
  static final int GREATEST = 0x7f7fffff;

  // The coefficients of e^r and of 2 atanh(s), by their powers.
  static final float EXP_3 = 0.16666576f;
  static final float EXP_4 = 0.041666552f;
  static final float EXP_5 = 0.008363233f;
  static final float EXP_6 = 0.001392625f;
  static final float LOG_3 = 0.66666687f;
  static final float LOG_5 = 0.3998876f;
  static final float LOG_7 = 0.29580986f;

  private final float[] first;
  private final int[] bits;

  FloatFunctions(int length) {
    first = new float[length];
    bits = new int[length];
  }

  void exp(float[] x, float[] y, int count) {
    float[] scale = first;
    for (int i = 0; i < count; i++) {
      y[i] = Math.min(Math.max(x[i], -105), 89);
    }
    for (int i = 0; i < count; i++) {
      float n = y[i] * LOG2_OF_E + ROUNDER - ROUNDER;
      float half = n * 0.5f - 0.25f + BIASED;
      y[i] = (1 + expm1Beyond(y[i], n)) * (1 + (n - 2 * (half - BIASED)));
      scale[i] = half;
    }
    toPowersOfTwo(scale, count);
    for (int i = 0; i < count; i++) {
      y[i] = y[i] * scale[i] * scale[i];
    }
  }

  void tanh(float[] x, float[] y, int count) {
    float[] scale = first;
    for (int i = 0; i < count; i++) {
      y[i] = 2 * Math.min(Math.abs(x[i]), 10);
    }
    for (int i = 0; i < count; i++) {
      scale[i] = y[i] * LOG2_OF_E + BIASED;
      y[i] = expm1Beyond(y[i], scale[i] - BIASED);
    }
    toPowersOfTwo(scale, count);
    for (int i = 0; i < count; i++) {
      float excess = y[i] * scale[i] + (scale[i] - 1);
      y[i] = excess / (excess + 2) * Math.signum(x[i]);
    }
  }

  private static float expm1Beyond(float x, float n) {
    float r = x - n * LOG_OF_2_HIGH - n * LOG_OF_2_LOW;
    float z = r * r;
    return r + z * (0.5f + r * EXP_3 + z * (EXP_4 + r * EXP_5 + z * EXP_6));
  }

  private void toPowersOfTwo(float[] biased, int count) {
    int[] bits = this.bits;
    Tiles.copyBits(biased, bits, count);
    for (int i = 0; i < count; i++) {
      bits[i] <<= FRACTION_BITS;
    }
    Tiles.copyBits(bits, biased, count);
  }

  void log(float[] x, float[] y, int count) {
    float[] exponent = first;
    int[] bits = this.bits;
    Tiles.copyBits(x, bits, count);
    int unusual = 0;
    for (int i = 0; i < count; i++) {
      unusual |= (bits[i] - LEAST_NORMAL) | (GREATEST - bits[i]);
    }
    for (int i = 0; i < count; i++) {
      int n = (bits[i] - ROOT_OF_HALF) >> FRACTION_BITS;
      bits[i] -= n << FRACTION_BITS;
      exponent[i] = n;
    }
    Tiles.copyBits(bits, y, count);
    for (int i = 0; i < count; i++) {
      float f = y[i] - 1;
      float s = f / (2 + f);
      float z = s * s;
      float rest = s * (f - z * (LOG_3 + z * (LOG_5 + z * LOG_7)));
      y[i] = exponent[i] * LOG_OF_2_HIGH + (f - (rest - exponent[i] * LOG_OF_2_LOW));
    }
    for (int i = 0; unusual < 0 && i < count; i++) {
      if (!(x[i] >= Float.MIN_NORMAL && x[i] <= Float.MAX_VALUE)) {
        y[i] = (float) Math.log(x[i]);
      }
    }
  }

  void wave(Op op, float[] x, float[] y, int count) {
    float ahead = op == Op.COS ? 1 : 0;
    float[] turns = first;
    float greatest = 0;
    for (int i = 0; i < count; i++) {
      greatest = Math.max(greatest, Math.abs(x[i]));
    }
    for (int i = 0; i < count; i++) {
      turns[i] = x[i] * (float) (2 / Math.PI) + ROUNDER - ROUNDER;
      y[i] = (float) DoubleFunctions.beyondRightAngles(x[i], turns[i]);
    }
    for (int i = 0; i < count; i++) {
      float z = y[i] * y[i];
      float sin = y[i] * (1 + z * (-0.16666664f + z * (0.008332747f + z * -0.00019587639f)));
      float cos = 1 + z * (-0.5f + z * (0.04166665f + z * (-0.0013887587f + z * 2.4463452e-05f)));
      float n = turns[i] + ahead;
      float back = n + 4 * ROUNDER - 4 * ROUNDER - n;
      float size = Math.abs(back);
      y[i] = sin * (1 - size) - cos * (back * (2 - size));
    }
    for (int i = 0; !(greatest <= WIDEST_ANGLE) && i < count; i++) {
      if (Math.abs(x[i]) > WIDEST_ANGLE) {
        y[i] = (float) (op == Op.COS ? Math.cos(x[i]) : Math.sin(x[i]));
      }
    }
  }
}
