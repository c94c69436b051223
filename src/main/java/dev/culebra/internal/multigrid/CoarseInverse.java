package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * The inverse of the coarsest matrix, with every entry stored, so that its solve is one product. A
 * pivot that has cancelled is replaced by the diagonal entry, which pins a singular matrix down.
 *
 * <p>A pivot is the energy of a vector, and inherits the rounding of every row that the vector
 * touches. So the rows' sizes are eliminated alongside, and give each pivot a size of its own. The
 * largest rows come last and are the ones pinned, since a solution that is 0 there rounds least.
 */
record CoarseInverse(Smoother level, Compressed inverse) {
  static final int LARGEST = 256;

  /** A pivot of at most so many roundings of its size has cancelled. */
  private static final int NOISE = 2;

  static CoarseInverse of(Job job, Owner owner, Smoother level) {
    long n = level.a().all().rows();
    CoarseInverse made =
        new CoarseInverse(level, Csr.temporary(job, n, n, n * n).giveTo(job, owner));
    made.refresh(job);
    return made;
  }

  void refresh(Job job) {
    long n = inverse.rows();
    Tableau[] turns = {
      new Tableau(inverse.values(), job.values(n * n)),
      new Tableau(job.values(n * n), job.values(n * n))
    };
    job.run(n * n, new Spread(level, inverse, turns[(int) (n % 2)]));
    Indices order = job.indices(n, n);
    job.run(n, new Rank(level.sizes(), n, order));
    for (int k = 0; k < n; k++) {
      int from = (int) ((n - k) % 2);
      job.run(
          n * n,
          new Eliminate(
              level,
              order.from(k),
              NOISE * job.precision().epsilon(),
              turns[from],
              turns[1 - from]));
    }
  }

  /** Two dense matrices, row by row. */
  private record Tableau(Values entries, Values sizes) {}

  @Cpp(
      """
      const Compressed& a = level.a.all;
      index_t row = i / a.rows, col = i % a.rows, at = a.find(row, col);
      if (col == 0) dense.offsets.set(row + 1, i + a.rows);
      if (i == 0) dense.offsets.set(0, 0);
      dense.columns.set(i, col);
      to.entries[i] = at < 0 ? make_scalar(0) : a.values[at];
      to.sizes[i] = row == col ? level.sizes[row] : make_scalar(0);
      """)
  private record Spread(Smoother level, Compressed dense, Tableau to) implements Step {
    @Override
    public void at(long i) {
      Compressed a = level.a().all();
      long row = i / a.rows();
      long col = i % a.rows();
      long at = a.find(row, col);
      if (col == 0) {
        dense.offsets().set(row + 1, i + a.rows());
      }
      if (i == 0) {
        dense.offsets().set(0, 0);
      }
      dense.columns().set(i, col);
      to.entries.set(i, at < 0 ? Num.ZERO : a.values().get(at));
      to.sizes.set(i, row == col ? level.sizes().get(row) : Num.ZERO);
    }
  }

  /** It compares bits, so that it gives a permutation even if a size is NaN. */
  @Cpp(
      """
      index_t own = __double_as_longlong(real_part(sizes[i])), rank = 0;
      for (index_t row = 0; row < n; row++) {
        index_t other = __double_as_longlong(real_part(sizes[row]));
        rank += other < own || (other == own && row < i);
      }
      order.set(rank, i);
      """)
  private record Rank(Values sizes, long n, Indices order) implements Step {
    @Override
    public void at(long i) {
      long own = Double.doubleToRawLongBits(sizes.get(i).re());
      long rank = 0;
      for (long row = 0; row < n; row++) {
        long other = Double.doubleToRawLongBits(sizes.get(row).re());
        rank += other < own || (other == own && row < i) ? 1 : 0;
      }
      order.set(rank, i);
    }
  }

  /** A step of Gauss-Jordan inversion, with the row that {@code next} points at. */
  @Cpp(
      """
      index_t k = next[0], n = level.a.all.rows, row = i / n, col = i % n;
      scalar_t pivot = from.entries[k * n + k];
      if (size_of(pivot) <= noise * real_part(from.sizes[k * n + k])) pivot = level.a.diagonal(k);
      auto over = [&](scalar_t entry) { return is_zero(level.scale[k]) ? make_scalar(0) : entry / pivot; };
      scalar_t above = over(col == k ? make_scalar(1) : from.entries[k * n + col]);
      to.entries[i] = row == k ? above : (col == k ? make_scalar(0) : from.entries[i]) - from.entries[row * n + k] * above;
      if (fmin(real_part(level.sizes[row]), real_part(level.sizes[col])) < real_part(level.sizes[k])) return;
      auto mixed = [&](index_t line) { return from.sizes[line * n + col] - from.sizes[line * n + k] * above; };
      to.sizes[i] = mixed(row) - conjugate(over(from.entries[k * n + row])) * mixed(k);
      """)
  private record Eliminate(Smoother level, Indices next, double noise, Tableau from, Tableau to)
      implements Step {
    @Override
    public void at(long i) {
      long k = next.get(0);
      long n = level.a().all().rows();
      long row = i / n;
      long col = i % n;
      Values entries = from.entries;
      boolean cancelled = entries.sizeOf(k * n + k) <= noise * from.sizes.get(k * n + k).re();
      Num pivot = cancelled ? level.a().diagonal(k) : entries.get(k * n + k);
      Num inverse = level.scale().get(k).isZero() ? Num.ZERO : Num.ONE.over(pivot);
      Num above = col == k ? inverse : entries.get(k * n + col).times(inverse);
      to.entries.set(
          i,
          row == k
              ? above
              : (col == k ? Num.ZERO : entries.get(i))
                  .minus(entries.get(row * n + k).times(above)));
      Values sizes = level.sizes();
      if (Math.min(sizes.get(row).re(), sizes.get(col).re()) >= sizes.get(k).re()) {
        Num left = entries.get(k * n + row).times(inverse).conjugate();
        to.sizes.set(i, mixed(row * n, col, above).minus(left.times(mixed(k * n, col, above))));
      }
    }

    private Num mixed(long line, long col, Num above) {
      return from.sizes.get(line + col).minus(from.sizes.get(line + next.get(0)).times(above));
    }
  }
}
