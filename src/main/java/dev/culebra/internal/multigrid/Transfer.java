package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;

/** The maps between a level and the next, with all that is needed to give them new values. */
final class Transfer {
  /** The step of Jacobi's method that smooths the interpolation, over the spectral radius. */
  private static final double DAMPING = 4.0 / 3;

  final Compressed prolongation;
  final Compressed restriction;
  final Compressed coarse;
  final NearNullSpace coarseSpace;
  private final Level fine;
  private final NearNullSpace space;
  private final Indices labels;
  private final Values changes;

  /** The matrix times the prolongation. */
  private final Compressed image;

  Transfer(Job job, Owner owner, Level fine, NearNullSpace space, Aggregates aggregates) {
    long nodes = aggregates.reach().rows();
    this.fine = fine;
    this.space = space;
    labels = job.indices(owner, nodes, nodes);
    job.copy(aggregates.labels(), 0, labels, nodes);
    changes =
        job.values(
            owner, space.count() == 1 ? 0 : aggregates.count() * space.count() * space.count());
    coarseSpace = space.coarsen(job, owner, aggregates, changes);
    Compressed membership = Grouping.byItem(job, labels, nodes, aggregates.count());
    prolongation =
        inBlocks(job, Algebra.productPattern(job, aggregates.reach(), membership))
            .giveTo(job, owner);
    interpolate(job);
    restriction = Algebra.copy(job, prolongation, true, true).giveTo(job, owner);
    image = Algebra.multiply(job, fine.a, prolongation).giveTo(job, owner);
    coarse = Algebra.multiply(job, restriction, image).giveTo(job, owner);
  }

  private Csr inBlocks(Job job, Csr byNode) {
    long block = space.blockSize() * space.count();
    if (block == 1) {
      return byNode;
    }
    Csr byRow =
        Csr.temporary(job, fine.a.rows(), byNode.cols() * space.count(), byNode.nnz() * block);
    job.run(
        byRow.rows(), new ExpandBlocks(byNode.read(job.call()), space, byRow.write(job.call())));
    return byRow;
  }

  private void interpolate(Job job) {
    job.run(
        fine.a.rows() * space.count(),
        new SmoothVectors(fine.a, DAMPING, fine.smoother.scale(), space, labels, prolongation));
    if (space.count() > 1) {
      job.run(
          prolongation.nnz() / space.count(),
          new ChangeBasis(space.count(), changes, prolongation));
    }
  }

  /** Follows new values of the fine level. */
  void refresh(Job job) {
    interpolate(job);
    Compressed adjoint = Algebra.copy(job, prolongation, true, true).read(job.call());
    job.copy(adjoint.values(), restriction.values(), adjoint.nnz());
    Algebra.productValues(job, fine.a, prolongation, image);
    Algebra.productValues(job, restriction, image, coarse);
  }

  @Cpp(
      """
      index_t k = space.count, node = i / space.blockSize, first = nodes.offsets[node];
      index_t length = (nodes.offsets[node + 1] - first) * k;
      index_t start = first * space.blockSize * k + i % space.blockSize * length;
      if (i == 0) target.offsets.set(0, 0);
      target.offsets.set(i + 1, start + length);
      LOOP for (index_t at = 0; at < length; at++) target.columns.set(start + at, nodes.columns[first + at / k] * k + at % k);
      """)
  private record ExpandBlocks(Compressed nodes, NearNullSpace space, Compressed target)
      implements Step {
    @Override
    public void at(long row) {
      long k = space.count();
      long first = nodes.start(row / space.blockSize());
      long length = (nodes.end(row / space.blockSize()) - first) * k;
      long start = first * space.blockSize() * k + row % space.blockSize() * length;
      if (row == 0) {
        target.offsets().set(0, 0);
      }
      target.offsets().set(row + 1, start + length);
      for (long at = 0; at < length; at++) {
        target.columns().set(start + at, nodes.columns().get(first + at / k) * k + at % k);
      }
    }
  }

  /**
   * One step of Jacobi's method on each aggregate's piece of each vector. A term whose aggregate is
   * not in the row's pattern goes to the row's own, so that the pieces still add up.
   */
  @Cpp(
      """
      const index_t k = space.count, row = k == 1 ? i : i / k, v = i - row * k;
      auto slot = [&](index_t line) {
        index_t label = labels[space.blockSize == 1 ? line : line / space.blockSize];
        return label < 0 ? -2 : p.find(row, label * k + v);
      };
      LOOP for (index_t at = p.offsets[row] + v; at < p.offsets[row + 1]; at += k) p.values[at] = make_scalar(0);
      index_t own = slot(row);
      if (own >= 0) p.values[own] = space.vectors[i];
      scalar_t factor = (real_t)damping * scale[row];
      LOOP for (index_t at = a.offsets[row], end = a.offsets[row + 1]; at < end; at++) {
        index_t col = a.columns[at], place = slot(col);
        if (place == -1) place = own;
        if (place >= 0) p.values[place] = p.values[place] - factor * a.values[at] * space.vectors[col * k + v];
      }
      """)
  private record SmoothVectors(
      Compressed a, double damping, Values scale, NearNullSpace space, Indices labels, Compressed p)
      implements Step {
    @Override
    public void at(long i) {
      long k = space.count();
      long row = i / k;
      long v = i % k;
      for (long at = p.start(row) + v; at < p.end(row); at += k) {
        p.values().set(at, Num.ZERO);
      }
      long own = slot(row, row, v);
      if (own >= 0) {
        p.values().set(own, space.vectors().get(i));
      }
      Num factor = Num.real(damping).times(scale.get(row));
      for (long at = a.start(row); at < a.end(row); at++) {
        long col = a.columns().get(at);
        long place = slot(row, col, v);
        place = place == -1 ? own : place;
        if (place >= 0) {
          Num term = factor.times(a.values().get(at)).times(space.vectors().get(col * k + v));
          p.values().set(place, p.values().get(place).minus(term));
        }
      }
    }

    /** {@return where a line's aggregate is in the row: -1 if it is not, and -2 if it has none} */
    private long slot(long row, long line, long v) {
      long label = labels.get(line / space.blockSize());
      return label < 0 ? -2 : p.find(row, label * space.count() + v);
    }
  }

  @Cpp(
      """
      const scalar_t* change = &changes[p.columns[i * k] * k];
      LOOP for (index_t v = k - 1; v >= 0; v--) {
        wide_t sum = {};
        LOOP for (index_t u = 0; u <= v; u++) sum = sum + to_wide(p.values[i * k + u] * change[u * k + v]);
        p.values[i * k + v] = from_wide(sum);
      }
      """)
  private record ChangeBasis(long k, Values changes, Compressed p) implements Step {
    @Override
    public void at(long i) {
      Values change = changes.from(p.columns().get(i * k) * k);
      for (long v = k - 1; v >= 0; v--) {
        Num sum = Num.ZERO;
        for (long u = 0; u <= v; u++) {
          sum = sum.plus(p.values().get(i * k + u).times(change.get(u * k + v)));
        }
        p.values().set(i * k + v, sum);
      }
    }
  }
}
