package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Scramble;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/**
 * Finds signs or phases for the unknowns under which the links are negative, which smoothing would
 * take very long to do. As in Borůvka's method, each node follows its largest link to a root, and
 * the trees are then the nodes of a smaller matrix.
 */
final class Phases {
  /** Each round at least halves the nodes that have links, if the matrix is Hermitian. */
  private static final int MOST_ROUNDS = 32;

  private static final int MOST_HOPS = 64;

  private Phases() {}

  /** {@return the sizes, which are positive, each with its phase} It lasts as long as the job. */
  static Values of(Job job, Rows a, Values sizes) {
    Values turned = job.values(a.all().rows());
    turn(job, a, sizes, MOST_ROUNDS, turned);
    return turned;
  }

  private static void turn(Job outer, Rows a, Values sizes, int rounds, Values turned) {
    long n = a.all().rows();
    try (Job job = outer.nest()) {
      Indices parents = job.indices(n, n);
      Indices roots = job.indices(n, n);
      Indices places = job.indices(n + 1, n);
      Values turns = job.values(n);
      job.run(n, new Point(a, sizes, parents, turns, places));
      job.run(n, new Climb(parents, turns, sizes, MOST_HOPS, roots, places, turned));
      long count = Counts.positions(job, places, n);
      if (count == n || count == 1 || rounds == 0) {
        return;
      }
      Compressed trees = Csr.temporary(job, n, count, n).write(job.call());
      job.run(n + 1, new ListTrees(roots, places, turned, trees));
      Compressed image = product(job, a.all(), trees);
      Compressed coarse =
          product(job, Algebra.copy(job, trees, true, true).read(job.call()), image);
      Values above = job.values(count);
      turn(job, Rows.of(coarse), Values.NONE, rounds - 1, above);
      SparseFamily.on(job).relax(job, Relaxation.product(trees, Values.NONE, above, turned));
    }
  }

  private static Compressed product(Job job, Compressed a, Compressed b) {
    Factor left = Factor.of(job, a);
    return left.multiply(job, b, 1, 1, left.pattern(job, b).write(job.call()));
  }

  /**
   * Links within a factor of √2 rank by a hash, which keeps the trees shallow. A hub looks at its
   * first links only.
   */
  @Cpp(
      """
      const index_t start = a.all.offsets[i], end = lesser(a.all.offsets[i + 1], start + a.hubLength);
      index_t best = -1, highest = -1;
      LOOP for (index_t at = start; at < end; at++) {
        index_t col = a.all.columns[at];
        double size = size_of(a.all.values[at]) * (sizes.address ? size_of(sizes[i]) * size_of(sizes[col]) : 1);
        index_t rank = __double_as_longlong(size * size) >> 52 << 52 | scramble(scramble(i) ^ scramble(col)) >> 9;
        if (col != i && size > 0 && rank > highest) highest = rank, best = at;
      }
      parents.set(i, best < 0 ? i : a.all.columns[best]);
      scalar_t link = best < 0 ? make_scalar(0) : conjugate(a.sign(i)) * a.all.values[best];
      turns[i] = is_zero(link) ? make_scalar(1) : -link / (real_t)size_of(link);
      marks.set(i, 0);
      """)
  private record Point(Rows a, Values sizes, Indices parents, Values turns, Indices marks)
      implements Step {
    @Override
    public void at(long node) {
      Compressed all = a.all();
      long end = Math.min(all.end(node), all.start(node) + a.hubLength());
      long best = -1;
      long highest = -1;
      for (long at = all.start(node); at < end; at++) {
        long col = all.columns().get(at);
        double size =
            all.values().sizeOf(at)
                * (sizes.isPresent() ? sizes.sizeOf(node) * sizes.sizeOf(col) : 1);
        long hash = Scramble.of(Scramble.of(node) ^ Scramble.of(col));
        long rank = (Double.doubleToRawLongBits(size * size) >> 52 << 52) | (hash >> 9);
        if (col != node && size > 0 && rank > highest) {
          highest = rank;
          best = at;
        }
      }
      parents.set(node, best < 0 ? node : all.columns().get(best));
      Num link = best < 0 ? Num.ZERO : a.sign(node).conjugate().times(all.values().get(best));
      turns.set(node, link.isZero() ? Num.ONE : link.over(Num.real(-link.abs())));
      marks.set(node, 0);
    }
  }

  /** Of two nodes that point at each other, the first is the root. */
  @Cpp(
      """
      index_t node = i;
      scalar_t value = sizes.address ? sizes[i] : make_scalar(1);
      LOOP for (index_t hop = 0; hop < mostHops && (parents[parents[node]] != node || parents[node] < node); hop++) {
        value = value * turns[node], node = parents[node];
      }
      roots.set(i, node);
      marks.set(node, 1);
      turned[i] = value;
      """)
  private record Climb(
      Indices parents,
      Values turns,
      Values sizes,
      long mostHops,
      Indices roots,
      Indices marks,
      Values turned)
      implements Step {
    @Override
    public void at(long start) {
      long node = start;
      Num value = sizes.isPresent() ? sizes.get(start) : Num.ONE;
      for (long hop = 0;
          hop < mostHops && (parents.get(parents.get(node)) != node || parents.get(node) < node);
          hop++) {
        value = value.times(turns.get(node));
        node = parents.get(node);
      }
      roots.set(start, node);
      marks.set(node, 1);
      turned.set(start, value);
    }
  }

  @Cpp(
      """
      trees.offsets.set(i, i);
      if (i < trees.rows) trees.columns.set(i, places[roots[i]]), trees.values[i] = turned[i];
      """)
  private record ListTrees(Indices roots, Indices places, Values turned, Compressed trees)
      implements Step {
    @Override
    public void at(long i) {
      trees.offsets().set(i, i);
      if (i < trees.rows()) {
        trees.columns().set(i, places.get(roots.get(i)));
        trees.values().set(i, turned.get(i));
      }
    }
  }
}
