package dev.culebra.internal.csr;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;

/** Turns counts into positions. */
public final class Counts {
  private Counts() {}

  /** Replaces {@code n} counts by the n + 1 sums that precede them, and returns the last. */
  public static long positions(Job job, Indices counts, long n) {
    Strided all = counts.vector(n + 1);
    try (Call call = job.call().nest()) {
      PrimitiveFamily.on(call)
          .scan(all, Program.operator(all.kind(), Op.ADD), new Seed(true, 0, 0, true), all);
    }
    return job.fetch(counts, n);
  }
}
