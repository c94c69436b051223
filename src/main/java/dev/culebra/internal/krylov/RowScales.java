package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.Algebra;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Maxima;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import dev.culebra.sparse.SparseMatrix;
import java.util.stream.LongStream;

/** The sizes of a sparse matrix's rows: each one's entry of largest magnitude. */
public final class RowScales {
  private static final int LARGEST_ROW = 0;
  private static final int INVERSE_OF_LEAST_ROW = 1;
  private static final int LARGEST_TERMS = 2;
  private static final int LARGEST_UNKNOWN = 3;
  private static final int FIGURES = 4;

  /** The entries in a piece of a long row. {@link Row}'s C++ has the same number. */
  private static final int PIECE = 128;

  private RowScales() {}

  /**
   * What one pass over the matrix tells of a solution.
   *
   * @param spread about 1 where the rows are of one size, and no unknown is too large for its
   *     column
   * @param noise a bound on the 2-norm of what rounding x does to the residual
   */
  public record Glance(double spread, double noise) {}

  /** It blocks. */
  public static Glance glance(DeviceStream stream, SparseMatrix<?> a, DeviceVector<?> x) {
    try (Job job = Job.blocking(stream, a.type(), "solve")) {
      Call call = job.call();
      Strided solution = Strided.read(call, x);
      Row rows = rowsOf(job, a, solution);
      DeviceBuffer<I64> words = call.temporary(I64.TYPE, FIGURES);
      job.run(a.rows(), new Examine(rows, Maxima.at(job, call.write(words).address(), FIGURES)));
      double[] found = LongStream.of(stream.download(words)).mapToDouble(Maxima::decode).toArray();
      double unseen =
          Math.max(1, found[LARGEST_UNKNOWN] * found[LARGEST_ROW] / found[LARGEST_TERMS]);
      return new Glance(
          found[LARGEST_ROW] * found[INVERSE_OF_LEAST_ROW] * unseen,
          job.precision().epsilon() * Math.sqrt((double) a.rows()) * found[LARGEST_TERMS]);
    }
  }

  /** Stores each row's size, and the sum of the magnitudes of its terms in a product with x. */
  static void measure(
      DeviceStream stream,
      SparseMatrix<?> a,
      DeviceVector<?> x,
      DeviceBuffer<F64> sizes,
      DeviceBuffer<F64> terms) {
    try (Job job = Job.blocking(stream, a.type(), "solve")) {
      Strided solution = Strided.read(job.call(), x);
      Values sizesOut = Strided.write(job.call(), sizes).values();
      Values termsOut = Strided.write(job.call(), terms).values();
      job.run(a.rows(), new MeasureRows(rowsOf(job, a, solution), sizesOut, termsOut));
    }
  }

  /** Sets {@code target} to {@code source}, with each row divided by its size. */
  public static void divide(
      DeviceStream stream, SparseMatrix<?> a, DeviceVector<?> source, DeviceVector<?> target) {
    try (Job job = Job.blocking(stream, a.type(), "solve")) {
      Strided from = Strided.read(job.call(), source);
      Strided to = Strided.write(job.call(), target);
      job.run(a.rows(), new DivideByLargest(rowsOf(job, a, Strided.NONE), from, to));
    }
  }

  private static Row rowsOf(Job job, SparseMatrix<?> a, Strided x) {
    Compressed arrays = Algebra.rowsOf(job, SparseOperand.of(a));
    long pieces = arrays.nnz() / PIECE;
    Row rows = new Row(arrays, x, Strided.scratch(job.call(), ElementKind.F64, 2, pieces).values());
    job.run(pieces, new MeasurePieces(rows));
    return rows;
  }

  /**
   * A matrix's rows, beside a vector. A graph's hub would keep one thread busy for longer than the
   * whole solve, so a row takes the figures of its whole pieces ready-made.
   *
   * @param x none, if no terms are wanted
   * @param pieces the size and the terms of each piece of the entries that lies within one row
   */
  @Cpp(
      """
      enum { PIECE = 128 };
      METHOD double size(index_t from, index_t to) const {
        double largest = 0;
        for (index_t at = from; at < to; at++) largest = fmax(largest, (double)magnitude(a.values[at]));
        return largest;
      }
      METHOD double terms(index_t from, index_t to) const {
        double sum = 0;
        for (index_t at = from; at < to; at++) sum += (double)magnitude(a.values[at]) * magnitude(x.get(a.columns[at], 0));
        return sum;
      }
      METHOD double size(index_t row) const {
        index_t from = a.offsets[row], to = a.offsets[row + 1], piece = (from + PIECE - 1) / PIECE;
        if (piece >= to / PIECE) return size(from, to);
        double largest = fmax(size(from, piece * PIECE), size(to - to % PIECE, to));
        for (; piece < to / PIECE; piece++) largest = fmax(largest, ((const double*)pieces.address)[2 * piece]);
        return largest;
      }
      METHOD double terms(index_t row) const {
        index_t from = a.offsets[row], to = a.offsets[row + 1], piece = (from + PIECE - 1) / PIECE;
        if (piece >= to / PIECE) return terms(from, to);
        double sum = terms(from, piece * PIECE) + terms(to - to % PIECE, to);
        for (; piece < to / PIECE; piece++) sum += ((const double*)pieces.address)[2 * piece + 1];
        return sum;
      }
      """)
  private record Row(Compressed a, Strided x, Values pieces) {
    double size(long from, long to) {
      double largest = 0;
      for (long at = from; at < to; at++) {
        largest = Math.max(largest, a.values().sizeOf(at));
      }
      return largest;
    }

