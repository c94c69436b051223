package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import java.util.function.Consumer;

/**
 * A level's nodes, in groups of strongly coupled neighbours. A node is one block of rows.
 *
 * <p>The groups grow around roots that are at least three links apart. Roots are chosen by a hash,
 * and no step reads what it writes, so they are the same in each run. A hub is a root too. A node
 * with no strong link goes where its heaviest leads.
 *
 * @param labels each node's aggregate, or -1 for a node that smoothing alone resolves
 * @param reach the links along which interpolation spreads them
 */
record Aggregates(Indices labels, long count, Compressed reach) {
  /** A node's key is its state, times this, plus its hash. */
  private static final long STATE = 1L << 61;

  private static final long OUT = 0;
  private static final long OPEN = 1;
  private static final long ROOT = 2;

  /** The rounds of choosing roots between two looks from the host. */
  private static final int ROUNDS = 3;

  /** Each hop leads to a much heavier link, so few are needed. */
  private static final int MOST_HOPS = 64;

  /** They last as long as the job. */
  static Aggregates of(Job job, Links links) {
    Compressed strong = links.strong();
    long n = strong.rows();
    Indices keys = job.keys(n);
    Indices nearby = job.keys(n);
    job.run(n, new DrawKeys(links, keys, nearby));
    Consumer<FailedCheck.Report> rounds =
        report -> {
          for (int left = ROUNDS; left > 0; left--) {
            job.run(n, new SpreadKeys(strong, keys, nearby));
            job.run(
                n,
                new Decide(strong, nearby, keys, left == 1 ? report : FailedCheck.Report.NOWHERE));
          }
        };
    for (boolean open = true; open; ) {
      open = FailedCheck.during(job, rounds) != null;
    }
    Indices places = job.indices(n + 1, n);
    job.run(n, new MarkRoots(keys, places));
    long count = Counts.positions(job, places, n);
    Indices labels = job.indices(n, n);
    job.run(n, new LabelRoots(places, labels));
    job.run(n, new Join(strong, labels, places));
    job.run(n, new Join(strong, places, labels));
    job.run(n, new Follow(links.heaviest(), MOST_HOPS, labels, places));
    return new Aggregates(places, count, links.reach());
  }

  @Cpp(
      """
      const index_t OUT = 0, OPEN = 1, ROOT = 2, HUB = -2;
      index_t state = links.heaviest[i] == HUB ? ROOT : OUT;
      LOOP for (index_t at = links.strong.offsets[i], end = links.strong.offsets[i + 1]; at < end && state == OUT; at++) {
        if (links.strong.columns[at] != i) state = OPEN;
      }
      keys.set(i, state << 61 | scramble(i));
      nearby.set(i, OPEN << 61);
      """)
  private record DrawKeys(Links links, Indices keys, Indices nearby) implements Step {
    @Override
    public void at(long node) {
      Compressed strong = links.strong();
      long state = links.heaviest().get(node) == Links.HUB ? ROOT : OUT;
      for (long at = strong.start(node); at < strong.end(node) && state == OUT; at++) {
        state = strong.columns().get(at) != node ? OPEN : OUT;
      }
      keys.set(node, state * STATE + Scramble.of(node));
      nearby.set(node, OPEN * STATE);
    }
  }

  /** Every row of the graph has a loop, so a node is among its own neighbours. */
  private static long greatestNear(Compressed strong, Indices keys, long node) {
    long greatest = 0;
    for (long at = strong.start(node); at < strong.end(node); at++) {
      greatest = Math.max(greatest, keys.get(strong.columns().get(at)));
    }
    return greatest;
  }

  /** A neighbourhood that has a root, or no open node, stays so. */
  @Cpp(
      """
      if (nearby[i] >> 61 != 1) return;
      index_t greatest = 0;
      for (index_t at = strong.offsets[i], end = strong.offsets[i + 1]; at < end; at++) {
        greatest = greater(greatest, keys[strong.columns[at]]);
      }
      nearby.set(i, greatest);
      """)
  private record SpreadKeys(Compressed strong, Indices keys, Indices nearby) implements Step {
    @Override
    public void at(long node) {
      if (nearby.get(node) / STATE == OPEN) {
        nearby.set(node, greatestNear(strong, keys, node));
      }
    }
  }

  /** Reports if a node is still open. */
  @Cpp(
      """
      const index_t STATE = 1LL << 61, OPEN = 1, ROOT = 2;
      index_t own = keys[i], greatest = 0;
      if (own / STATE != OPEN) return;
      for (index_t at = strong.offsets[i], end = strong.offsets[i + 1]; at < end; at++) {
        greatest = greater(greatest, nearby[strong.columns[at]]);
      }
      if (greatest == own) keys.set(i, own + STATE);
      else if (greatest / STATE == ROOT) keys.set(i, own - STATE);
      else report.add(0, 0);
      """)
  private record Decide(Compressed strong, Indices nearby, Indices keys, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long node) {
      long own = keys.get(node);
      if (own / STATE != OPEN) {
        return;
      }
      long greatest = greatestNear(strong, nearby, node);
      if (greatest == own) {
        keys.set(node, own + STATE);
      } else if (greatest / STATE == ROOT) {
        keys.set(node, own - STATE);
      } else {
        report.add(0, 0);
      }
    }
  }

  @Cpp("marks.set(i, keys[i] >> 62);\n")
  private record MarkRoots(Indices keys, Indices marks) implements Step {
    @Override
    public void at(long node) {
      marks.set(node, keys.get(node) / STATE == ROOT ? 1 : 0);
    }
  }

  @Cpp("labels.set(i, places[i + 1] > places[i] ? places[i] : -1);\n")
  private record LabelRoots(Indices places, Indices labels) implements Step {
    @Override
    public void at(long node) {
      labels.set(node, places.get(node + 1) > places.get(node) ? places.get(node) : -1);
    }
  }

  /** A node with no label takes that of its strongest neighbour that has one. */
  @Cpp(
      """
      index_t label = before[i];
      double strongest = 0;
      LOOP for (index_t at = strong.offsets[i], end = label < 0 ? strong.offsets[i + 1] : 0; at < end; at++) {
        index_t theirs = before[strong.columns[at]];
        if (theirs >= 0 && size_of(strong.values[at]) > strongest) {
          strongest = size_of(strong.values[at]), label = theirs;
        }
      }
      after.set(i, label);
      """)
  private record Join(Compressed strong, Indices before, Indices after) implements Step {
    @Override
    public void at(long node) {
      long label = before.get(node);
      double strongest = 0;
      for (long at = strong.start(node), end = label < 0 ? strong.end(node) : 0; at < end; at++) {
        long theirs = before.get(strong.columns().get(at));
        if (theirs >= 0 && strong.values().sizeOf(at) > strongest) {
          strongest = strong.values().sizeOf(at);
          label = theirs;
        }
      }
      after.set(node, label);
    }
  }

  @Cpp(
      """
      index_t node = i;
      LOOP for (index_t hop = 0; hop < mostHops && before[node] < 0 && heaviest[node] >= 0; hop++) node = heaviest[node];
      after.set(i, before[node]);
      """)
  private record Follow(Indices heaviest, long mostHops, Indices before, Indices after)
      implements Step {
    @Override
    public void at(long start) {
      long node = start;
      for (long hop = 0; hop < mostHops && before.get(node) < 0 && heaviest.get(node) >= 0; hop++) {
        node = heaviest.get(node);
      }
      after.set(start, before.get(node));
    }
  }
}
