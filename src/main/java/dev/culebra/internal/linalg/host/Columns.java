package dev.culebra.internal.linalg.host;

import dev.culebra.internal.element.Num;

/** A column-major matrix of doubles on the heap. A real one does no complex arithmetic. */
final class Columns {
  private final int rows;
  private final boolean complex;
  private final double[] re;
  private final double[] im;

  Columns(int rows, int cols, boolean complex) {
    this.rows = rows;
    this.complex = complex;
    this.re = new double[rows * cols];
    this.im = new double[complex ? rows * cols : 0];
  }

  Num get(int i, int j) {
    return new Num(re[i + j * rows], complex ? im[i + j * rows] : 0);
  }

  void set(int i, int j, Num value) {
    re[i + j * rows] = value.re();
    if (complex) {
      im[i + j * rows] = value.im();
    }
  }

  /** {@return the size of an element's larger part} */
  double size(int i, int j) {
    double size = Math.abs(re[i + j * rows]);
    return complex ? Math.max(size, Math.abs(im[i + j * rows])) : size;
  }

  double length(int j) {
    return Math.sqrt(dot(j, this, j, 0, rows).re());
  }

  void exchange(int i, int other, int j) {
    Num held = get(i, j);
    set(i, j, get(other, j));
    set(other, j, held);
  }

  void multiply(int j, Num factor, int from, int to) {
    for (int i = from; i < to; i++) {
      set(i, j, get(i, j).times(factor));
    }
  }

  /** Takes a multiple of another's column k from column j, in some rows. */
  void subtract(int j, Num factor, Columns other, int k, int from, int to) {
    int own = j * rows;
    int theirs = k * rows;
    subtract(re, own, factor.re(), other.re, theirs, from, to);
    if (complex) {
      subtract(re, own, -factor.im(), other.im, theirs, from, to);
      subtract(im, own, factor.re(), other.im, theirs, from, to);
      subtract(im, own, factor.im(), other.re, theirs, from, to);
    }
  }

  private static void subtract(
      double[] y, int own, double factor, double[] x, int theirs, int from, int to) {
    for (int i = from; i < to; i++) {
      y[own + i] -= factor * x[theirs + i];
    }
  }

  /** {@return the conjugate of column j times another's column k, in some rows} */
  Num dot(int j, Columns other, int k, int from, int to) {
    int own = j * rows;
    int theirs = k * rows;
    double real = dot(re, own, other.re, theirs, from, to);
    double imaginary = 0;
    if (complex) {
      real += dot(im, own, other.im, theirs, from, to);
      imaginary =
          dot(re, own, other.im, theirs, from, to) - dot(im, own, other.re, theirs, from, to);
    }
    return new Num(real, imaginary);
  }

  private static double dot(double[] x, int own, double[] y, int theirs, int from, int to) {
    double sum = 0;
    for (int i = from; i < to; i++) {
      sum += x[own + i] * y[theirs + i];
    }
    return sum;
  }
}
