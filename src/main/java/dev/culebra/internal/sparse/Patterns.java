package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;

/** Checks that new values belong to the pattern that something was made for. */
public final class Patterns {
  private Patterns() {}

  public static void requireShape(Csr own, SparseOperand a, String name) {
    if (a.rows() != own.rows() || a.cols() != own.cols() || a.stored().type() != own.type()) {
      throw new IllegalArgumentException(
          name + " was made for " + SparseOperand.of(own) + ", not " + a);
    }
  }

  /** The two have one shape. {@code order}, if present, gives the user's number of each row. */
  public static void requireSame(
      Job job, Compressed own, Compressed given, Indices order, String name) {
    long count = Math.max(own.rows(), Math.min(own.nnz(), given.nnz()));
    FailedCheck fault =
        FailedCheck.find(job, count, report -> new ComparePatterns(own, given, report));
    if (fault != null) {
      throw new IllegalArgumentException(
          name
              + " was made for another pattern: they first differ in row "
              + usersRow(job, order, fault));
    }
  }

  static long usersRow(Job job, Indices order, FailedCheck fault) {
    return order.isPresent() ? job.fetch(order, fault.position()) : fault.position();
  }

  @Cpp(
      """
      if (i < a.rows && a.offsets[i + 1] != b.offsets[i + 1]) report.add(0, i);
      if (i < lesser(a.nnz, b.nnz) && a.columns[i] != b.columns[i]) report.add(0, a.row_of(i));
      """)
  private record ComparePatterns(Compressed a, Compressed b, FailedCheck.Report report)
      implements Step {
    @Override
    public void at(long i) {
      if (i < a.rows() && a.end(i) != b.end(i)) {
        report.add(0, i);
      }
      if (i < Math.min(a.nnz(), b.nnz()) && a.columns().get(i) != b.columns().get(i)) {
        report.add(0, a.rowOf(i));
      }
    }
  }
}
