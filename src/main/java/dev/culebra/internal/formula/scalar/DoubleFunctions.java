package dev.culebra.internal.formula.scalar;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;

/**
 * Elementary functions from {@code x} to another array {@code y}, within a few ulps. The loops are
 * short and have no branch, so the JIT gives them vector instructions; an argument that is out of
 * their range goes to {@link Math} afterwards. The polynomials are Chebyshev interpolants. Nothing
 * is fused with {@link Math#fma}, which some processors take microseconds over.
 */
final class DoubleFunctions {
  /** Adding this rounds a number to a whole one, which is then in the lowest bits. */
  private static final double ROUNDER = 0x1.8p52;

  private static final double BIASED = ROUNDER + Double.MAX_EXPONENT;
  private static final int FRACTION_BITS = Double.PRECISION - 1;
  private static final double LOG2_OF_E = 1.4426950408889634;

  // The leading parts of these constants are short, so that their multiples are exact.
  private static final double LOG_OF_2_HIGH = 0x1.62e42fefa2p-1;
  private static final double LOG_OF_2_LOW = 0x1.9ef35793c7673p-41;
  private static final double RIGHT_ANGLE_HIGH = 0x1.921fb544p0;
  private static final double RIGHT_ANGLE_MIDDLE = 0x1.0b4611a6p-34;
  private static final double RIGHT_ANGLE_LOW = 0x1.3198a2e037073p-69;

  private static final long ONE = 0x3ff0000000000000L;
  private static final long ROOT_OF_HALF = 0x3fe6a09e667f3bcdL;
  private static final long LEAST_NORMAL = 0x0010000000000000L;
  private static final long GREATEST = 0x7fefffffffffffffL;
  private static final long TWO_TO_THE_52 = 0x4330000000000000L;

  /** (e^r - 1 - r) / r², for r within half of log 2. */
  private static final double[] EXP = {
    2.09147553258932e-09,
    2.5105312729622103e-08,
    2.755727347871858e-07,
    2.755725517000089e-06,
    2.480158732567746e-05,
    0.0001984126987500228,
    0.0013888888888883711,
    0.008333333333326084,
    0.04166666666666667,
    0.1666666666666667,
    0.5
  };

  /** (2 atanh(s) / s - 2) / s², in s². */
  private static final double[] LOG = {
    0.14617807153417325,
    0.15331611722055008,
    0.1818289243253687,
    0.22222211089379496,
    0.28571428626253836,
    0.3999999999989889,
    0.666666666666667
  };

  /** sin(r) / r, in r², for r within half a right angle. */
  private static final double[] SIN = {
    1.5917988979397435e-10,
    -2.5051129896450185e-08,
    2.7557316093198404e-06,
    -0.00019841269836740532,
    0.008333333333330936,
    -0.16666666666666666,
    1
  };

  /** (cos(r) - 1) / r², likewise. */
  private static final double[] COS = {
    -1.136789634714201e-11,
    2.0875885001628906e-09,
    -2.7557315555381283e-07,
    2.480158729366189e-05,
    -0.0013888888888880734,
    0.04166666666666664,
    -0.5
  };

  /** erf(a) / a, in a², for a up to 0.5. */
  private static final double[] ERF = {
    0,
    0,
    1.4725865480556744e-06,
    -1.4845849259707869e-05,
    0.00012053335124353741,
    -0.0008548297753674966,
    0.00522397737302147,
    -0.026866170632887928,
    0.11283791670925353,
    -0.37612638903183476,
    1.1283791670955126
  };

