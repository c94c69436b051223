package dev.culebra.internal.multigrid;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.Grouping;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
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
    job.run(
        aggregates.count(),
        new Orthogonalise(members, work, NOISE * job.precision().epsilon(), coarse, changes));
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

  /** Gram-Schmidt, twice, under the mean over an aggregate's rows. It leaves R, and its inverse. */
  @Cpp(
      """
      const index_t k = work.count, size = work.blockSize, first = members.offsets[i];
      const index_t rows = (members.offsets[i + 1] - first) * size;
      scalar_t *r = &coarse[i * k * k], *inverse = &changes[i * k * k];
      auto line = [&](index_t row) { return &work.vectors[(members.columns[first + row / size] * size + row % size) * k]; };
      auto mean = [&](index_t u, index_t v) {
        wide_t sum = {};
        LOOP for (index_t row = 0; row < rows; row++) sum = sum + to_wide(conjugate(line(row)[u]) * line(row)[v]);
        return from_wide(sum) / (real_t)rows;
      };
      auto combine = [&](index_t v, real_t own, scalar_t factor, index_t u) {
        LOOP for (index_t row = 0; row < rows; row++) line(row)[v] = own * line(row)[v] - factor * line(row)[u];
        LOOP for (index_t w = 0; w <= v; w++) inverse[w * k + v] = own * inverse[w * k + v] - factor * inverse[w * k + u];
      };
      LOOP for (index_t at = 0; at < k * k; at++) r[at] = make_scalar(0), inverse[at] = make_scalar(at / k == at % k);
      LOOP for (index_t v = 0; v < k; v++) {
        real_t before = sqrt(real_part(mean(v, v)));
        LOOP for (index_t turn = 0; turn < 2 * v; turn++) {
          index_t u = turn % v;
          scalar_t overlap = mean(u, v);
          r[u * k + v] = r[u * k + v] + overlap;
          combine(v, 1, overlap, u);
        }
        real_t length = sqrt(real_part(mean(v, v)));
        bool kept = length > noise * before;
        r[v * k + v] = make_scalar(kept ? length : 0);
        combine(v, kept ? 1 / length : 0, make_scalar(0), v);
      }
      """)
  private record Orthogonalise(
      Compressed members, NearNullSpace work, double noise, Values coarse, Values changes)
      implements Step {
    @Override
    public void at(long aggregate) {
      long k = work.count;
      Values r = coarse.from(aggregate * k * k);
      for (long at = 0; at < k * k; at++) {
        r.set(at, Num.ZERO);
        changes.set(aggregate * k * k + at, at / k == at % k ? Num.ONE : Num.ZERO);
      }
      for (long v = 0; v < k; v++) {
        double before = Math.sqrt(mean(aggregate, v, v).re());
        for (long turn = 0; turn < 2 * v; turn++) {
          long u = turn % v;
          Num overlap = mean(aggregate, u, v);
          r.set(u * k + v, r.get(u * k + v).plus(overlap));
          combine(aggregate, v, 1, overlap, u);
        }
        double length = Math.sqrt(mean(aggregate, v, v).re());
        boolean kept = length > noise * before;
        r.set(v * k + v, Num.real(kept ? length : 0));
        combine(aggregate, v, kept ? 1 / length : 0, Num.ZERO, v);
      }
    }

    private long rows(long aggregate) {
      return (members.end(aggregate) - members.start(aggregate)) * work.blockSize;
    }

    private Values line(long aggregate, long row) {
      long node = members.columns().get(members.start(aggregate) + row / work.blockSize);
      return work.vectors.from((node * work.blockSize + row % work.blockSize) * work.count);
    }

    private Num mean(long aggregate, long u, long v) {
      Num sum = Num.ZERO;
      for (long row = 0; row < rows(aggregate); row++) {
        Values line = line(aggregate, row);
        sum = sum.plus(line.get(u).conjugate().times(line.get(v)));
      }
      return sum.over(Num.real((double) rows(aggregate)));
    }

    private void combine(long aggregate, long v, double own, Num factor, long u) {
      long rows = rows(aggregate);
      for (long row = 0; row <= rows + v; row++) {
        Values line =
            row < rows
                ? line(aggregate, row)
                : changes.from((aggregate * work.count + row - rows) * work.count);
        line.set(v, Num.real(own).times(line.get(v)).minus(factor.times(line.get(u))));
      }
    }
  }
}
