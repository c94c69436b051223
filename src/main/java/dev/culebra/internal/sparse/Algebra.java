package dev.culebra.internal.sparse;

import dev.culebra.Scalar;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.Sorted;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.step.Coefficient;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Copies, transposes, sums and products that give sparse matrices. */
public final class Algebra {
  private Algebra() {}

  /** {@return the rows of an operand: its own storage where that will do, or else a copy} */
  public static Compressed rowsOf(Job job, SparseOperand a) {
    return (a.isPlain() ? a.stored() : copy(job, a)).read(job.call());
  }

  public static Csr copy(Job job, SparseOperand a) {
    return copy(job, a.stored().read(job.call()), a.transposed(), a.conjugated());
  }

  public static Csr copy(Job job, Compressed source, boolean transposed, boolean conjugated) {
    Csr result = transposed ? transpose(job, source) : duplicate(job, source);
    if (conjugated && job.precision().isComplex()) {
      Strided values = result.write(job.call()).valuesAsColumn();
      Moves.copy(job.call(), values.conjugatedIf(true), values);
    }
    return result;
  }

  private static Csr duplicate(Job job, Compressed source) {
    Csr result = Csr.temporary(job, source.rows(), source.cols(), source.nnz());
    Compressed target = result.write(job.call());
    job.copy(source.offsets(), 0, target.offsets(), source.rows() + 1);
    job.copy(source.columns(), 0, target.columns(), source.nnz());
    job.copy(source.values(), target.values(), source.nnz());
    return result;
  }

  private static Csr transpose(Job job, Compressed a) {
    if (a.nnz() > 0 && !a.offsets().wide()) {
      Csr result = Csr.temporary(job, a.cols(), a.rows(), a.nnz());
      SparseFamily.on(job).transpose(job, a, result.write(job.call()));
      return result;
    }
    Indices keys = Assembly.keysOf(job, a, true);
    return Assembly.build(job, a.cols(), a.rows(), keys, a.valuesAsColumn());
  }

  public static Csr add(
      Job job, Scalar<?> alpha, SparseOperand a, Scalar<?> beta, SparseOperand b) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || a.stored().type() != b.stored().type()) {
      throw new IllegalArgumentException("a is " + a + ", but b is " + b);
    }
    if (a.stored().nnz() < b.stored().nnz()) {
      return add(job, beta, b, alpha, a);
    }
    Coefficient first = new Coefficient().load(job.call(), alpha, job.type());
    Coefficient second = new Coefficient().load(job.call(), beta, job.type());
    b.stored().read(job.call());
    Compressed longer = rowsOf(job, a);
    Compressed shorter = rowsOf(job, b);
    long count = longer.nnz() + shorter.nnz();
    Indices keys = Assembly.keys(job, a.rows(), a.cols(), count);
    Strided values = job.dense(count, 1);
    append(job, first, longer, keys, values, 0);
    append(job, second, shorter, keys, values, longer.nnz());

    return Assembly.build(
        job, a.rows(), a.cols(), Sorted.merged(job, keys, longer.nnz(), count), values);
  }

  private static void append(
      Job job, Coefficient factor, Compressed a, Indices keys, Strided values, long at) {
    job.run(a.nnz(), new Assembly.KeyEntries(a, false, keys.from(at)));
    Combination.combine(
        job, factor, a.valuesAsColumn(), Coefficient.of(Num.ZERO), values.slice(at, a.nnz()));
  }

  public static Csr multiply(Job job, SparseOperand a, SparseOperand b) {
    requireFit(a, b);
    b.stored().read(job.call());
    return multiply(job, rowsOf(job, a), rowsOf(job, b));
  }

  public static Csr multiply(Job job, Compressed a, Compressed b) {
    Csr result = productPattern(job, a, b);
    productValues(job, a, b, result.write(job.call()));
    return result;
  }

  /** Sets the values of c, which may store more than the product needs. */
  public static void multiply(Job job, SparseOperand a, SparseOperand b, Csr c) {
    requireFit(a, b);
    if (c.rows() != a.rows() || c.cols() != b.cols() || c.type() != a.stored().type()) {
      throw new IllegalArgumentException(
          "a is " + a + " and b is " + b + ", but c is " + SparseOperand.of(c));
    }
    if (c == a.stored() || c == b.stored()) {
      throw new IllegalArgumentException("c must not be a or b");
    }
    a.stored().read(job.call());
    b.stored().read(job.call());
    Compressed target = c.write(job.call());
    Compressed left = rowsOf(job, a);
    Compressed right = rowsOf(job, b);
    Compressed fresh = target.withValues(job.values(target.nnz()));
    FailedCheck fault =
        FailedCheck.during(job, report -> productValues(job, left, right, fresh, report));
    if (fault != null) {
      throw new IllegalArgumentException(
          "c lacks an entry of the product in row " + fault.position());
    }
    job.copy(fresh.values(), target.values(), target.nnz());
  }

  private static void requireFit(SparseOperand a, SparseOperand b) {
    if (a.cols() != b.rows() || a.stored().type() != b.stored().type()) {
      throw new IllegalArgumentException("a is " + a + ", but b is " + b);
    }
  }

  /** {@return a matrix with the places of a b, and no values} A's columns may be in any order. */
  public static Csr productPattern(Job job, Compressed a, Compressed b) {
    return Objects.requireNonNull(productPattern(job, a, b, Long.MAX_VALUE));
  }

  /** {@return the same, or null if it would have more than {@code most} entries} */
  public static @Nullable Csr productPattern(Job job, Compressed a, Compressed b, long most) {
    if (a.nnz() > 0 && b.nnz() > 0) {
      return SparseFamily.on(job).productPattern(job, a, b, most);
    }
    Csr empty = Csr.temporary(job, a.rows(), b.cols(), 0);
    Indices offsets = empty.write(job.call()).offsets();
    job.fill(offsets.address(), (a.rows() + 1) * offsets.width(), 0);
    return empty;
  }

  /** Sets the values of a matrix from {@link #productPattern}. */
  public static void productValues(Job job, Compressed a, Compressed b, Compressed c) {
    productValues(job, a, b, c, FailedCheck.Report.NOWHERE);
  }

  private static void productValues(
      Job job, Compressed a, Compressed b, Compressed c, FailedCheck.Report report) {
    if (a.rows() > 0) {
      SparseFamily.on(job).productValues(job, a, b, c, report);
    }
  }
}
