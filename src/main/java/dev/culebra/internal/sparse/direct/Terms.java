package dev.culebra.internal.sparse.direct;

import java.util.Arrays;

/** Multiples of a front's columns, which are taken from another column four at a time. */
final class Terms {
  private final Sum real = new Sum();
  private final Sum imaginary = new Sum();

  /** Adds (re + i im)(a + i b). A real column's {@code im} is empty, and its b is 0. */
  void add(double[] re, double[] im, double a, double b) {
    real.add(re, a);
    if (im.length > 0) {
      real.add(im, -b);
      imaginary.add(re, b);
      imaginary.add(im, a);
    }
  }

  /** Takes the terms from a column, from some row down, and forgets them. */
  void subtractFrom(double[] re, double[] im, int first) {
    real.subtractFrom(re, first);
    imaginary.subtractFrom(im, first);
  }

  private static final class Sum {
    private double[][] columns = new double[64][];
    private double[] factors = new double[columns.length];
    private int count;

    void add(double[] column, double factor) {
      if (count == columns.length) {
        columns = Arrays.copyOf(columns, 2 * count);
        factors = Arrays.copyOf(factors, 2 * count);
      }
      columns[count] = column;
      factors[count] = factor;
      count += factor == 0 ? 0 : 1;
    }

    void subtractFrom(double[] target, int first) {
      int term = 0;
      for (; term + 4 <= count; term += 4) {
        subtractFour(target, first, term);
      }
      for (; term < count; term++) {
        double[] column = columns[term];
        double factor = factors[term];
        for (int row = first; row < target.length; row++) {
          target[row] -= factor * column[row];
        }
      }
      count = 0;
    }

    private void subtractFour(double[] target, int first, int term) {
      double[] p = columns[term];
      double[] q = columns[term + 1];
      double[] r = columns[term + 2];
      double[] s = columns[term + 3];
      double a = factors[term];
      double b = factors[term + 1];
      double c = factors[term + 2];
      double d = factors[term + 3];
      for (int row = first; row < target.length; row++) {
        target[row] -= (a * p[row] + b * q[row]) + (c * r[row] + d * s[row]);
      }
    }
  }
}
