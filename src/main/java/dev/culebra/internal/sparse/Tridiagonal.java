package dev.culebra.internal.sparse;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.List;

/** Solves tridiagonal systems: one with many right-hand sides, or many with one each. */
public final class Tridiagonal {
  /** How much larger than one rounding of its terms a residual may be. */
  private static final double ROUNDINGS = 256;

  /**
   * A system may be singular if all of b is within some roundings of its terms. Floats have few.
   */
  private static final double DROWNED_IN_SINGLE = 8;

  private static final long INFINITY_BITS = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);

  private Tridiagonal() {}

  /** Each diagonal has a column for each system. */
  public static void solve(
      DeviceStream stream,
      DeviceArray<?> lower,
      DeviceArray<?> diagonal,
      DeviceArray<?> upper,
      DeviceArray<?> b,
      long systems) {
    long n = Checks.rows(b);
    requireShape("lower", lower, Math.max(0, n - 1), systems, b);
    requireShape("diagonal", diagonal, n, systems, b);
    requireShape("upper", upper, Math.max(0, n - 1), systems, b);
    try (Job job = Job.queued(stream, b.type())) {
      Call call = job.call();
      List.of(lower, diagonal, upper).forEach(call::read);
      Strided target = Strided.write(call, b);
      if (target.count() == 0) {
        return;
      }
      Strided below = padded(job, Strided.of(lower), n, 1);
      Strided main = padded(job, Strided.of(diagonal), n, 0);
      Strided above = padded(job, Strided.of(upper), n, 0);
      double epsilon = job.precision().epsilon();
      if (!SparseFamily.on(job).solvesTridiagonal(target)) {
        job.run(
            systems,
            new Eliminate(below, main, above, target, Indices.NONE, Indices.NONE, epsilon));
        return;
      }
      // A vendor pivots too little or not at all, so a system that it fails is solved again.
      Strided x = Moves.copyOf(call, target);
      SparseFamily.on(job).solveTridiagonal(job, below, main, above, x);
      Indices sound = job.keys(systems);
      Indices seen = job.keys(systems);
      Indices headroom = job.keys(x.cols());
      job.fill(seen.address(), systems * Long.BYTES, 0);
      job.fill(sound.address(), systems * Long.BYTES, 1);
      Moves.fill(
          call,
          Strided.packed(ElementKind.I64, headroom.address(), x.cols(), 1),
          Bits.of(ElementKind.I64, INFINITY_BITS));
      double drowned = epsilon * (job.precision().isSingle() ? DROWNED_IN_SINGLE : ROUNDINGS);
      job.run(x.count(), new MeasureSolutions(x, headroom));
      job.run(
          x.count(),
          new CheckSolutions(
              below, main, above, target, x, headroom, ROUNDINGS * epsilon, drowned, sound, seen));
      job.run(x.count(), new TakeSolutions(x, x.cols() / systems, sound, seen, target));
      job.run(systems, new Eliminate(below, main, above, target, sound, seen, epsilon));
    }
  }

  private static void requireShape(
      String name, DeviceArray<?> band, long rows, long cols, DeviceArray<?> b) {
    if (Checks.rows(band) != rows || Checks.cols(band) != cols || band.type() != b.type()) {
      throw new IllegalArgumentException(
          "%s is %s, but b is %s, which needs %d x %d".formatted(name, band, b, rows, cols));
    }
  }

  private static Strided padded(Job job, Strided band, long n, long firstRow) {
    Strided copy = job.dense(n, band.cols());
    if (band.rows() < n) {
      Combination.scale(job, Num.ZERO, copy.slice(firstRow == 0 ? n - 1 : 0, 1));
    }
    Moves.copy(job.call(), band, copy.slice(firstRow, band.rows()));
    return copy;
  }

  /** Leaves, for each column, how far below the bits of infinity those of its largest size are. */
  @Cpp(
      """
      scalar_t value = x.get(i % x.rows, i / x.rows);
      index_t bits = __double_as_longlong(is_finite(value) ? size_of(value) : 0);
      headroom.lower(i / x.rows, 0x7ff0000000000000LL - bits);
      """)
  private record MeasureSolutions(Strided x, Indices headroom) implements Step {
    @Override
    public void at(long i) {
      Num value = x.get(i % x.rows(), i / x.rows());
      double size = value.isFinite() ? x.values().rounded(value.abs()) : 0;
      headroom.lower(i / x.rows(), INFINITY_BITS - Double.doubleToRawLongBits(size));
    }
  }

  @Cpp(
      """
      index_t row = i % x.rows, col = i / x.rows, system = col / (x.cols / main.cols);
      scalar_t l = lower.get(row, system), d = main.get(row, system), u = upper.get(row, system);
      scalar_t rest = b.get(row, col) - d * x.get(row, col);
      if (row > 0) rest = rest - l * x.get(row - 1, col);
      if (row + 1 < x.rows) rest = rest - u * x.get(row + 1, col);
      double largest = __longlong_as_double(0x7ff0000000000000LL - headroom[col]);
      double allowed = tolerance * (size_of(l) + size_of(d) + size_of(u)) * largest;
      if (!(size_of(rest) <= allowed)) sound.set(system, 0);
      if (size_of(b.get(row, col)) >= drowned * size_of(d) * size_of(x.get(row, col))) seen.set(system, 1);
      """)
  private record CheckSolutions(
      Strided lower,
      Strided main,
      Strided upper,
      Strided b,
      Strided x,
      Indices headroom,
      double tolerance,
      double drowned,
      Indices sound,
      Indices seen)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % x.rows();
      long col = i / x.rows();
      long system = col / (x.cols() / main.cols());
      Num l = lower.get(row, system);
      Num d = main.get(row, system);
      Num u = upper.get(row, system);
      Num rest = b.get(row, col).minus(d.times(x.get(row, col)));
      rest = row > 0 ? rest.minus(l.times(x.get(row - 1, col))) : rest;
      rest = row + 1 < x.rows() ? rest.minus(u.times(x.get(row + 1, col))) : rest;
      double largest = Double.longBitsToDouble(INFINITY_BITS - headroom.get(col));
      if (!(rest.abs() <= tolerance * (l.abs() + d.abs() + u.abs()) * largest)) {
        sound.set(system, 0);
      }
      if (b.get(row, col).abs() >= drowned * d.abs() * x.get(row, col).abs()) {
        seen.set(system, 1);
      }
    }
  }

  @Cpp(
      """
      index_t row = i % x.rows, col = i / x.rows;
      if (sound[col / sides] && seen[col / sides]) target.set(row, col, x.get(row, col));
      """)
  private record TakeSolutions(Strided x, long sides, Indices sound, Indices seen, Strided target)
      implements Step {
    @Override
    public void at(long i) {
      long col = i / x.rows();
      if (sound.get(col / sides) != 0 && seen.get(col / sides) != 0) {
        target.set(i % x.rows(), col, x.get(i % x.rows(), col));
      }
    }
  }

  /**
   * Elimination, for the systems not known to be sound. It exchanges two rows where that gives the
   * larger product of pivots, which no scaling changes, and makes a pivot NaN that is within its
   * own rounding error. A row's place in {@code lower}, once used, holds its fill two to the right.
   */
  @Cpp(
      """
      if (sound.address && sound[i] && seen[i]) return;
      auto swap_rows = [](Strided above, Strided below, index_t row, index_t col) {
        scalar_t held = above.get(row, col);
        above.set(row, col, below.get(row + 1, col));
        below.set(row + 1, col, held);
      };
      auto subtract_row = [](scalar_t factor, Strided above, Strided below, index_t row, index_t col) {
        below.set(row + 1, col, below.get(row + 1, col) - factor * above.get(row, col));
      };
      index_t n = b.rows, sides = b.cols / main.cols, first = i * sides, end = first + sides;
      double error = 0;
      LOOP for (index_t row = 0; row + 1 < n; row++) {
        lower.set(row, i, make_scalar(0));
        double pivot = size_of(main.get(row, i)), below = size_of(lower.get(row + 1, i)), next = size_of(main.get(row + 1, i));
        bool exchanged = below > 0 && (pivot == 0 || size_of(upper.get(row, i)) / pivot > next / below);
        if (!exchanged && pivot <= error) main.set(row, i, make_scalar(__longlong_as_double(-1)));
        if (exchanged) {
          swap_rows(main, lower, row, i);
          swap_rows(upper, main, row, i);
          swap_rows(lower, upper, row, i);
          LOOP for (index_t side = first; side < end; side++) swap_rows(b, b, row, side);
        }
        scalar_t factor = lower.get(row + 1, i) / main.get(row, i);
        double term = size_of(factor) * size_of(upper.get(row, i));
        double carried = !exchanged ? error / pivot * term : row + 2 == n ? error / below * next : 0;
        error = carried + epsilon * (size_of(main.get(row + 1, i)) + term);
        subtract_row(factor, upper, main, row, i);
        subtract_row(factor, lower, upper, row, i);
        LOOP for (index_t side = first; side < end; side++) subtract_row(factor, b, b, row, side);
      }
      if (size_of(main.get(n - 1, i)) <= error) main.set(n - 1, i, make_scalar(__longlong_as_double(-1)));
      LOOP for (index_t side = first; side < end; side++) {
        LOOP for (index_t row = n - 1; row >= 0; row--) {
          scalar_t sum = b.get(row, side);
          if (row + 1 < n) sum = sum - upper.get(row, i) * b.get(row + 1, side);
          if (row + 2 < n) sum = sum - lower.get(row, i) * b.get(row + 2, side);
          b.set(row, side, sum / main.get(row, i));
        }
      }
      """)
  private record Eliminate(
      Strided lower,
      Strided main,
      Strided upper,
      Strided b,
      Indices sound,
      Indices seen,
      double epsilon)
      implements Step {
    @Override
    public void at(long system) {
      if (sound.isPresent() && sound.get(system) != 0 && seen.get(system) != 0) {
        return;
      }
      long n = b.rows();
      long sides = b.cols() / main.cols();
      Strided x = b.columns(system * sides, sides);
      double error = 0;
      for (long row = 0; row + 1 < n; row++) {
        error = eliminate(system, row, x, error);
      }
      if (main.get(n - 1, system).abs() <= error) {
        main.set(n - 1, system, Num.real(Double.NaN));
      }
      for (long side = 0; side < sides; side++) {
        for (long row = n - 1; row >= 0; row--) {
          Num sum = x.get(row, side);
          if (row + 1 < n) {
            sum = sum.minus(upper.get(row, system).times(x.get(row + 1, side)));
          }
          if (row + 2 < n) {
            sum = sum.minus(lower.get(row, system).times(x.get(row + 2, side)));
          }
          x.set(row, side, sum.over(main.get(row, system)));
        }
      }
    }

    /** {@return a bound on the next pivot's rounding error}, given that of this row's. */
    private double eliminate(long system, long row, Strided x, double error) {
      lower.set(row, system, Num.ZERO);
      double pivot = main.get(row, system).abs();
      double below = lower.get(row + 1, system).abs();
      double next = main.get(row + 1, system).abs();
      boolean exchanged =
          below > 0 && (pivot == 0 || upper.get(row, system).abs() / pivot > next / below);
      if (!exchanged && pivot <= error) {
        main.set(row, system, Num.real(Double.NaN));
      }
      if (exchanged) {
        swap(main, lower, row, system);
        swap(upper, main, row, system);
        swap(lower, upper, row, system);
        for (long side = 0; side < x.cols(); side++) {
          swap(x, x, row, side);
        }
      }
      Num factor = lower.get(row + 1, system).over(main.get(row, system));
      double term = factor.abs() * upper.get(row, system).abs();
      // Carried through exchanges, the bound would grow far faster than the error does.
      double carried =
          !exchanged ? error / pivot * term : row + 2 == b.rows() ? error / below * next : 0;
      double nextError = carried + epsilon * (main.get(row + 1, system).abs() + term);
      subtract(factor, upper, main, row, system);
      subtract(factor, lower, upper, row, system);
      for (long side = 0; side < x.cols(); side++) {
        subtract(factor, x, x, row, side);
      }
      return nextError;
    }

    private static void swap(Strided above, Strided below, long row, long col) {
      Num held = above.get(row, col);
      above.set(row, col, below.get(row + 1, col));
      below.set(row + 1, col, held);
    }

    private static void subtract(Num factor, Strided above, Strided below, long row, long col) {
      below.set(row + 1, col, below.get(row + 1, col).minus(factor.times(above.get(row, col))));
    }
  }
}
