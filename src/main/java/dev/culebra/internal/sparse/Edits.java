package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** Changes to a matrix's values that keep its pattern. */
public final class Edits {
  private Edits() {}

  /** The known values of some unknowns, and the right-hand side that they are moved to. */
  public record Known(DeviceVector<?> x, DeviceVector<?> b) {}

  public static void scale(Job job, Csr matrix, boolean rows, DeviceVector<?> factors) {
    Checks.type(factors, matrix.type());
    Checks.length("factors", factors, rows ? matrix.rows() : matrix.cols());
    Checks.disjoint("the matrix", matrix.values(), "factors", factors);
    Compressed a = matrix.write(job.call());
    job.run(a.nnz(), new ScaleLines(a, rows, Strided.read(job.call(), factors)));
  }

  public static void zero(
      Job job,
      Csr matrix,
      DeviceBuffer<?> rows,
      boolean columns,
      double diagonal,
      @Nullable Known known) {
    SparseOperand whole = SparseOperand.of(matrix);
    if (columns) {
      Substitution.square(whole, "zeroing rows and columns");
    }
    Compressed a = matrix.write(job.call());
    if (known != null) {
      Products.requireFit(whole, "x", known.x, "b", known.b);
      Checks.disjoint("b", known.b, known.x, matrix.values());
      job.call().write(known.b);
      job.call().read(known.x);
    }
    Indices chosen = Imports.checkedIndices(job, "rows", rows, a.rows());
    Indices marks = job.indices(a.rows(), 1);
    job.fill(marks.address(), a.rows() * marks.width(), 0);
    FailedCheck fault =
        FailedCheck.find(job, rows.length(), report -> new MarkRows(a, chosen, marks, report));
    if (fault != null && diagonal != 0) {
      throw new IllegalArgumentException(
          "row " + fault.position() + " stores no diagonal entry that could be set to " + diagonal);
    }
    if (known != null) {
      job.run(
          a.rows(), new MoveKnown(a, marks, diagonal, Strided.of(known.x), Strided.of(known.b)));
    }
    job.run(a.nnz(), new ZeroLines(a, marks, columns, diagonal));
  }

  @Cpp("a.values[i] = scaled(factors.get(rows ? a.row_of(i) : a.columns[i], 0), a.values[i]);\n")
  private record ScaleLines(Compressed a, boolean rows, Strided factors) implements Step {
    @Override
    public void at(long i) {
      Num factor = factors.get(rows ? a.rowOf(i) : a.columns().get(i), 0);
      a.values().set(i, factor.times(a.values().get(i)));
    }
  }

  @Cpp(
      """
      marks.set(chosen[i], 1);
      if (a.find(chosen[i], chosen[i]) < 0) report.add(0, chosen[i]);
      """)
  private record MarkRows(Compressed a, Indices chosen, Indices marks, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      long row = chosen.get(i);
      marks.set(row, 1);
      if (a.find(row, row) < 0) {
        report.add(0, row);
      }
    }
  }

  @Cpp(
      """
      if (marks[i]) return b.set(i, 0, (real_t)diagonal * x.get(i, 0));
      wide_t sum = to_wide(b.get(i, 0));
      LOOP for (index_t at = a.offsets[i]; at < a.offsets[i + 1]; at++) {
        if (marks[a.columns[at]]) sum = sum + to_wide(-a.values[at] * x.get(a.columns[at], 0));
      }
      b.set(i, 0, from_wide(sum));
      """)
  private record MoveKnown(Compressed a, Indices marks, double diagonal, Strided x, Strided b)
      implements Step {
    @Override
    public void at(long row) {
      if (marks.get(row) != 0) {
        b.set(row, 0, Num.real(diagonal).times(x.get(row, 0)));
        return;
      }
      Num sum = b.get(row, 0);
      for (long at = a.start(row); at < a.end(row); at++) {
        long col = a.columns().get(at);
        sum = marks.get(col) == 0 ? sum : sum.minus(a.values().get(at).times(x.get(col, 0)));
      }
      b.set(row, 0, sum);
    }
  }

  @Cpp(
      """
      index_t row = a.row_of(i), col = a.columns[i];
      if (marks[row] || (columns && marks[col])) a.values[i] = make_scalar(row == col ? (real_t)diagonal : 0);
      """)
  private record ZeroLines(Compressed a, Indices marks, boolean columns, double diagonal)
      implements Step {
    @Override
    public void at(long i) {
      long row = a.rowOf(i);
      long col = a.columns().get(i);
      if (marks.get(row) != 0 || (columns && marks.get(col) != 0)) {
        a.values().set(i, Num.real(row == col ? diagonal : 0));
      }
    }
  }
}
