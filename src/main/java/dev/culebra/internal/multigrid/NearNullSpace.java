package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/**
 * The vectors that a level's matrix nearly annihilates, and that the next level must represent.
 *
 * @param vectors their elements, row by row; absent for a scalar problem's constant
 * @param blockSize the rows of a node
 */
record NearNullSpace(Values vectors, long count, long blockSize) {
  /** A vector that keeps less than this many roundings of its length on an aggregate is dropped. */
  private static final int NOISE = 256;

  static final NearNullSpace CONSTANT = new NearNullSpace(Values.NONE, 1, 1);

  /** {@return a copy of a user's columns} It lasts as long as the job. */
  static NearNullSpace of(Job job, Strided given, int blockSize) {
    long count = given.cols();
    Values vectors = job.values(given.count());
    Moves.copy(job.call(), given, vectors.asMatrix(count, given.rows()).transposed());
    return new NearNullSpace(vectors, count, blockSize);
  }

  /** {@return a vector for each row of a node, which is 1 or the unit in those rows} */
  static NearNullSpace constants(Job job, long rows, int blockSize, Values units) {
    if (blockSize == 1) {
      return new NearNullSpace(units, 1, 1);
    }
    Values vectors = job.values(rows * blockSize);
    job.run(rows * blockSize, new ListConstants(blockSize, units, vectors));
    return new NearNullSpace(vectors, blockSize, blockSize);
  }

  boolean isScalar() {
    return count * blockSize == 1;
  }

  /**
   * {@return the next level's} One vector needs no orthogonalising, and stays constant from then
   * on.
   *
   * @param changes gets for each aggregate the upper triangle that makes the vectors orthogonal
   *     there
   */
  NearNullSpace coarsen(Job job, Owner owner, Aggregates aggregates, Values changes) {
    if (count == 1) {
      return CONSTANT;
    }
    long nodes = aggregates.reach().rows();
    long elements = nodes * blockSize * count;
    NearNullSpace work = new NearNullSpace(job.values(elements), count, blockSize);
    job.copy(vectors, work.vectors, elements);
    Values coarse = job.values(owner, aggregates.count() * count * count);
    Compressed members = Grouping.byGroup(job, aggregates.labels(), nodes, aggregates.count());
    long lines = aggregates.count() * count;
    job.fill(coarse.address(), lines * count * job.precision().byteSize(), 0);
    job.run(lines * count, new ListConstants(count, Values.NONE, changes));
    Values first = job.values(lines);
    Values later = job.values(lines);
    Basis basis = new Basis(work, aggregates.labels(), nodes * blockSize, coarse, changes);
    double noise = NOISE * job.precision().epsilon();
    // Gram-Schmidt: each vector loses its overlaps twice, and is then scaled.
    for (long v = 0; v < count; v++) {
      for (int turn = 0; turn < 3; turn++) {
        Values overlaps = turn == 0 ? first : later;
        job.run(lines, new MeasureOverlaps(members, work, v, overlaps));
        job.run(basis.rows + lines, new Orthogonalise(basis, v, turn == 2, noise, first, overlaps));
      }
    }
    return new NearNullSpace(coarse, count, count);
  }

  @Cpp(
      "vectors[i] = i / count % count != i % count ? make_scalar(0) : units.address ? units[i / count] : make_scalar(1);\n")
  private record ListConstants(long count, Values units, Values vectors) implements Step {
    @Override
    public void at(long i) {
      Num unit = units.isPresent() ? units.get(i / count) : Num.ONE;
      vectors.set(i, i / count % count == i % count ? unit : Num.ZERO);
    }
  }

  /** The mean over an aggregate's rows of vector v times itself, and times each earlier one. */
  @Cpp(
      """
      const index_t k = work.count, size = work.blockSize, u = i % k;
      const index_t first = members.offsets[i / k], end = members.offsets[i / k + 1];
      if (u > v) return;
      wide_t sum = {};
      for (index_t at = first; at < end; at++) {
        const scalar_t* node = &work.vectors[members.columns[at] * size * k];
        for (index_t row = 0; row < size; row++) sum = sum + to_wide(conjugate(node[row * k + u]) * node[row * k + v]);
      }
      overlaps[i] = from_wide(sum) / (real_t)((end - first) * size);
      """)
  private record MeasureOverlaps(Compressed members, NearNullSpace work, long v, Values overlaps)
      implements Step {
    @Override
    public void at(long i) {
      long k = work.count;
      long u = i % k;
      if (u > v) {
        return;
      }
      long first = members.start(i / k);
      long end = members.end(i / k);
      Num sum = Num.ZERO;
      for (long at = first; at < end; at++) {
        Values node = work.vectors.from(members.columns().get(at) * work.blockSize * k);
        for (long row = 0; row < work.blockSize; row++) {
          sum = sum.plus(node.get(row * k + u).conjugate().times(node.get(row * k + v)));
        }
      }
      overlaps.set(i, sum.over(Num.real((double) ((end - first) * work.blockSize))));
    }
  }

  /** The vectors as they become orthogonal, with each aggregate's triangle R and its inverse. */
  private record Basis(
      NearNullSpace work, Indices labels, long rows, Values triangles, Values inverses) {}

  /** An item is a row of the vectors, or after those, of an aggregate's two triangles. */
  @Cpp(
      """
      const index_t k = basis.work.count, own = i - basis.rows;
      const index_t aggregate = own < 0 ? basis.labels[i / basis.work.blockSize] : own / k;
      if (aggregate < 0) return;
      scalar_t* line = own < 0 ? &basis.work.vectors[i * k] : &basis.inverses[own * k];
      const scalar_t* overlap = &overlaps[aggregate * k];
      if (scales) {
        double length = sqrt((double)real_part(overlap[v]));
        bool kept = length > noise * sqrt((double)real_part(first[aggregate * k + v]));
        line[v] = (real_t)(kept ? 1 / length : 0) * line[v];
        if (own >= 0 && own % k == v) basis.triangles[own * k + v] = make_scalar((real_t)(kept ? length : 0));
        return;
      }
      scalar_t rest = line[v];
      LOOP for (index_t u = 0; u < v; u++) rest = rest - overlap[u] * line[u];
      line[v] = rest;
      if (own >= 0 && own % k < v) basis.triangles[own * k + v] = basis.triangles[own * k + v] + overlaps[own];
      """)
  private record Orthogonalise(
      Basis basis, long v, boolean scales, double noise, Values first, Values overlaps)
      implements Step {
    @Override
    public void at(long i) {
      long k = basis.work.count;
      long own = i - basis.rows;
      long aggregate = own < 0 ? basis.labels.get(i / basis.work.blockSize) : own / k;
      if (aggregate < 0) {
        return;
      }
      Values line = own < 0 ? basis.work.vectors.from(i * k) : basis.inverses.from(own * k);
      Values overlap = overlaps.from(aggregate * k);
      if (scales) {
        double length = Math.sqrt(overlap.get(v).re());
        boolean kept = length > noise * Math.sqrt(first.get(aggregate * k + v).re());
        line.set(v, Num.real(kept ? 1 / length : 0).times(line.get(v)));
        if (own >= 0 && own % k == v) {
          basis.triangles.set(own * k + v, Num.real(kept ? length : 0));
        }
        return;
      }
      Num rest = line.get(v);
      for (long u = 0; u < v; u++) {
        rest = rest.minus(overlap.get(u).times(line.get(u)));
      }
      line.set(v, rest);
      if (own >= 0 && own % k < v) {
        basis.triangles.set(own * k + v, basis.triangles.get(own * k + v).plus(overlaps.get(own)));
      }
    }
  }
}
