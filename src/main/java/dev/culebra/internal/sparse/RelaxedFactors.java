package dev.culebra.internal.sparse;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.sparse.spi.SparseBackend.Triangle;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Solves with both incomplete factors by products alone: exactly, one colour at a time, or roughly,
 * by sweeps of Jacobi's method. It keeps them as (1 + L)(D + U), with the user's column numbers, so
 * that no vector is permuted.
 */
final class RelaxedFactors implements Triangle {
  private final Source source;
  private final Part lower;
  private final Part upper;
  private final Values inverses;
  private final List<Long> colours;
  private final int sweeps;
  private final Values work;

  /** Where the factors are: both in one matrix, or a Cholesky factor and its adjoint. */
  record Source(Compressed lower, Compressed upper, boolean cholesky) {}

  private record Part(Compressed rows, Indices places) {}

  /** {@code sweeps} is 0 with a colouring. */
  RelaxedFactors(Job job, Owner owner, Source source, @Nullable Colouring colouring, int sweeps) {
    long n = source.lower.rows();
    this.source = source;
    this.sweeps = sweeps;
    colours = colouring == null ? List.of() : colouring.starts();
    lower = part(job, owner, Selection.strictTriangle(job, source.lower, true), colouring);
    upper = part(job, owner, Selection.strictTriangle(job, source.upper, false), colouring);
    inverses = job.values(owner, n);
    work = job.values(owner, colouring == null ? 2 * n : 0);
    refresh(job, Strided.NONE);
  }

  private static Part part(Job job, Owner owner, Csr triangle, @Nullable Colouring colouring) {
    Compressed rows = triangle.giveTo(job, owner);
    if (colouring == null) {
      return new Part(rows, Indices.NONE);
    }
    Indices places = job.indices(owner, rows.rows(), Math.max(rows.rows(), rows.nnz()));
    job.copy(colouring.order(), 0, places, rows.rows());
    job.run(rows.nnz(), new Renumber(rows.columns(), places));
    return new Part(rows, places);
  }

  @Override
  public void refresh(Job job, Strided unused) {
    job.run(lower.rows.rows(), new SplitFactors(source, lower.rows, upper.rows, inverses));
  }

  @Override
  public void solve(Job job, Strided b, Strided x) {
    for (long col = 0; col < x.cols(); col++) {
      Values right = b.columns(col, 1).values();
      Values solution = x.columns(col, 1).values();
      if (sweeps > 0) {
        bySweeps(job, right, solution);
      } else {
        byColours(job, right, solution);
      }
    }
  }

  /** The first colour needs no work on the way down, and the last none on the way up. */
  private void byColours(Job job, Values b, Values x) {
    int last = colours.size() - 2;
    for (int colour = last == 1 ? 1 : 0; colour <= last; colour++) {
      Values known = colour == 0 ? Values.NONE : colour == 1 ? b : x;
      substitute(job, lower, colour, colour == last ? inverses : Values.NONE, b, known, x);
    }
    for (int colour = last - 1; colour >= 0; colour--) {
      substitute(job, upper, colour, inverses, colour == 0 ? b : x, x, x);
    }
  }

  private void substitute(
      Job job, Part part, int colour, Values scale, Values b, Values x, Values out) {
    SparseFamily.on(job)
        .relax(
            job,
            Relaxation.residual(part.rows, scale, b, x, out)
                .onRows(colours.get(colour), colours.get(colour + 1), part.places));
  }

  /** As many sweeps up as down keep a Cholesky factorisation Hermitian and positive definite. */
  private void bySweeps(Job job, Values b, Values x) {
    SparseBackend backend = SparseFamily.on(job);
    Values spare = work.from(lower.rows.rows());
    Values half = b;
    for (int left = sweeps - 1; left >= 0; left--) {
      Values next = left % 2 == 0 ? work : spare;
      backend.relax(job, Relaxation.residual(lower.rows, Values.NONE, b, half, next));
      half = next;
    }
    Values guess = Values.NONE;
    for (int left = sweeps; left >= 0; left--) {
      Values next = left % 2 == 0 ? x : spare;
      backend.relax(job, Relaxation.residual(upper.rows, inverses, half, guess, next));
      guess = next;
    }
  }

  @Cpp("columns.set(i, order[columns[i]]);\n")
  private record Renumber(Indices columns, Indices order) implements Step {
    @Override
    public void at(long i) {
      columns.set(i, order.get(columns.get(i)));
    }
  }

  @Cpp(
      """
      const Compressed &left = source.lower, &right = source.upper;
      index_t from = left.offsets[i];
      LOOP for (index_t at = lower.offsets[i]; at < lower.offsets[i + 1]; at++, from++) {
        scalar_t value = left.values[from];
        lower.values[at] = source.cholesky ? value / left.values[left.offsets[left.columns[from] + 1] - 1] : value;
      }
      scalar_t pivot = left.values[from], factor = source.cholesky ? pivot : make_scalar(1);
      inverses[i] = make_scalar(1) / (factor * pivot);
      index_t shift = right.offsets[i + 1] - upper.offsets[i + 1];
      LOOP for (index_t at = upper.offsets[i]; at < upper.offsets[i + 1]; at++) {
        upper.values[at] = factor * right.values[at + shift];
      }
      """)
  private record SplitFactors(Source source, Compressed lower, Compressed upper, Values inverses)
      implements Step {
    @Override
    public void at(long row) {
      Compressed left = source.lower;
      long from = left.start(row);
      for (long at = lower.start(row); at < lower.end(row); at++, from++) {
        Num root =
            source.cholesky ? left.values().get(left.end(left.columns().get(from)) - 1) : Num.ONE;
        lower.values().set(at, left.values().get(from).over(root));
      }
      Num pivot = left.values().get(from);
      Num factor = source.cholesky ? pivot : Num.ONE;
      inverses.set(row, Num.ONE.over(factor.times(pivot)));
      long shift = source.upper.end(row) - upper.end(row);
      for (long at = upper.start(row); at < upper.end(row); at++) {
        upper.values().set(at, factor.times(source.upper.values().get(at + shift)));
      }
    }
  }
}
