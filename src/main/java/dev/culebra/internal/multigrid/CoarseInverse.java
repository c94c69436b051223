package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Values;

/**
 * The inverse of the coarsest matrix, with every entry stored, so that its solve is one product. A
 * pivot that has cancelled is replaced by the diagonal entry, which pins a singular matrix down.
 */
record CoarseInverse(Smoother level, Compressed inverse) {
  static final int LARGEST = 256;

  static CoarseInverse of(Job job, Owner owner, Smoother level) {
    long n = level.a().rows();
    CoarseInverse made =
        new CoarseInverse(level, Csr.temporary(job, n, n, n * n).giveTo(job, owner));
    made.refresh(job);
    return made;
  }

  void refresh(Job job) {
    long n = inverse.rows();
    Values[] turns = {inverse.values(), job.values(n * n)};
    job.run(n * n, new Spread(level.a(), inverse.withValues(turns[(int) (n % 2)])));
    for (int k = 0; k < n; k++) {
      int from = (int) ((n - k) % 2);
      job.run(
          n * n,
          new Eliminate(level, k, n * job.precision().epsilon(), turns[from], turns[1 - from]));
    }
  }

  @Cpp(
      """
      index_t row = i / a.rows, col = i % a.rows, at = a.find(row, col);
      if (col == 0) dense.offsets.set(row + 1, i + a.rows);
      if (i == 0) dense.offsets.set(0, 0);
      dense.columns.set(i, col);
      dense.values[i] = at < 0 ? make_scalar(0) : a.values[at];
      """)
  private record Spread(Compressed a, Compressed dense) implements Step {
    @Override
    public void at(long i) {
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
      dense.values().set(i, at < 0 ? Num.ZERO : a.values().get(at));
    }
  }

  /** Step k of Gauss-Jordan inversion. */
  @Cpp(
      """
      index_t n = level.a.rows, row = i / n, col = i % n;
      scalar_t pivot = from[k * n + k];
      if (size_of(pivot) <= noise * real_part(level.sizes[k])) pivot = level.a.values[level.a.find(k, k)];
      scalar_t above = is_zero(level.scale[k]) ? make_scalar(0) : (col == k ? make_scalar(1) : from[k * n + col]) / pivot;
      to[i] = row == k ? above : (col == k ? make_scalar(0) : from[i]) - from[row * n + k] * above;
      """)
  private record Eliminate(Smoother level, long k, double noise, Values from, Values to)
      implements Step {
    @Override
    public void at(long i) {
      long n = level.a().rows();
      long row = i / n;
      long col = i % n;
      boolean cancelled = from.sizeOf(k * n + k) <= noise * level.sizes().get(k).re();
      Num pivot = cancelled ? level.a().values().get(level.a().find(k, k)) : from.get(k * n + k);
      Num above =
          level.scale().get(k).isZero()
              ? Num.ZERO
              : (col == k ? Num.ONE : from.get(k * n + col)).over(pivot);
      to.set(
          i,
          row == k
              ? above
              : (col == k ? Num.ZERO : from.get(i)).minus(from.get(row * n + k).times(above)));
    }
  }
}
