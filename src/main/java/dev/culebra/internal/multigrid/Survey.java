package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * How a sample of the finest rows differs from a network's, whose links are negative and cancel the
 * diagonal entry.
 *
 * @param crossed the rows in which links that are not negative matter
 * @param unbalanced the rows that speak against the constant as the near-null vector
 */
record Survey(long samples, long crossed, long unbalanced) {
  private static final int MOST_SAMPLES = 1 << 16;

  /** The shares of its diagonal entry beyond which a row's sum, and its crossed links, count. */
  private static final double LEAST_SUM = 1e-3;

  private static final double LEAST_CROSSED = 0.05;

  /** It sees the matrix in the units, if they are present. */
  static Survey of(Job job, Rows a, Values units) {
    long samples = Math.min(a.all().rows(), MOST_SAMPLES);
    Indices votes = job.keys(samples + 1);
    job.run(
        samples, new Inspect(a, units, samples < a.all().rows(), LEAST_SUM, LEAST_CROSSED, votes));
    long counts = Counts.positions(job, votes, samples);
    return new Survey(samples, counts >> Integer.SIZE, (int) counts);
  }

  /** A boundary cuts links off, so where some are positive it unbalances a few rows too. */
  boolean doubtsConstant() {
    return 10 * unbalanced > crossed;
  }

  boolean isMostlyCrossed() {
    return 2 * crossed > samples;
  }

  /** A row's sum may be positive, as with a link to the ground, if its largest link is negative. */
  @Cpp(
      """
      const index_t row = scattered ? scramble(i) % a.all.rows : i;
      auto unit = [&](index_t line) { return units.address ? units[line] : make_scalar(1); };
      const scalar_t diagonal = a.diagonal(row) * unit(row);
      scalar_t sum = make_scalar(1), largest = {};
      double crossed = 0;
      const bool skipped = is_zero(diagonal) || a.is_hub(row);
      LOOP for (index_t at = a.all.offsets[row], end = skipped ? 0 : a.all.offsets[row + 1]; at < end; at++) {
        if (a.all.columns[at] == row) continue;
        scalar_t link = a.all.values[at] * unit(a.all.columns[at]) / diagonal;
        sum = sum + link, crossed += size_of(link) + real_part(link);
        if (size_of(link) > size_of(largest)) largest = link;
      }
      bool unbalanced = real_part(sum) < -leastSum || fabs(imag_part(sum)) > leastSum
          || (real_part(sum) > leastSum && real_part(largest) > 0);
      votes.set(i, (index_t)(crossed > leastCrossed) << 32 | unbalanced);
      """)
  private record Inspect(
      Rows a, Values units, boolean scattered, double leastSum, double leastCrossed, Indices votes)
      implements Step {
    @Override
    public void at(long sample) {
      Compressed all = a.all();
      long row = scattered ? Scramble.of(sample) % all.rows() : sample;
      Num diagonal = a.diagonal(row).times(unit(row));
      Num sum = Num.ONE;
      Num largest = Num.ZERO;
      double crossed = 0;
      boolean skipped = diagonal.isZero() || a.isHub(row);
      for (long at = all.start(row), end = skipped ? 0 : all.end(row); at < end; at++) {
        if (all.columns().get(at) != row) {
          Num link = all.values().get(at).times(unit(all.columns().get(at))).over(diagonal);
          sum = sum.plus(link);
          crossed += link.abs() + link.re();
          largest = link.abs() > largest.abs() ? link : largest;
        }
      }
      boolean unbalanced =
          sum.re() < -leastSum
              || Math.abs(sum.im()) > leastSum
              || (sum.re() > leastSum && largest.re() > 0);
      votes.set(sample, (crossed > leastCrossed ? 1L << Integer.SIZE : 0) | (unbalanced ? 1 : 0));
    }

    private Num unit(long row) {
      return units.isPresent() ? units.get(row) : Num.ONE;
    }
  }
}
