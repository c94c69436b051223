package dev.culebra.internal.csr;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;

/** Turns counts into positions. */
public final class Counts {
  private Counts() {}

  /** Replaces {@code n} counts by the n + 1 sums that precede them, and returns the last. */
  public static long positions(Job job, Indices counts, long n) {
    scan(job, counts, n);
    return job.fetch(counts, n);
  }

  private static void scan(Job job, Indices counts, long n) {
    long chunk = job.chunk();
    long chunks = Math.ceilDiv(n + 1, chunk);
    Indices starts = counts;
    if (chunks > 1) {
      starts = job.keys(chunks + 1);
      job.run(chunks, new SumChunks(counts, n, chunk, starts));
      scan(job, starts, chunks);
    }
    job.run(chunks, new ScanChunks(counts, n, chunk, starts));
  }

  @Cpp(
      """
      index_t sum = 0;
      LOOP for (index_t at = i * chunk; at < lesser(n, (i + 1) * chunk); at++) sum += counts[at];
      sums.set(i, sum);
      """)
  private record SumChunks(Indices counts, long n, long chunk, Indices sums) implements Step {
    @Override
    public void at(long i) {
      long sum = 0;
      for (long at = i * chunk; at < Math.min(n, (i + 1) * chunk); at++) {
        sum += counts.get(at);
      }
      sums.set(i, sum);
    }
  }

  @Cpp(
      """
      index_t sum = i == 0 ? 0 : starts[i];
      LOOP for (index_t at = i * chunk; at < lesser(n + 1, (i + 1) * chunk); at++) {
        index_t count = at < n ? counts[at] : 0;
        counts.set(at, sum);
        sum += count;
      }
      """)
  private record ScanChunks(Indices counts, long n, long chunk, Indices starts) implements Step {
    @Override
    public void at(long i) {
      long sum = i == 0 ? 0 : starts.get(i);
      for (long at = i * chunk; at < Math.min(n + 1, (i + 1) * chunk); at++) {
        long count = at < n ? counts.get(at) : 0;
        counts.set(at, sum);
        sum += count;
      }
    }
  }
}