    double terms(long from, long to) {
      double sum = 0;
      for (long at = from; at < to; at++) {
        sum += a.values().sizeOf(at) * x.get(a.columns().get(at), 0).abs();
      }
      return sum;
    }

    double size(long row) {
      long to = a.end(row);
      long piece = Math.ceilDiv(a.start(row), PIECE);
      if (piece >= to / PIECE) {
        return size(a.start(row), to);
      }
      double largest = Math.max(size(a.start(row), piece * PIECE), size(to - to % PIECE, to));
      for (; piece < to / PIECE; piece++) {
        largest = Math.max(largest, pieces.part(2 * piece));
      }
      return largest;
    }

    double terms(long row) {
      long to = a.end(row);
      long piece = Math.ceilDiv(a.start(row), PIECE);
      if (piece >= to / PIECE) {
        return terms(a.start(row), to);
      }
      double sum = terms(a.start(row), piece * PIECE) + terms(to - to % PIECE, to);
      for (; piece < to / PIECE; piece++) {
        sum += pieces.part(2 * piece + 1);
      }
      return sum;
    }
  }

  @Cpp(
      """
      index_t from = i * Row::PIECE, to = from + Row::PIECE;
      if (rows.a.offsets[rows.a.row_of(from) + 1] < to) return;
      ((double*)rows.pieces.address)[2 * i] = rows.size(from, to);
      ((double*)rows.pieces.address)[2 * i + 1] = rows.x.address ? rows.terms(from, to) : 0;
      """)
  private record MeasurePieces(Row rows) implements Step {
    @Override
    public void at(long piece) {
      long from = piece * PIECE;
      long to = from + PIECE;
      if (rows.a.end(rows.a.rowOf(from)) >= to) {
        rows.pieces.setPart(2 * piece, rows.size(from, to));
        rows.pieces.setPart(2 * piece + 1, rows.x.isPresent() ? rows.terms(from, to) : 0);
      }
    }
  }

  @Cpp(
      """
      enum { LARGEST_ROW, INVERSE_OF_LEAST_ROW, LARGEST_TERMS, LARGEST_UNKNOWN };
      double size = rows.size(i);
      if (size == 0) return;
      found.raise(LARGEST_ROW, size);
      found.raise(INVERSE_OF_LEAST_ROW, 1 / size);
      found.raise(LARGEST_TERMS, rows.terms(i));
      if (i < rows.x.rows) found.raise(LARGEST_UNKNOWN, magnitude(rows.x.get(i, 0)));
      """)
  private record Examine(Row rows, Maxima found) implements Step {
    @Override
    public void at(long row) {
      double size = rows.size(row);
      if (size != 0) {
        found.raise(LARGEST_ROW, size);
        found.raise(INVERSE_OF_LEAST_ROW, 1 / size);
        found.raise(LARGEST_TERMS, rows.terms(row));
        found.raise(LARGEST_UNKNOWN, row < rows.x.rows() ? rows.x.get(row, 0).abs() : 0);
      }
    }
  }

  @Cpp(
      """
      ((double*)sizes.address)[i] = rows.size(i);
      ((double*)terms.address)[i] = rows.terms(i);
      """)
  private record MeasureRows(Row rows, Values sizes, Values terms) implements Step {
    @Override
    public void at(long row) {
      sizes.setPart(row, rows.size(row));
      terms.setPart(row, rows.terms(row));
    }
  }

  @Cpp(
      """
      real_t size = rows.size(i);
      to.set(i, 0, from.get(i, 0) / (size == 0 ? 1 : size));
      """)
  private record DivideByLargest(Row rows, Strided from, Strided to) implements Step {
    @Override
    public void at(long row) {
      double size = rows.size(row);
      to.set(row, 0, from.get(row, 0).over(Num.real(size == 0 ? 1 : size)));
    }
  }
}
