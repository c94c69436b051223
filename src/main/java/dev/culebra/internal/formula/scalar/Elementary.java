package dev.culebra.internal.formula.scalar;

/** The elementary functions that {@link Math} lacks. */
final class Elementary {
  private static final double LOG_OF_2 = Math.log(2);

  /** From here on, 1 is lost beside the square. */
  private static final double LARGE = 0x1p28;

  private Elementary() {}

  /** The exponent is split off, so that a power of two gives a whole number. */
  static double log2(double x) {
    if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
      return Math.log(x);
    }
    double rough = Math.rint(Math.log(x) / LOG_OF_2);
    return rough + Math.log(Math.scalb(x, (int) -rough)) / LOG_OF_2;
  }

  static double asinh(double x) {
    double size = Math.abs(x);
    return Math.copySign(
        size > LARGE
            ? Math.log(size) + LOG_OF_2
            : Math.log1p(size + size * size / (1 + Math.sqrt(size * size + 1))),
        x);
  }

  static double acosh(double x) {
    double excess = x - 1;
    return x > LARGE
        ? Math.log(x) + LOG_OF_2
        : Math.log1p(excess + Math.sqrt(excess) * Math.sqrt(x + 1));
  }

  static double atanh(double x) {
    double size = Math.abs(x);
    return Math.copySign(Math.log1p(2 * size / (1 - size)) / 2, x);
  }
}
