package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * The links between a level's nodes that coarsening heeds. A link's weight is its conductance, as
 * if the matrix were a network: the entry's negative part, in the units of the near-null vector.
 * Both graphs have the same rows, each with a loop, and a link that one leaves out is a loop too.
 *
 * @param strong the links that are heavy for both of their nodes, with their weights
 * @param reach the links that are heavy for their row, as from soft material into stiff
 * @param heaviest the neighbour across each node's heaviest link, {@link #NONE} or {@link #HUB}
 */
record Links(Compressed strong, Compressed reach, Indices heaviest) {
  /** For a node that smoothing alone resolves. */
  static final long NONE = -1;

  /** For a hub, which has no links of its own. */
  static final long HUB = -2;

  /** A node whose links make up less of its diagonal entry needs no coarser level. */
  private static final double LEAST_SHARE = 0.25;

  /** A node with so many links, or twice the average if that is more, still reaches them all. */
  private static final int WIDE = 8;

  /** They last as long as the job. The thresholds are shares of a node's heaviest link. */
  static Links of(Job job, Compressed a, Values units, double strength, double reach) {
    long n = a.rows();
    Weights weights = new Weights(Rows.of(a), units, Math.min(strength, reach));
    Values peaks = job.values(n);
    Indices heaviest = job.indices(n, n);
    Indices starts = job.indices(n + 1, n + a.nnz());
    job.run(n, new Measure(weights, LEAST_SHARE, peaks, heaviest, starts));
    long count = Counts.positions(job, starts, n);
    Compressed strong =
        new Compressed(n, n, count, starts, job.indices(count, n + a.nnz()), job.values(count));
    Links links = new Links(strong, strong.withColumns(job.indices(count, n + a.nnz())), heaviest);
    job.run(n, new Select(weights, peaks, strength, Math.max(WIDE, 2 * (a.nnz() / n)), links));
    return links;
  }

  /** Absent units are all 1. A link is kept if it has the share {@code least} of the heaviest. */
  @Cpp(
      """
      METHOD scalar_t unit(index_t row) const { return units.address ? units[row] : make_scalar(1); }
      METHOD scalar_t factor(index_t row) const { return -conjugate(a.sign(row) * unit(row)); }
      METHOD double of(scalar_t factor, index_t at) const { return real_part(factor * a.all.values[at] * unit(a.all.columns[at])); }
      METHOD bool keeps(double weight, double peak) const { return weight > 0 && weight >= least * peak; }
      """)
  private record Weights(Rows a, Values units, double least) {
    Num unit(long row) {
      return units.isPresent() ? units.get(row) : Num.ONE;
    }

    Num factor(long row) {
      return a.sign(row).times(unit(row)).conjugate().negated();
    }

    /** That of a diagonal entry is negative. */
    double of(Num factor, long at) {
      Values values = a.all().values();
      return values.rounded(
          factor.times(values.get(at)).times(unit(a.all().columns().get(at))).re());
    }

    boolean keeps(double weight, double peak) {
      return weight > 0 && weight >= least * peak;
    }
  }

  /** A node with no heaviest neighbour has a peak of 0. */
  @Cpp(
      """
      const Compressed& a = weights.a.all;
      const index_t NONE = -1, HUB = -2, start = a.offsets[i], end = a.offsets[i + 1];
      const bool hub = weights.a.is_hub(i);
      const scalar_t factor = weights.factor(i);
      index_t neighbour = hub ? HUB : NONE, count = 1;
      double peak = 0, sum = 0, diagonal = 0;
      for (index_t at = start; at < end && !hub; at++) {
        double weight = weights.of(factor, at);
        if (a.columns[at] == i) diagonal = -weight;
        if (weight > 0) sum += weight;
        if (weight > peak) peak = weight, neighbour = a.columns[at];
      }
      if (!hub && sum <= leastShare * diagonal) peak = 0, neighbour = NONE;
      for (index_t at = start; at < end && peak > 0; at++) count += weights.keeps(weights.of(factor, at), peak);
      peaks[i] = make_scalar((real_t)peak);
      heaviest.set(i, neighbour);
      counts.set(i, count);
      """)
  private record Measure(
      Weights weights, double leastShare, Values peaks, Indices heaviest, Indices counts)
      implements Step {
    @Override
    public void at(long node) {
      Compressed a = weights.a.all();
      boolean hub = weights.a.isHub(node);
      Num factor = weights.factor(node);
      long neighbour = hub ? HUB : NONE;
      double peak = 0;
      double sum = 0;
      double diagonal = 0;
      for (long at = a.start(node); at < a.end(node) && !hub; at++) {
        double weight = weights.of(factor, at);
        diagonal = a.columns().get(at) == node ? -weight : diagonal;
        sum += weight > 0 ? weight : 0;
        if (weight > peak) {
          peak = weight;
          neighbour = a.columns().get(at);
        }
      }
      if (!hub && sum <= leastShare * diagonal) {
        peak = 0;
        neighbour = NONE;
      }
      long count = 1;
      for (long at = a.start(node); at < a.end(node) && peak > 0; at++) {
        count += weights.keeps(weights.of(factor, at), peak) ? 1 : 0;
      }
      peaks.set(node, Num.real(peak));
      heaviest.set(node, neighbour);
      counts.set(node, count);
    }
  }

  /**
   * A node with more links than the widest reaches none, since it would couple all their ends. It
   * fills exactly the room that was counted, even if a weight is now rounded otherwise.
   */
  @Cpp(
      """
      const Compressed& a = weights.a.all;
      const scalar_t factor = weights.factor(i);
      const double peak = real_part(peaks[i]);
      index_t place = links.strong.offsets[i], last = links.strong.offsets[i + 1] - 1;
      const bool reaches = last - place <= widest;
      auto put = [&](index_t strong, index_t reached, double weight) {
        links.strong.columns.set(place, strong);
        links.reach.columns.set(place, reached);
        links.strong.values[place++] = make_scalar((real_t)weight);
      };
      for (index_t at = a.offsets[i], end = a.offsets[i + 1]; at < end && place < last; at++) {
        double weight = weights.of(factor, at);
        if (!weights.keeps(weight, peak)) continue;
        index_t col = a.columns[at];
        double other = real_part(peaks[col]);
        put(other > 0 && weight >= strength * fmax(peak, other) ? col : i, reaches ? col : i, weight);
      }
      LOOP while (place <= last) put(i, i, 0);
      """)
  private record Select(Weights weights, Values peaks, double strength, long widest, Links links)
      implements Step {
    @Override
    public void at(long node) {
      Compressed a = weights.a.all();
      Num factor = weights.factor(node);
      double peak = peaks.get(node).re();
      long place = links.strong.start(node);
      long last = links.strong.end(node) - 1;
      boolean reaches = last - place <= widest;
      for (long at = a.start(node); at < a.end(node) && place < last; at++) {
        double weight = weights.of(factor, at);
        if (weights.keeps(weight, peak)) {
          long col = a.columns().get(at);
          double other = peaks.get(col).re();
          boolean isStrong = other > 0 && weight >= strength * Math.max(peak, other);
          put(place++, isStrong ? col : node, reaches ? col : node, weight);
        }
      }
      while (place <= last) {
        put(place++, node, node, 0);
      }
    }

    private void put(long place, long strong, long reached, double weight) {
      links.strong.columns().set(place, strong);
      links.reach.columns().set(place, reached);
      links.strong.values().set(place, Num.real(weight));
    }
  }
}
