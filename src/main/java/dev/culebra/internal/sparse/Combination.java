package dev.culebra.internal.sparse;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceScalar;
import dev.culebra.RealValue;
import dev.culebra.Scalar;
import dev.culebra.internal.Precision;

/** Scales, copies and adds dense views. A term whose coefficient is 0 is not read. */
public final class Combination {
  private Combination() {}

  /** A factor: the one at {@code onDevice}, unless that address is 0. */
  record Coefficient(Values onDevice, Num onHost) {
    static Coefficient of(Job job, Num value) {
      return new Coefficient(new Values(0, job.precision()), value);
    }

    static Coefficient of(Job job, Scalar<?> value) {
      return switch (value) {
        case RealValue real -> of(job, new Num(real.value(), 0));
        case ComplexValue complex -> of(job, Num.of(complex));
        case DeviceScalar<?> stored when Precision.of(stored.type()) == job.precision() ->
            new Coefficient(Dense.read(job.call(), stored).origin(), Num.ZERO);
        default -> throw new IllegalArgumentException(value + " has another type than the matrix");
      };
    }

    boolean isOnHost() {
      return onDevice.address() == 0;
    }

    Num get() {
      return isOnHost() ? onHost : onDevice.get(0);
    }
  }

  public static void copy(Job job, Dense source, Dense target) {
    combine(job, Num.ONE, source, Num.ZERO, target);
  }

  public static void scale(Job job, Num beta, Dense y) {
    if (!beta.equals(Num.ONE)) {
      combine(job, Num.ZERO, y, beta, y);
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
  public static void combine(Job job, Num alpha, Dense x, Num beta, Dense y) {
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
      Num a = alpha.get();
      Num b = beta.get();
      Num sum = a.isZero() ? Num.ZERO : scaled(a, x.get(row, col));
      y.set(row, col, b.isZero() ? sum : sum.plus(scaled(b, y.get(row, col))));
    }

    /** A complex product with 1 would turn an infinite part into NaN. */
    private static Num scaled(Num factor, Num value) {
      return factor.re() == 1 && factor.im() == 0 ? value : factor.times(value);
    }
  }
}
