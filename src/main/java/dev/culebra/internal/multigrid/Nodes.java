package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/** Blocks of consecutive rows that belong together, as a point's three displacements do. */
final class Nodes {
  private static final int LARGEST_FOUND = 6;
  private static final int SAMPLES = 1 << 10;
  private static final int COUNT_BITS = 11;

  private Nodes() {}

  /** {@return the most consecutive rows that nearly always have the same columns} */
  static int findSize(Job job, Rows a) {
    Indices votes = job.keys(SAMPLES + 1);
    job.run(SAMPLES, new CompareRows(a, LARGEST_FOUND, COUNT_BITS, votes));
    long counts = Counts.positions(job, votes, SAMPLES);
    int size = LARGEST_FOUND;
    while (size > 1
        && (counts >> ((size - 2) * COUNT_BITS)) % (1 << COUNT_BITS) < SAMPLES * 3 / 4) {
      size--;
    }
    return size;
  }

  /**
   * {@return the nodes' network: each block's norm, negated off the diagonal} Scaling the matrix
   * and its near-null space alike does not change it.
   */
  static Compressed graph(Job job, Smoother level, NearNullSpace space) {
    Compressed a = level.a().all();
    long size = space.blockSize();
    long nodes = a.rows() / size;
    Indices starts = job.indices(nodes + 1, a.offsets().wide() ? Long.MAX_VALUE : 0);
    Indices owners = job.indices(a.rows(), nodes);
    Values factors = job.values(a.rows());
    job.run(a.rows(), new ListNodes(level, space, starts, owners, factors));
    Compressed merged = new Compressed(nodes, a.cols(), a.nnz(), starts, a.columns(), a.values());
    Compressed byRow = Grouping.byItem(job, owners, a.rows(), nodes);
    Compressed graph = Factor.of(job, merged).pattern(job, byRow).write(job.call());
    job.run(graph.nnz(), new SumBlocks(a, size, factors, graph));
    return graph;
  }

  /** {@return the pattern with a block in place of each entry} */
  static Csr expand(Job job, Csr byNode, long height, long width) {
    if (height * width == 1) {
      return byNode;
    }
    Csr byRow =
        Csr.temporary(
            job, byNode.rows() * height, byNode.cols() * width, byNode.nnz() * height * width);
    job.run(
        Math.max(byRow.rows() + 1, byRow.nnz() / width),
        new ExpandBlocks(byNode.read(job.call()), height, width, byRow.write(job.call())));
    return byRow;
  }

  /** A sample's vote has a field for each size from 2. */
  @Cpp(
      """
      const Compressed& m = a.all;
      index_t vote = 0;
      LOOP for (index_t size = 2; size <= largest; size++) {
        if (m.rows % size != 0) continue;
        index_t top = scramble(i) % m.rows / size * size, start = m.offsets[top], length = m.offsets[top + 1] - start;
        bool same = length > 0 && !a.is_hub(top);
        LOOP for (index_t row = 1; row < size && same; row++) {
          index_t other = m.offsets[top + row];
          same = m.offsets[top + row + 1] - other == length;
          LOOP for (index_t at = 0; at < length && same; at++) same = m.columns[other + at] == m.columns[start + at];
        }
        vote |= (index_t)same << (size - 2) * bits;
      }
      votes.set(i, vote);
      """)
  private record CompareRows(Rows a, long largest, long bits, Indices votes) implements Step {
    @Override
    public void at(long sample) {
      long rows = a.all().rows();
      long vote = 0;
      for (long size = 2; size <= largest; size++) {
        if (rows % size == 0 && agree(Scramble.of(sample) % rows / size * size, size)) {
          vote |= 1L << ((size - 2) * bits);
        }
      }
      votes.set(sample, vote);
    }

    private boolean agree(long top, long size) {
      Compressed m = a.all();
      long length = m.end(top) - m.start(top);
      boolean same = length > 0 && !a.isHub(top);
      for (long row = top + 1; row < top + size && same; row++) {
        same = m.end(row) - m.start(row) == length;
        for (long at = 0; at < length && same; at++) {
          same = m.columns().get(m.start(row) + at) == m.columns().get(m.start(top) + at);
        }
      }
      return same;
    }
  }

