package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import java.util.Objects;

/** Chosen rows and columns of a matrix, in a chosen order. */
public final class Submatrices {
  private Submatrices() {}

  public static Csr of(Job job, SparseOperand a, DeviceBuffer<?> rows, DeviceBuffer<?> columns) {
    a.stored().read(job.call());
    job.call().read(columns);
    Indices down = Imports.checkedIndices(job, "rows", rows, a.rows());
    Indices across = Imports.checkedIndices(job, "columns", columns, a.cols());
    return pick(job, Algebra.rowsOf(job, a), down, rows.length(), across, columns.length());
  }

  public static Csr range(Job job, SparseOperand a, long row, long col, long rows, long cols) {
    Objects.checkFromIndexSize(row, rows, a.rows());
    Objects.checkFromIndexSize(col, cols, a.cols());
    Compressed source = Algebra.rowsOf(job, a);
    return pick(job, source, countUp(job, row, rows), rows, countUp(job, col, cols), cols);
  }

  private static Indices countUp(Job job, long first, long count) {
    Indices all = job.indices(first + count, first + count);
    job.countUp(all, first + count);
    return all.from(first);
  }

  public static Csr permuted(Job job, SparseOperand a, DeviceBuffer<?> order) {
    long n = Substitution.square(a, "a permutation").rows();
    Imports.requireLength("order", order, n, "one for each row");
    a.stored().read(job.call());
    Indices checked = Imports.checkedIndices(job, "order", order, n);
    Compressed uses = Grouping.byGroup(job, checked, n, n);
    FailedCheck fault = FailedCheck.find(job, n, report -> new FindUnused(uses, report));
    if (fault != null) {
      throw new IllegalArgumentException("order is no permutation: it lacks " + fault.position());
    }
    return permuted(job, Algebra.rowsOf(job, a), checked);
  }

  static Csr permuted(Job job, Compressed a, Indices order) {
    return pick(job, a, order, a.rows(), order, a.rows());
  }

  private static Csr pick(
      Job job, Compressed a, Indices down, long rows, Indices across, long cols) {
    Csr chosenRows = Algebra.productPattern(job, Grouping.byItem(job, down, rows, a.rows()), a);
    Csr result =
        Algebra.productPattern(
            job, chosenRows.read(job.call()), Grouping.byGroup(job, across, cols, a.cols()));
    job.run(result.nnz(), new PickValues(a, down, across, result.write(job.call())));
    return result;
  }

  @Cpp("if (uses.offsets[i] == uses.offsets[i + 1]) report.add(0, i);\n")
  private record FindUnused(Compressed uses, FailedCheck.Report report) implements Step {
    @Override
    public void at(long i) {
      if (uses.start(i) == uses.end(i)) {
        report.add(0, i);
      }
    }
  }

  @Cpp("target.values[i] = a.values[a.find(down[target.row_of(i)], across[target.columns[i]])];\n")
  private record PickValues(Compressed a, Indices down, Indices across, Compressed target)
      implements Step {
    @Override
    public void at(long i) {
      long from = a.find(down.get(target.rowOf(i)), across.get(target.columns().get(i)));
      target.values().set(i, a.values().get(from));
    }
  }
}
