package dev.culebra.internal.linalg.host;

import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.linalg.spi.Systems;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;

/**
 * Solves one system of a stack after another, in doubles, as {@code stack_lu.cu} does on a GPU. A
 * matrix is scaled, factored with partial pivoting, and judged as one alone is: by a step of the
 * power method at each end of its singular values, and failing that by |left| |L| |U| |right|,
 * which no scaling changes.
 */
final class MemberLu {
  private static final int RIGHT = 0;
  private static final int LEFT = 1;
  private static final Num NAN = new Num(Double.NaN, Double.NaN);

  private final Systems systems;
  private final int n;
  private final double epsilon;
  private final Columns a;
  private final Columns y;
  private final Columns inverses;
  private final MemberScaling scaling;
  private final int[] order;
  private final double[] noise;
  private boolean odd;

  MemberLu(Systems systems, Precision precision) {
    this.systems = systems;
    n = systems.order();
    epsilon = precision.epsilon();
    a = new Columns(n, n, precision.isComplex());
    y = new Columns(n, 2, precision.isComplex());
    inverses = new Columns(n, 1, precision.isComplex());
    scaling = new MemberScaling(n, precision);
    order = new int[n];
    noise = new double[n];
    Arrays.setAll(noise, i -> (double) Scramble.of(Scramble.of(i + 1L)) * 0x1p-60 - 1);
  }

  void run(long item) {
    boolean sound = load(item);
    if (sound) {
      scaling.equilibrate(a);
    }
    if (systems.solves()) {
      solveSides(item, sound && factorSoundly(item));
    } else if (sound) {
      storeDeterminant(item, factor(0) >= 0);
    }
  }

  /** {@return false} */
  private boolean fail(long item, long place, Systems.Fault fault) {
    systems.report().add(0, systems.position(item, place, fault));
    if (systems.errorRecord() != 0) {
      QueuedError.report(systems.errorRecord(), fault.queued().code, item);
    }
    return false;
  }

  /** {@return whether the matrix is finite} */
  private boolean load(long item) {
    Strided source = systems.a().member(item);
    for (int j = 0; j < n; j++) {
      order[j] = j;
      for (int i = 0; i < n; i++) {
        Num value = source.get(i, j);
        if (!value.isFinite()) {
          return fail(item, i + (long) j * n, Systems.Fault.NOT_FINITE);
        }
        a.set(i, j, value);
      }
    }
    return true;
  }

  private boolean factorSoundly(long item) {
    if (systems.allowsSingular()) {
      return factor(Math.scalb(epsilon, scaling.top)) < 0;
    }
    double largest = largestSingularValue();
    int zero = factor(0);
    if (zero >= 0) {
      return fail(item, zero, Systems.Fault.ZERO_PIVOT);
    }
    double most = largest / Math.sqrt(epsilon);
    int weakest = 0;
    for (int j = 0; j < n; j++) {
      weakest = a.size(j, j) < a.size(weakest, weakest) ? j : weakest;
      for (int i = 0; i <= j; i++) {
        if (a.size(i, j) > most) {
          return fail(item, n - 1L, Systems.Fault.GROWTH);
        }
      }
    }
    return isRegular(largest) || fail(item, weakest, Systems.Fault.SINGULAR);
  }

  private double largestSingularValue() {
    for (int i = 0; i < n; i++) {
      y.set(i, LEFT, Num.ZERO);
    }
    for (int j = 0; j < n; j++) {
      y.subtract(LEFT, Num.real(noise[j]), a, j, 0, n);
    }
    y.multiply(LEFT, Num.real(1 / y.length(LEFT)), 0, n);
    for (int j = 0; j < n; j++) {
      y.set(j, RIGHT, a.dot(j, y, LEFT, 0, n));
    }
    return y.length(RIGHT);
  }

