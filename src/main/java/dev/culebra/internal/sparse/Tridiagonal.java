package dev.culebra.internal.sparse;

import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.internal.Call;

/** Solves tridiagonal systems: one with many right-hand sides, or many with one each. */
public final class Tridiagonal {
  private Tridiagonal() {}

  /** Each diagonal has a column for each system. */
  public static void solve(
      DeviceStream stream,
      DeviceMemory<?> lower,
      DeviceMemory<?> diagonal,
      DeviceMemory<?> upper,
      DeviceMemory<?> b,
      long systems) {
    long n = Dense.rowsOf(b);
    requireShape("lower", lower, Math.max(0, n - 1), systems, b);
    requireShape("diagonal", diagonal, n, systems, b);
    requireShape("upper", upper, Math.max(0, n - 1), systems, b);
    try (Job job = Job.queued(stream, b.type())) {
      Call call = job.call();
      Dense below = padded(job, Dense.read(call, lower), n, 1);
      Dense main = padded(job, Dense.read(call, diagonal), n, 0);
      Dense above = padded(job, Dense.read(call, upper), n, 0);
      Dense target = Dense.write(call, b);
      if (target.count() == 0) {
        return;
      }
      Dense x = Combination.packed(job, target);
      if (!job.backend().trySolveTridiagonal(job, below, main, above, x)) {
        job.run(systems, new Eliminate(below, main, above, x));
      }
      if (!target.isPacked()) {
        Combination.copy(job, x, target);
      }
    }
  }

  private static void requireShape(
      String name, DeviceMemory<?> band, long rows, long cols, DeviceMemory<?> b) {
    if (Dense.rowsOf(band) != rows || Dense.colsOf(band) != cols || band.type() != b.type()) {
      throw new IllegalArgumentException(
          "%s is %s, but b is %s, which needs %d x %d".formatted(name, band, b, rows, cols));
    }
  }

  private static Dense padded(Job job, Dense band, long n, long firstRow) {
    Dense copy = job.dense(n, band.cols());
    if (band.rows() < n) {
      Combination.scale(job, Num.ZERO, copy.rows(firstRow == 0 ? n - 1 : 0, 1));
    }
    Combination.copy(job, band, copy.rows(firstRow, band.rows()));
    return copy;
  }

  /**
   * Partial pivoting. A row's place in {@code lower}, once used, holds its fill two to the right.
   */
  private record Eliminate(Dense lower, Dense main, Dense upper, Dense b) implements Step {
    @Override
    public void at(long system) {
      long n = b.rows();
      long sides = b.cols() / main.cols();
      Dense x = b.columns(system * sides, sides);
      for (long row = 0; row + 1 < n; row++) {
        eliminate(system, row, x);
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

    private void eliminate(long system, long row, Dense x) {
      lower.set(row, system, Num.ZERO);
      if (lower.get(row + 1, system).abs() > main.get(row, system).abs()) {
        swap(main, lower, row, system);
        swap(upper, main, row, system);
        swap(lower, upper, row, system);
        for (long side = 0; side < x.cols(); side++) {
          swap(x, x, row, side);
        }
      }
      Num factor = lower.get(row + 1, system).over(main.get(row, system));
      subtract(factor, upper, main, row, system);
      subtract(factor, lower, upper, row, system);
      for (long side = 0; side < x.cols(); side++) {
        subtract(factor, x, x, row, side);
      }
    }

    private static void swap(Dense above, Dense below, long row, long col) {
      Num held = above.get(row, col);
      above.set(row, col, below.get(row + 1, col));
      below.set(row + 1, col, held);
    }

    private static void subtract(Num factor, Dense above, Dense below, long row, long col) {
      below.set(row + 1, col, below.get(row + 1, col).minus(factor.times(above.get(row, col))));
    }
  }
}
