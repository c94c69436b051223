package dev.culebra.internal.sparse;

/** Scales, copies and adds dense views. A term whose coefficient is 0 is not read. */
public final class Combination {
  private Combination() {}

  /** A factor: the one at {@code onDevice}, unless that address is 0. */
  record Coefficient(Values onDevice, Scalar onHost) {
    static Coefficient of(Job job, Scalar value) {
      return new Coefficient(new Values(0, job.precision()), value);
    }

    Scalar get() {
      return onDevice.address() == 0 ? onHost : onDevice.get(0);
    }
  }

  public static void copy(Job job, Dense source, Dense target) {
    combine(job, Scalar.ONE, source, Scalar.ZERO, target);
  }

  public static void scale(Job job, Scalar beta, Dense y) {
    if (!beta.equals(Scalar.ONE)) {
      combine(job, Scalar.ZERO, y, beta, y);
    }
  }

  /** {@return the view if it is packed, or else a packed copy} */
  public static Dense packed(Job job, Dense view) {
    if (view.isPacked()) {
      return view;
    }
    Dense copy = job.dense(view.rows(), view.cols());
    copy(job, view, copy);
    return copy;
  }

  /** Sets y to alpha x + beta y. */
  public static void combine(Job job, Scalar alpha, Dense x, Scalar beta, Dense y) {
    combine(job, Coefficient.of(job, alpha), x, Coefficient.of(job, beta), y);
  }

  static void combine(Job job, Coefficient alpha, Dense x, Coefficient beta, Dense y) {
    boolean byRows = y.cols() > 1 && y.colStep() < y.rowStep();
    job.run(
        y.count(),
        new Combine(alpha, byRows ? x.transposed() : x, beta, byRows ? y.transposed() : y));
  }

  private record Combine(Coefficient alpha, Dense x, Coefficient beta, Dense y) implements Step {
    @Override
    public void at(long i) {
      long col = y.cols() == 1 ? 0 : i / y.rows();
      long row = i - col * y.rows();
      Scalar a = alpha.get();
      Scalar b = beta.get();
      Scalar sum = a.isZero() ? Scalar.ZERO : scaled(a, x.get(row, col));
      y.set(row, col, b.isZero() ? sum : sum.plus(scaled(b, y.get(row, col))));
    }

    /** A complex product with 1 would turn an infinite part into NaN. */
    private static Scalar scaled(Scalar factor, Scalar value) {
      return factor.re() == 1 && factor.im() == 0 ? value : factor.times(value);
    }
  }
}