  /** Raises the pivots that are below {@code least}. {@return the first that is 0, or -1} */
  private int factor(double least) {
    odd = false;
    for (int k = 0; k < n; k++) {
      int p = k;
      for (int i = k + 1; i < n; i++) {
        p = a.size(i, k) > a.size(p, k) ? i : p;
      }
      if (p != k) {
        exchangeRows(k, p);
      }
      if (a.size(k, k) < least) {
        a.set(k, k, Num.real(least));
      } else if (a.size(k, k) < Double.MIN_NORMAL) {
        return k;
      }
      inverses.set(k, 0, Num.ONE.over(a.get(k, k)));
      a.multiply(k, inverses.get(k, 0), k + 1, n);
      for (int j = k + 1; j < n; j++) {
        a.subtract(j, a.get(k, j), a, k, k + 1, n);
      }
    }
    return -1;
  }

  private void exchangeRows(int k, int p) {
    for (int j = 0; j < n; j++) {
      a.exchange(k, p, j);
    }
    int held = order[k];
    order[k] = order[p];
    order[p] = held;
    odd = !odd;
  }

  private void solveRight() {
    for (int k = 0; k < n; k++) {
      y.subtract(RIGHT, y.get(k, RIGHT), a, k, k + 1, n);
    }
    for (int k = n - 1; k >= 0; k--) {
      y.set(k, RIGHT, y.get(k, RIGHT).times(inverses.get(k, 0)));
      y.subtract(RIGHT, y.get(k, RIGHT), a, k, 0, k);
    }
  }

  private boolean isRegular(double largest) {
    for (int i = 0; i < n; i++) {
      y.set(i, RIGHT, Num.real(noise[i]));
    }
    solveRight();
    double unit = 1 / y.length(RIGHT);
    y.multiply(RIGHT, Num.real(unit), 0, n);
    for (int k = 0; k < n; k++) {
      y.set(
          k,
          LEFT,
          y.get(k, RIGHT).minus(a.dot(k, y, LEFT, 0, k)).times(inverses.get(k, 0).conjugate()));
    }
    for (int k = n - 1; k >= 0; k--) {
      y.set(k, LEFT, y.get(k, LEFT).minus(a.dot(k, y, LEFT, k + 1, n)));
    }
    double excess = largest * y.length(LEFT) * Tolerances.ROUNDINGS * epsilon;
    return unit > 0
        && (excess < 1 || (excess < Math.scalb(1.0, scaling.spread) && isOnlyBadlyScaled()));
  }

  private boolean isOnlyBadlyScaled() {
    double error = 0;
    for (int k = 0; k < n; k++) {
      double before = 0;
      double after = 0;
      for (int i = k; i < n; i++) {
        before += y.get(i, LEFT).abs() * (i == k ? 1 : a.get(i, k).abs());
        after += a.get(k, i).abs() * y.get(i, RIGHT).abs();
      }
      error += before * after;
    }
    return error * epsilon < Tolerances.MOST_ERROR;
  }

  private void solveSides(long item, boolean sound) {
    Strided b = systems.b().member(item);
    Strided x = systems.x().member(item);
    for (long side = 0; side < x.cols(); side++) {
      for (int i = 0; i < n; i++) {
        Num value = b.isPresent() ? b.get(order[i], side) : Num.real(order[i] == side ? 1 : 0);
        y.set(i, RIGHT, MemberScaling.shifted(value, -scaling.rows[order[i]]));
      }
      solveRight();
      for (int i = 0; i < n; i++) {
        x.set(i, side, sound ? MemberScaling.shifted(y.get(i, RIGHT), -scaling.columns[i]) : NAN);
      }
    }
  }

  private void storeDeterminant(long item, boolean zero) {
    Num fraction = Num.real(zero ? 0 : odd ? -1 : 1);
    int power = 0;
    for (int k = 0; k < n && !zero; k++) {
      fraction = fraction.times(a.get(k, k));
      int carry = Tolerances.exponent(fraction.size());
      fraction = MemberScaling.shifted(fraction, -carry);
      power += carry + scaling.rows[k] + scaling.columns[k];
    }
    Systems.Products out = systems.determinants();
    out.values().set(item, MemberScaling.shifted(fraction, power));
    out.signs().set(item, fraction.overOrZero(Num.real(fraction.abs())));
    out.logs().setPart(item, Math.log(fraction.abs()) + power * Math.log(2));
  }
}
