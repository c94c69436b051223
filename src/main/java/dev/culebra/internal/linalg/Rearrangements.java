package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;

/** Copies of dense matrices that move or drop elements. */
public final class Rearrangements {
  private Rearrangements() {}

  /**
   * Copies a triangle, and zeroes the rest.
   *
   * @param period the columns of each matrix, where several stand side by side
   */
  public static void triangle(Job job, Strided source, boolean lower, long period, Strided target) {
    job.run(target.count(), new CopyTriangle(source, lower, period, target));
  }

  @Cpp(
      """
      index_t row = i % target.rows, col = i / target.rows;
      bool inside = lower ? row >= col % period : row <= col % period;
      target.set(row, col, inside ? source.get(row, col) : make_scalar(0));
      """)
  private record CopyTriangle(Strided source, boolean lower, long period, Strided target)
      implements Step {
    @Override
    public void at(long i) {
      long row = i % target.rows();
      long col = i / target.rows();
      boolean inside = lower ? row >= col % period : row <= col % period;
      target.set(row, col, inside ? source.get(row, col) : Num.ZERO);
    }
  }

  /** Row i of the target is row {@code order[i]} of the source. */
  public static void permuteRows(Job job, Strided source, Indices order, Strided target) {
    job.run(target.count(), new PermuteRows(source, order, target));
  }

  @Cpp(
      """
      index_t row = i % target.rows, col = i / target.rows;
      target.set(row, col, source.get(order[row], col));
      """)
  private record PermuteRows(Strided source, Indices order, Strided target) implements Step {
    @Override
    public void at(long i) {
      long row = i % target.rows();
      long col = i / target.rows();
      target.set(row, col, source.get(order.get(row), col));
    }
  }

  /** Exchanges each of the first rows with the one that its pivot names, from 1, or undoes that. */
  public static void exchangeRows(Job job, Indices pivots, long count, boolean undo, Strided a) {
    job.run(a.cols(), new ExchangeRows(pivots, count, undo, a));
  }

  @Cpp(
      """
      LOOP for (index_t step = 0; step < count; step++) {
        index_t row = undo ? count - 1 - step : step, other = greater(row, lesser(pivots[row], a.rows) - 1);
        scalar_t held = a.get(row, i);
        a.set(row, i, a.get(other, i));
        a.set(other, i, held);
      }
      """)
  private record ExchangeRows(Indices pivots, long count, boolean undo, Strided a) implements Step {
    @Override
    public void at(long col) {
      for (long step = 0; step < count; step++) {
        long row = undo ? count - 1 - step : step;
        long other = Math.clamp(pivots.get(row) - 1, row, a.rows() - 1);
        Num held = a.get(row, col);
        a.set(row, col, a.get(other, col));
        a.set(other, col, held);
      }
    }
  }

  /** Transposes a square matrix where it lies. */
  public static void transpose(Job job, Strided a) {
    job.run(a.count(), new Transpose(a));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows;
      if (row > col) {
        scalar_t below = a.get(row, col);
        a.set(row, col, a.get(col, row));
        a.set(col, row, below);
      }
      """)
  private record Transpose(Strided a) implements Step {
    @Override
    public void at(long i) {
      long below = i % a.rows();
      long above = i / a.rows();
      if (below > above) {
        Num held = a.get(below, above);
        a.set(below, above, a.get(above, below));
        a.set(above, below, held);
      }
    }
  }
}
