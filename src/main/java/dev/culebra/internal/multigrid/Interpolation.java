package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Values;
import java.util.function.UnaryOperator;

/**
 * Gives a prolongation its values: each aggregate's piece of each near-null vector, smoothed by
 * steps of Jacobi's method within a pattern, which lower the pieces' energy.
 *
 * @param pieces the pieces before any smoothing, a column each
 * @param count the vectors
 * @param changes for each aggregate, the triangle that makes several vectors orthogonal there
 */
record Interpolation(Smoother fine, Compressed pieces, long count, Values changes, int steps) {
  /** The weights, over the spectral radius, of a single step and of one among several. */
  private static final double ALONE = 4.0 / 3;

  private static final double REPEATED = 1.5;

  /** {@return the pieces of the vectors, in the pattern of the nodes' membership} */
  static Csr pieces(Job job, NearNullSpace space, Csr membership) {
    Csr pieces = Nodes.expand(job, membership, space.blockSize(), space.count());
    if (space.vectors().isPresent()) {
      job.run(pieces.rows() * space.count(), new CutVectors(space, pieces.write(job.call())));
    }
    return pieces;
  }

  /**
   * The pattern of p includes that of the pieces, and with no steps is the same.
   *
   * @param image sets and gives the matrix times something in that pattern, which for all steps but
   *     the first is faster than a thread for each row
   */
  void fill(Job job, Compressed p, UnaryOperator<Compressed> image) {
    if (steps == 0) {
      job.copy(pieces.values(), p.values(), p.nnz());
    }
    Compressed spare = steps > 1 ? p.withValues(job.values(p.nnz())) : p;
    Compressed from = pieces;
    for (int left = steps; left > 0; left--) {
      Compressed to = left % 2 == 1 ? p : spare;
      boolean multiplied = left < steps;
      job.run(
          p.rows() * count,
          new SmoothPieces(
              fine,
              steps == 1 ? ALONE : REPEATED,
              count,
              from,
              multiplied,
              multiplied ? image.apply(from) : from,
              to));
      from = to;
    }
    if (count > 1) {
      job.run(p.nnz() / count, new ChangeBasis(count, changes, p));
    }
  }

  @Cpp(
      """
      index_t row = i / space.count, place = pieces.offsets[row] + i - row * space.count;
      if (place < pieces.offsets[row + 1]) pieces.values[place] = space.vectors[i];
      """)
  private record CutVectors(NearNullSpace space, Compressed pieces) implements Step {
    @Override
    public void at(long i) {
      long row = i / space.count();
      long place = pieces.start(row) + i % space.count();
      if (place < pieces.end(row)) {
        pieces.values().set(place, space.vectors().get(i));
      }
    }
  }

  /**
   * One step, for one row and vector. Terms outside the pattern are shared among the row's entries
   * by their sizes, so that the pieces still add up. A hub keeps its values. If {@code multiplied},
   * the image is the matrix times the old values.
   */
  @Cpp(
      """
      const Compressed& a = fine.a.all;
      const index_t row = k == 1 ? i : i / k, v = i - row * k, start = to.offsets[row] + v, stop = to.offsets[row + 1];
      LOOP for (index_t at = start; at < stop; at += k) to.values[at] = make_scalar(0);
      index_t column = -1, place = -1;
      scalar_t sum = {}, rest = {};
      auto flush = [&] {
        if (place < 0) rest = rest + sum;
        else to.values[place] = to.values[place] + sum;
      };
      auto add = [&](scalar_t factor, const Compressed& m, index_t line) {
        LOOP for (index_t at = m.offsets[line] + v, end = m.offsets[line + 1]; at < end; at += k) {
          if (m.columns[at] != column) flush(), sum = {}, column = m.columns[at], place = to.find(row, column);
          sum = sum + factor * m.values[at];
        }
      };
      add(make_scalar(1), from, row);
      const scalar_t factor = (real_t)-damping * fine.scale[row];
      const bool hub = fine.a.is_hub(row);
      if (multiplied && !hub) add(factor, image, row);
      LOOP for (index_t at = a.offsets[row], end = hub || multiplied ? 0 : a.offsets[row + 1]; at < end; at++) {
        add(factor * a.values[at], from, a.columns[at]);
      }
      flush();
      double total = 0;
      LOOP for (index_t at = start; at < stop && !is_zero(rest); at += k) total += size_of(to.values[at]);
      LOOP for (index_t at = start; at < stop && total > 0; at += k) {
        to.values[at] = to.values[at] + (real_t)(size_of(to.values[at]) / total) * rest;
      }
      """)
  private record SmoothPieces(
      Smoother fine,
      double damping,
      long k,
      Compressed from,
      boolean multiplied,
      Compressed image,
      Compressed to)
      implements Step {
    @Override
    public void at(long i) {
      Compressed a = fine.a().all();
      Values values = to.values();
      long row = i / k;
      long v = i % k;
      for (long at = to.start(row) + v; at < to.end(row); at += k) {
        values.set(at, Num.ZERO);
      }
      Num rest = add(row, v, Num.ONE, from, row);
      Num factor = Num.real(-damping).times(fine.scale().get(row));
      boolean hub = fine.a().isHub(row);
      if (multiplied && !hub) {
        rest = rest.plus(add(row, v, factor, image, row));
      }
      for (long at = a.start(row), end = hub || multiplied ? 0 : a.end(row); at < end; at++) {
        rest = rest.plus(add(row, v, factor.times(a.values().get(at)), from, a.columns().get(at)));
      }
      double total = 0;
      for (long at = to.start(row) + v; at < to.end(row) && !rest.isZero(); at += k) {
        total += values.sizeOf(at);
      }
      for (long at = to.start(row) + v; at < to.end(row) && total > 0; at += k) {
        values.set(at, values.get(at).plus(Num.real(values.sizeOf(at) / total).times(rest)));
      }
    }

    /** Adds a multiple of a line of m, and returns what has no place in the row. */
    private Num add(long row, long v, Num factor, Compressed m, long line) {
      Num rest = Num.ZERO;
      for (long at = m.start(line) + v; at < m.end(line); at += k) {
        Num term = factor.times(m.values().get(at));
        long place = to.find(row, m.columns().get(at));
        if (place < 0) {
          rest = rest.plus(term);
        } else {
          to.values().set(place, to.values().get(place).plus(term));
        }
      }
      return rest;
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