  /** A row's factor brings its diagonal entry to that of its node, in the vectors' units. */
  @Cpp(
      """
      const index_t size = space.blockSize, k = space.count, node = i / size;
      double sum = 0;
      LOOP for (index_t row = node * size; row < (node + 1) * size; row++) {
        double diagonal = size_of(level.a.diagonal(row));
        LOOP for (index_t v = 0; v < k; v++) sum += diagonal * squared_magnitude(space.vectors[row * k + v]);
      }
      factors[i] = make_scalar(is_zero(level.scale[i]) ? 0 : (real_t)sqrt(sum / size_of(level.a.diagonal(i))));
      owners.set(i, node);
      if (i == 0) starts.set(0, 0);
      if (i + 1 == (node + 1) * size) starts.set(node + 1, level.a.all.offsets[i + 1]);
      """)
  private record ListNodes(
      Smoother level, NearNullSpace space, Indices starts, Indices owners, Values factors)
      implements Step {
    @Override
    public void at(long i) {
      long size = space.blockSize();
      long node = i / size;
      double sum = 0;
      for (long at = node * size * space.count(); at < (node + 1) * size * space.count(); at++) {
        sum +=
            level.a().diagonal(at / space.count()).abs() * Math.pow(space.vectors().sizeOf(at), 2);
      }
      boolean isNull = level.scale().get(i).isZero();
      factors.set(i, Num.real(isNull ? 0 : Math.sqrt(sum / level.a().diagonal(i).abs())));
      owners.set(i, node);
      if (i == 0) {
        starts.set(0, 0);
      }
      if (i + 1 == (node + 1) * size) {
        starts.set(node + 1, level.a().all().end(i));
      }
    }
  }

  @Cpp(
      """
      index_t top = graph.row_of(i) * size, left = graph.columns[i] * size;
      double sum = 0;
      LOOP for (index_t row = top; row < top + size; row++) {
        index_t end = a.offsets[row + 1], at = a.columns.lower_bound(a.offsets[row], end, left);
        LOOP for (; at < end && a.columns[at] < left + size; at++) {
          double term = size_of(a.values[at]) * real_part(factors[row]) * real_part(factors[a.columns[at]]);
          sum += term * term;
        }
      }
      graph.values[i] = make_scalar((real_t)(top == left ? sqrt(sum) : -sqrt(sum)));
      """)
  private record SumBlocks(Compressed a, long size, Values factors, Compressed graph)
      implements Step {
    @Override
    public void at(long i) {
      long top = graph.rowOf(i) * size;
      long left = graph.columns().get(i) * size;
      double sum = 0;
      for (long row = top; row < top + size; row++) {
        long at = a.columns().lowerBound(a.start(row), a.end(row), left);
        for (; at < a.end(row) && a.columns().get(at) < left + size; at++) {
          double term =
              a.values().sizeOf(at) * factors.get(row).re() * factors.get(a.columns().get(at)).re();
          sum += term * term;
        }
      }
      graph.values().set(i, Num.real(top == left ? Math.sqrt(sum) : -Math.sqrt(sum)));
    }
  }

  /** An item writes one offset, and one row of one block. */
  @Cpp(
      """
      auto start = [&](index_t node, index_t line) {
        index_t first = nodes.offsets[node];
        return (first * height + (line == 0 ? 0 : line * (nodes.offsets[node + 1] - first))) * width;
      };
      if (i <= target.rows) target.offsets.set(i, start(i / height, i % height));
      index_t block = i / height;
      if (block >= nodes.nnz) return;
      index_t node = nodes.row_of(block), place = start(node, i % height) + (block - nodes.offsets[node]) * width;
      LOOP for (index_t v = 0; v < width; v++) target.columns.set(place + v, nodes.columns[block] * width + v);
      """)
  private record ExpandBlocks(Compressed nodes, long height, long width, Compressed target)
      implements Step {
    @Override
    public void at(long i) {
      if (i <= target.rows()) {
        target.offsets().set(i, start(i / height, i % height));
      }
      long block = i / height;
      if (block < nodes.nnz()) {
        long node = nodes.rowOf(block);
        long place = start(node, i % height) + (block - nodes.start(node)) * width;
        for (long v = 0; v < width; v++) {
          target.columns().set(place + v, nodes.columns().get(block) * width + v);
        }
      }
    }

    private long start(long node, long line) {
      long first = nodes.start(node);
      return (first * height + (line == 0 ? 0 : line * (nodes.end(node) - first))) * width;
    }
  }
}