  /** erfc(a) exp(a²) (1 + 2a), in (a - 3) / (a + 3), for a from 0.5 to 28. */
  private static final double[] ERFC = {
    -4.325370719107278e-09,
    -1.0659628807393203e-08,
    3.42329907978226e-08,
    9.877438074940672e-08,
    -1.3432312409451292e-07,
    -6.146346341425417e-07,
    3.52693258412998e-07,
    3.471616676593574e-06,
    -7.300550882569987e-07,
    -2.0100376113106087e-05,
    4.9491714476033325e-06,
    0.00012509932758636072,
    -0.00010515976008945177,
    -0.0007798322714918795,
    0.0018886903564002055,
    0.002529391816335117,
    -0.02377051491853638,
    0.06830802734394434,
    -0.11927366341531179,
    0.12964515870276203,
    -0.0475622943534507,
    -0.1356211061245812,
    1.2530080582697296
  };

  // A function that calls another keeps nothing in the tiles that the other uses.
  private final double[] first;
  private final double[] second;
  private final double[] third;
  private final double[] outer;
  private final long[] bits;
  private final long[] exponents;

  DoubleFunctions(int length) {
    first = new double[length];
    second = new double[length];
    third = new double[length];
    outer = new double[length];
    bits = new long[length];
    exponents = new long[length];
  }

  /** By Horner's rule, from the highest of 3 + 4k coefficients. */
  private static void polynomial(double[] terms, double[] x, double[] y, int count) {
    double a = terms[0];
    double b = terms[1];
    double c = terms[2];
    for (int i = 0; i < count; i++) {
      y[i] = (a * x[i] + b) * x[i] + c;
    }
    for (int k = 3; k < terms.length; k += 4) {
      addTerms(terms[k], terms[k + 1], terms[k + 2], terms[k + 3], x, y, count);
    }
  }

  private static void addTerms(
      double a, double b, double c, double d, double[] x, double[] y, int count) {
    for (int i = 0; i < count; i++) {
      y[i] = (((y[i] * x[i] + a) * x[i] + b) * x[i] + c) * x[i] + d;
    }
  }

  private static void clamp(double[] x, double least, double most, double[] y, int count) {
    for (int i = 0; i < count; i++) {
      y[i] = Math.min(Math.max(x[i], least), most);
    }
  }

  /** Splits y into n log 2 + r, and replaces it by e^r - 1. {@return n + BIASED} */
  private double[] reduce(double[] y, int count) {
    double[] biased = first;
    double[] r = second;
    for (int i = 0; i < count; i++) {
      biased[i] = y[i] * LOG2_OF_E + BIASED;
      double n = biased[i] - BIASED;
      r[i] = y[i] - n * LOG_OF_2_HIGH - n * LOG_OF_2_LOW;
    }
    polynomial(EXP, r, y, count);
    for (int i = 0; i < count; i++) {
      y[i] = r[i] + r[i] * r[i] * y[i];
    }
    return biased;
  }

  /** Replaces n + BIASED by 2^n. */
  private void toPowersOfTwo(double[] biased, int count) {
    long[] bits = this.bits;
    Tiles.copyBits(biased, bits, count);
    for (int i = 0; i < count; i++) {
      bits[i] <<= FRACTION_BITS;
    }
    Tiles.copyBits(bits, biased, count);
  }

  /** The two arrays may be one. */
  void exp(double[] x, double[] y, int count) {
    clamp(x, -746, 710, y, count);
    double[] scale = reduce(y, count);
    // 2^n is not normal at the ends, so it is a square, times 1 or 2.
    for (int i = 0; i < count; i++) {
      double n = scale[i] - BIASED;
      scale[i] = n * 0.5 - 0.25 + BIASED;
      y[i] = (1 + y[i]) * (1 + (n - 2 * (scale[i] - BIASED)));
    }
    toPowersOfTwo(scale, count);
    for (int i = 0; i < count; i++) {
      y[i] = y[i] * scale[i] * scale[i];
    }
  }

  void expm1(double[] x, double[] y, int count) {
    clamp(x, -40, 709, y, count);
    expm1(y, count);
    takeSigns(x, y, count);
    mendBeyond(Op.EXPM1, x, 709, y, count);
  }

