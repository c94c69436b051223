package dev.culebra.internal.multigrid;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The left factor of a sparse product, which chooses how to multiply. The usual product gives a row
 * to one block of threads, so a matrix with a very long row goes by {@link SortedProduct}.
 */
record Factor(Compressed a, boolean hasLongRow) {
  private static final int LONGEST = 2048;

  /** A sorted product takes memory for each term, so it may have so many for each entry allowed. */
  private static final int TERMS = 2;

  /** The most neighbours in a row that one thread works out together. */
  private static final int WIDEST = 6;

  static Factor of(Job job, Compressed a) {
    return new Factor(
        a,
        a.nnz() > LONGEST
            && FailedCheck.find(job, a.rows(), report -> new FindLongRow(a, LONGEST, report))
                != null);
  }

  /** {@return the places of a b} */
  Csr pattern(Job job, Compressed b) {
    return Objects.requireNonNull(pattern(job, b, Long.MAX_VALUE / TERMS));
  }

  /** {@return the same, or null if there are more than {@code most}, or they are costly to find} */
  @Nullable Csr pattern(Job job, Compressed b, long most) {
    if (!hasLongRow) {
      return Algebra.productPattern(job, a, b, most);
    }
    return SortedProduct.pattern(job, a, b, TERMS * Math.max(most, a.nnz()), most);
  }

  /**
   * {@return c, set to a b} Both b and c consist of full blocks; those of b are so high and so
   * wide.
   */
  Compressed multiply(Job job, Compressed b, long height, long width, Compressed c) {
    if (hasLongRow && height * width == 1) {
      SortedProduct.values(job, a, b, c);
    } else if (hasLongRow || height * width == 1) {
      Algebra.productValues(job, a, b, c);
    } else {
      long run = Math.min(width, WIDEST);
      while (width % run != 0) {
        run--;
      }
      job.run(c.nnz() / run, new MultiplyBlocks(a, b, height, run, c));
    }
    return c;
  }

  @Cpp("if (a.offsets[i + 1] - a.offsets[i] > longest) report.add(0, 0);\n")
  private record FindLongRow(Compressed a, long longest, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long row) {
      if (a.end(row) - a.start(row) > longest) {
        report.add(0, 0);
      }
    }
  }

  /** An item is a run of neighbours in a row of c. It searches b once for each block. */
  @Cpp(
      """
      constexpr int WIDEST = 6;
      const index_t first = i * run, row = c.row_of(first), col = c.columns[first];
      index_t top = -height, place = -1, length = 0;
      wide_t sums[WIDEST] = {};
      LOOP for (index_t at = a.offsets[row], end = a.offsets[row + 1]; at < end; at++) {
        index_t inner = a.columns[at];
        if (inner >= top + height) {
          top = inner / height * height;
          place = b.find(top, col), length = b.offsets[top + 1] - b.offsets[top];
        }
        if (place < 0) continue;
        const scalar_t factor = a.values[at], *line = &b.values[place + (inner - top) * length];
        _Pragma("unroll") for (int v = 0; v < WIDEST; v++) if (v < run) sums[v] = sums[v] + to_wide(factor * line[v]);
      }
      _Pragma("unroll") for (int v = 0; v < WIDEST; v++) if (v < run) c.values[first + v] = from_wide(sums[v]);
      """)
  private record MultiplyBlocks(Compressed a, Compressed b, long height, long run, Compressed c)
      implements Step {
    @Override
    public void at(long i) {
      long row = c.rowOf(i * run);
      long col = c.columns().get(i * run);
      long top = -height;
      long place = -1;
      double[] sums = new double[2 * WIDEST];
      for (long at = a.start(row), end = a.end(row); at < end; at++) {
        long inner = a.columns().get(at);
        if (inner >= top + height) {
          top = inner / height * height;
          place = b.find(top, col);
        }
        if (place >= 0) {
          add(a.values().get(at), b.start(inner) + place - b.start(top), sums);
        }
      }
      for (int v = 0; v < run; v++) {
        c.values().set(i * run + v, new Num(sums[2 * v], sums[2 * v + 1]));
      }
    }

    private void add(Num factor, long line, double[] sums) {
      for (int v = 0; v < run; v++) {
        Num term = factor.times(b.values().get(line + v));
        sums[2 * v] += term.re();
        sums[2 * v + 1] += term.im();
      }
    }
  }
}
