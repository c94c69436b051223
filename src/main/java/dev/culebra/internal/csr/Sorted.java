package dev.culebra.internal.csr;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;

/**
 * Keys in ascending order, and where each came from. The sort is a stable merge of any length,
 * where the vendors' sparse sorts take 32 bits only.
 */
public record Sorted(Indices keys, Indices order) {
  /** Sorts, overwriting {@code keys}, in which each {@code run} from the start already ascends. */
  public static Sorted of(Job job, Indices keys, long count, long run) {
    Sorted source = new Sorted(keys, job.indices(count, count));
    job.run(count, new CountUp(source.order));
    if (run >= count) {
      return source;
    }
    Sorted target = new Sorted(job.keys(count), job.indices(count, count));
    long chunk = job.chunk();
    for (long width = run; width < count; width *= 2) {
      job.run(Math.ceilDiv(count, chunk), new MergeRuns(source, target, count, width, chunk));
      Sorted merged = target;
      target = source;
      source = merged;
    }
    return source;
  }

  @Cpp("target.set(i, i);\n")
  public record CountUp(Indices target) implements Step {
    @Override
    public void at(long i) {
      target.set(i, i);
    }
  }

  /** Each item writes one chunk of the output, having searched for where its inputs begin. */
  @Cpp(
      """
      const index_t* keys = (const index_t*)source.keys.address;
      index_t stop = lesser(count, (i + 1) * chunk);
      LOOP for (index_t out = i * chunk; out < stop;) {
        index_t first = out - out % (2 * width);
        index_t middle = lesser(count, first + width), end = lesser(count, middle + width);
        index_t left = greater(first, out - (end - middle));
        LOOP for (index_t high = lesser(out, middle); left < high;) {
          index_t probe = (left + high) / 2;
          if (keys[probe] <= keys[middle + out - probe - 1]) left = probe + 1;
          else high = probe;
        }
        LOOP for (index_t right = middle + out - left; out < lesser(stop, end); out++) {
          index_t from = right == end || (left < middle && keys[left] <= keys[right]) ? left++ : right++;
          target.keys.set(out, keys[from]);
          target.order.set(out, source.order[from]);
        }
      }
      """)
  private record MergeRuns(Sorted source, Sorted target, long count, long width, long chunk)
      implements Step {
    @Override
    public void at(long i) {
      Indices keys = source.keys;
      long stop = Math.min(count, (i + 1) * chunk);
      for (long out = i * chunk; out < stop; ) {
        long first = out - out % (2 * width);
        long middle = Math.min(count, first + width);
        long end = Math.min(count, middle + width);
        long left = Math.max(first, out - (end - middle));
        for (long high = Math.min(out, middle); left < high; ) {
          long probe = (left + high) >>> 1;
          if (keys.get(probe) <= keys.get(middle + out - probe - 1)) {
            left = probe + 1;
          } else {
            high = probe;
          }
        }
        for (long right = middle + out - left; out < Math.min(stop, end); out++) {
          boolean takeLeft = right == end || (left < middle && keys.get(left) <= keys.get(right));
          long from = takeLeft ? left++ : right++;
          target.keys.set(out, keys.get(from));
          target.order.set(out, source.order.get(from));
        }
      }
    }
  }
}