  private void expm1(double[] y, int count) {
    double[] scale = reduce(y, count);
    toPowersOfTwo(scale, count);
    for (int i = 0; i < count; i++) {
      y[i] = y[i] * scale[i] + (scale[i] - 1);
    }
  }

  /** For the sake of -0. */
  private static void takeSigns(double[] x, double[] y, int count) {
    for (int i = 0; i < count; i++) {
      y[i] = Math.abs(y[i]) * Math.signum(x[i]);
    }
  }

  void tanh(double[] x, double[] y, int count) {
    for (int i = 0; i < count; i++) {
      y[i] = 2 * Math.min(Math.abs(x[i]), 20);
    }
    expm1(y, count);
    for (int i = 0; i < count; i++) {
      y[i] = y[i] / (y[i] + 2) * Math.signum(x[i]);
    }
  }

  void log(double[] x, double[] y, int count) {
    if (!logOfNormal(x, y, count)) {
      mend(Op.LOG, x, Double.MIN_NORMAL, Double.MAX_VALUE, y, count);
    }
  }

  /**
   * With x = 2^n (1 + f) and s = f / (2 + f), it is n log 2 + 2 atanh(s). {@return whether all x
   * are positive and normal}
   */
  private boolean logOfNormal(double[] x, double[] y, int count) {
    long[] bits = this.bits;
    long[] exponents = this.exponents;
    Tiles.copyBits(x, bits, count);
    long unusual = 0;
    for (int i = 0; i < count; i++) {
      unusual |= (bits[i] - LEAST_NORMAL) | (GREATEST - bits[i]);
    }
    for (int i = 0; i < count; i++) {
      long biased = (bits[i] + (ONE - ROOT_OF_HALF)) >>> FRACTION_BITS;
      bits[i] += ONE - (biased << FRACTION_BITS);
      exponents[i] = biased | TWO_TO_THE_52;
    }
    double[] f = first;
    double[] s = second;
    double[] z = third;
    Tiles.copyBits(bits, f, count);
    for (int i = 0; i < count; i++) {
      f[i] -= 1;
      s[i] = f[i] / (2 + f[i]);
      z[i] = s[i] * s[i];
    }
    polynomial(LOG, z, y, count);
    Tiles.copyBits(exponents, z, count);
    for (int i = 0; i < count; i++) {
      double n = z[i] - (0x1p52 + Double.MAX_EXPONENT);
      double rest = s[i] * (f[i] - s[i] * s[i] * y[i]);
      y[i] = n * LOG_OF_2_HIGH + (f[i] - (rest - n * LOG_OF_2_LOW));
    }
    return unusual >= 0;
  }

  void log1p(double[] x, double[] y, int count) {
    double[] sum = outer;
    for (int i = 0; i < count; i++) {
      sum[i] = 1 + x[i];
    }
    boolean isUsual = logOfNormal(sum, y, count);
    for (int i = 0; i < count; i++) {
      y[i] += (x[i] - (sum[i] - 1)) / sum[i];
    }
    takeSigns(x, y, count);
    if (!isUsual) {
      mend(Op.LOG1P, x, Math.nextUp(-1.0), Double.MAX_VALUE, y, count);
    }
  }

  /** This is only as exact as floats need. Math is quick with a square, and takes any base. */
  void powOfFloats(double[] x, double[] exponent, double[] y, int count) {
    int squares = 0;
    while (squares < count && exponent[squares] == 2) {
      squares++;
    }
    if (squares < count) {
      logOfNormal(x, y, count);
      for (int i = 0; i < count; i++) {
        y[i] *= exponent[i];
      }
      exp(y, y, count);
    }
    for (int i = 0; i < count; i++) {
      if (exponent[i] == 2 || !(x[i] > 0 && Double.isFinite(x[i] + exponent[i]))) {
        y[i] = Math.pow(x[i], exponent[i]);
      }
    }
  }

