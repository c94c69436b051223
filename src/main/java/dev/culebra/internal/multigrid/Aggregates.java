package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * A level's nodes, in groups of strongly coupled neighbours. A node is one block of rows.
 *
 * <p>The groups grow around roots that are at least three links apart. Roots are chosen by a hash,
 * and no step reads what it writes, so they are the same in each run.
 *
 * @param labels each node's aggregate, or -1 for a node that smoothing alone resolves
 * @param reach the nodes' graph, with each link that interpolation leaves out turned into a loop
 */
record Aggregates(Indices labels, long count, Compressed reach) {
  /** A node's key is its state, times this, plus its hash. */
  private static final long STATE = 1L << 61;

  private static final long OUT = 0;
  private static final long OPEN = 1;
  private static final long ROOT = 2;

  /** They last as long as the job. */
  static Aggregates of(Job job, Compressed graph, double threshold) {
    long n = graph.rows();
    Values roots = job.values(n);
    Compressed strong = graph.withColumns(job.indices(graph.nnz(), n));
    Compressed reach = graph.withColumns(job.indices(graph.nnz(), n));
    Indices keys = job.keys(n);
    Indices nearby = job.keys(n);
    job.run(n, new RootDiagonal(graph, roots));
    job.run(n, new ClassifyLinks(graph, roots, threshold, strong.columns(), reach.columns(), keys));
    do {
      job.run(n, new SpreadKeys(strong, keys, nearby));
    } while (FailedCheck.find(job, n, report -> new Decide(strong, nearby, keys, report)) != null);
    Indices places = job.indices(n + 1, n);
    job.run(n, new MarkRoots(keys, places));
    long count = Counts.positions(job, places, n);
    Indices labels = job.indices(n, n);
    job.run(n, new LabelRoots(places, labels));
    job.run(n, new Join(strong, labels, places));
    job.run(n, new Join(strong, places, labels));
    return new Aggregates(labels, count, reach);
  }

  /** {@return the matrix of the sizes of a's blocks} */
  static Compressed nodeGraph(Job job, Compressed a, int blockSize) {
    if (blockSize == 1) {
      return a;
    }
    long nodes = a.rows() / blockSize;
    Indices owners = job.indices(a.rows(), nodes);
    job.run(a.rows(), new ListNodes(blockSize, owners));
    Csr byNode = Algebra.productPattern(job, a, Grouping.byItem(job, owners, a.rows(), nodes));
    Compressed members = Grouping.byGroup(job, owners, a.rows(), nodes);
    Compressed graph =
        Algebra.productPattern(job, members, byNode.read(job.call())).write(job.call());
    job.run(graph.nnz(), new SumBlocks(a, blockSize, graph));
    return graph;
  }

  @Cpp("owners.set(i, i / blockSize);\n")
  private record ListNodes(long blockSize, Indices owners) implements Step {
    @Override
    public void at(long row) {
      owners.set(row, row / blockSize);
    }
  }

  @Cpp(
      """
      index_t top = graph.row_of(i) * size, left = graph.columns[i] * size;
      double sum = 0;
      LOOP for (index_t row = top; row < top + size; row++) {
        index_t end = a.offsets[row + 1], at = a.columns.lower_bound(a.offsets[row], end, left);
        LOOP for (; at < end && a.columns[at] < left + size; at++) sum += size_of(a.values[at]);
      }
      graph.values[i] = make_scalar((real_t)sum);
      """)
  private record SumBlocks(Compressed a, long size, Compressed graph) implements Step {
    @Override
    public void at(long i) {
      long top = graph.rowOf(i) * size;
      long left = graph.columns().get(i) * size;
      double sum = 0;
      for (long row = top; row < top + size; row++) {
        long at = a.columns().lowerBound(a.start(row), a.end(row), left);
        for (; at < a.end(row) && a.columns().get(at) < left + size; at++) {
          sum += a.values().sizeOf(at);
        }
      }
      graph.values().set(i, Num.real(sum));
    }
  }

  @Cpp("roots[i] = make_scalar((real_t)sqrt(size_of(a.values[a.find(i, i)])));\n")
  private record RootDiagonal(Compressed a, Values roots) implements Step {
    @Override
    public void at(long row) {
      roots.set(row, Num.real(Math.sqrt(a.values().sizeOf(a.find(row, row)))));
    }
  }

  /**
   * A link is strong against the geometric mean of its two diagonal entries. Interpolation also
   * keeps one that is strong for its own row alone, as from soft material into stiff.
   */
  @Cpp(
      """
      double own = real_part(roots[i]), sum = 0;
      bool linked = false;
      LOOP for (index_t at = a.offsets[i], end = a.offsets[i + 1]; at < end; at++) {
        index_t col = a.columns[at];
        double size = col == i ? 0 : size_of(a.values[at]), other = real_part(roots[col]);
        bool isStrong = size > threshold * own * other;
        strong.set(at, isStrong ? col : i);
        reach.set(at, size > threshold * own * fmin(own, other) ? col : i);
        linked |= isStrong;
        sum += size;
      }
      keys.set(i, (index_t)(linked || 2 * sum > own * own) << 61 | scramble(i));
      """)
  private record ClassifyLinks(
      Compressed a, Values roots, double threshold, Indices strong, Indices reach, Indices keys)
      implements Step {
    @Override
    public void at(long row) {
      double own = roots.get(row).re();
      double sum = 0;
      boolean linked = false;
      for (long at = a.start(row); at < a.end(row); at++) {
        long col = a.columns().get(at);
        double size = col == row ? 0 : a.values().sizeOf(at);
        double other = roots.get(col).re();
        boolean isStrong = size > threshold * own * other;
        strong.set(at, isStrong ? col : row);
        reach.set(at, size > threshold * own * Math.min(own, other) ? col : row);
        linked |= isStrong;
        sum += size;
      }
      keys.set(row, (linked || 2 * sum > own * own ? OPEN : OUT) * STATE + Scramble.of(row));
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

  @Cpp(
      """
      index_t greatest = 0;
      for (index_t at = strong.offsets[i], end = strong.offsets[i + 1]; at < end; at++) {
        greatest = greater(greatest, keys[strong.columns[at]]);
      }
      nearby.set(i, greatest);
      """)
  private record SpreadKeys(Compressed strong, Indices keys, Indices nearby) implements Step {
    @Override
    public void at(long node) {
      nearby.set(node, greatestNear(strong, keys, node));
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
}
