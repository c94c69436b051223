package dev.culebra.internal.csr;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;

/** Keys in ascending order, and where each came from. Equal ones keep their order. */
public record Sorted(Indices keys, Indices order) {
  /** {@return keys that already ascend} */
  public static Sorted asGiven(Job job, Indices keys, long count) {
    Sorted all = new Sorted(keys, job.indices(count, count));
    job.countUp(all.order, count);
    return all;
  }

  /** Sorts keys from 0 to {@code largest}, in place. */
  public static Sorted of(Job job, Indices keys, long count, long largest) {
    Sorted all = asGiven(job, keys, count);
    if (count > 1) {
      try (Call call = job.call().nest()) {
        PrimitiveFamily.on(call)
            .radixSort(
                all.pairs(count),
                all.pairs(count),
                false,
                0,
                Long.SIZE - Long.numberOfLeadingZeros(largest | 1));
      }
    }
    return all;
  }

  /** Merges the first keys with the rest. Both ascend. */
  public static Sorted merged(Job job, Indices keys, long first, long count) {
    Sorted given = asGiven(job, keys, count);
    if (first == 0 || first == count) {
      return given;
    }
    Sorted all = new Sorted(job.keys(count), job.indices(count, count));
    Pairs both = given.pairs(count);
    PrimitiveFamily.on(job.call())
        .merge(
            both.slice(0, first),
            both.slice(first, count - first),
            Program.ascending(keys.kind()),
            all.pairs(count));
    return all;
  }

  private Pairs pairs(long count) {
    return new Pairs(keys.vector(count), order.vector(count).asBits());
  }
}