  /** {@code SIN} or {@code COS}, which is the sine of one right angle more. */
  void wave(Op op, double[] x, double[] y, int count) {
    double ahead = op == Op.COS ? 1 : 0;
    double[] turns = first;
    double[] r = second;
    double[] z = third;
    double[] cos = outer;
    for (int i = 0; i < count; i++) {
      double n = x[i] * (2 / Math.PI) + ROUNDER - ROUNDER;
      r[i] = beyondRightAngles(x[i], n);
      turns[i] = n + ahead;
      z[i] = r[i] * r[i];
    }
    polynomial(SIN, z, y, count);
    polynomial(COS, z, cos, count);
    for (int i = 0; i < count; i++) {
      // From -2 to 2 right angles, whose sine and cosine are the weights.
      double back = turns[i] + 4 * ROUNDER - 4 * ROUNDER - turns[i];
      double size = Math.abs(back);
      y[i] = r[i] * y[i] * (1 - size) - (1 + z[i] * cos[i]) * (back * (2 - size));
    }
    mendBeyond(op, x, 0x1p19, y, count);
  }

  static double beyondRightAngles(double x, double n) {
    return x - n * RIGHT_ANGLE_HIGH - n * RIGHT_ANGLE_MIDDLE - n * RIGHT_ANGLE_LOW;
  }

  /** {@code ERF} or {@code ERFC}. Each element takes both polynomials, and keeps one. */
  void errorFunction(Op op, double[] x, double[] y, int count) {
    double[] a = outer;
    for (int i = 0; i < count; i++) {
      a[i] = Math.min(Math.abs(x[i]), 28);
      // The square of 25 leading bits is exact.
      double high = a[i] + 0x1p32 - 0x1p32;
      y[i] = -high * high;
    }
    exp(y, y, count);
    double[] t = first;
    double[] other = second;
    for (int i = 0; i < count; i++) {
      t[i] = (a[i] - 3) / (a[i] + 3);
    }
    polynomial(ERFC, t, other, count);
    for (int i = 0; i < count; i++) {
      double high = a[i] + 0x1p32 - 0x1p32;
      double d = (high - a[i]) * (high + a[i]);
      double rest = d + d * d * (0.5 + d * (1.0 / 6));
      y[i] *= (other[i] + other[i] * rest) / (1 + 2 * a[i]);
      t[i] = a[i] * a[i];
    }
    polynomial(ERF, t, other, count);
    double[] near = t;
    for (int i = 0; i < count; i++) {
      near[i] = 0.5 + 0.5 * Math.signum(0.5 - a[i]);
      other[i] *= a[i];
    }
    if (op == Op.ERF) {
      for (int i = 0; i < count; i++) {
        y[i] = Math.signum(x[i]) * (near[i] * other[i] + (1 - near[i]) * (1 - y[i]));
      }
    } else {
      for (int i = 0; i < count; i++) {
        double sign = Math.signum(x[i]);
        y[i] = 1 - sign + sign * (near[i] * (1 - other[i]) + (1 - near[i]) * y[i]);
      }
    }
  }

  private static void mendBeyond(Op op, double[] x, double most, double[] y, int count) {
    double greatest = 0;
    for (int i = 0; i < count; i++) {
      greatest = Math.max(greatest, Math.abs(x[i]));
    }
    if (!(greatest <= most)) {
      mend(op, x, -most, most, y, count);
    }
  }

  /** Gives each argument that is out of a range its result from {@link Arithmetic}. */
  private static void mend(Op op, double[] x, double least, double most, double[] y, int count) {
    for (int i = 0; i < count; i++) {
      if (!(x[i] >= least && x[i] <= most)) {
        y[i] =
            Double.longBitsToDouble(
                Arithmetic.of(op, ElementKind.F64, ElementKind.F64)
                    .apply(Double.doubleToRawLongBits(x[i]), 0, 0));
      }
    }
  }
}
