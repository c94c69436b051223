package dev.culebra.blas;

import java.util.function.IntFunction;

/**
 * A reference value, with the sum of the sizes of all that went into it, which bounds its error.
 */
record Term(double re, double im, double size) {
  static final Term ZERO = of(0, 0);
  static final Term ONE = of(1, 0);

  static Term of(double re, double im) {
    return new Term(re, im, Math.abs(re) + Math.abs(im));
  }

  static Term sum(int count, IntFunction<Term> term) {
    Term sum = ZERO;
    for (int i = 0; i < count; i++) {
      sum = sum.plus(term.apply(i));
    }
    return sum;
  }

  Term plus(Term other) {
    return new Term(re + other.re, im + other.im, size + other.size);
  }

  Term minus(Term other) {
    return new Term(re - other.re, im - other.im, size + other.size);
  }

  Term times(Term other) {
    return new Term(
        re * other.re - im * other.im, re * other.im + im * other.re, size * other.size);
  }

  /** A coefficient of 0 does not look at what it scales. */
  Term scaling(Term other) {
    return isZero() ? ZERO : times(other);
  }

  Term over(Term other) {
    double square = other.re * other.re + other.im * other.im;
    return times(of(other.re / square, -other.im / square));
  }

  Term conjugateIf(boolean conjugate) {
    return conjugate ? new Term(re, -im, size) : this;
  }

  boolean isZero() {
    return re == 0 && im == 0;
  }
}
