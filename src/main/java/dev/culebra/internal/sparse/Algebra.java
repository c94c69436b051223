package dev.culebra.internal.sparse;

import dev.culebra.Scalar;
import dev.culebra.internal.compute.Coefficient;
import dev.culebra.internal.compute.Combination;
import dev.culebra.internal.compute.Cpp;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Moves;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Scan;
import dev.culebra.internal.compute.Sorted;
import dev.culebra.internal.compute.Step;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.compute.Values;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;

/** Copies, transposes, sums and products that give sparse matrices. */
public final class Algebra {
  private Algebra() {}

  /** {@return the rows of an operand: its own storage where that will do, or else a copy} */
  public static Compressed rowsOf(Job job, SparseOperand a) {
    return (a.isPlain() ? a.stored() : copy(job, a)).read(job.call());
  }

  public static Csr copy(Job job, SparseOperand a) {
    Compressed source = a.stored().read(job.call());
    Csr result = a.transposed() ? transpose(job, source) : duplicate(job, source);
    if (a.conjugated()) {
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
    // With the longer one first, a single merge sorts them.
    return Assembly.build(
        job, a.rows(), a.cols(), Sorted.of(job, keys, count, longer.nnz()), values);
  }

  private static void append(
      Job job, Coefficient factor, Compressed a, Indices keys, Strided values, long at) {
    job.run(a.nnz(), new Assembly.KeyEntries(a, false, keys.from(at)));
    Combination.combine(
        job, factor, a.valuesAsColumn(), Coefficient.of(Num.ZERO), values.slice(at, a.nnz()));
  }

  public static Csr multiply(Job job, SparseOperand a, SparseOperand b) {
    if (a.cols() != b.rows() || a.stored().type() != b.stored().type()) {
      throw new IllegalArgumentException("a is " + a + ", but b is " + b);
    }
    b.stored().read(job.call());
    Compressed left = rowsOf(job, a);
    Compressed right = rowsOf(job, b);
    Indices starts = job.keys(left.nnz() + 1);
    job.run(left.nnz(), new CountProducts(left, right, starts));
    long count = Scan.positions(job, starts, left.nnz());
    if (count > 0 && !left.offsets().wide() && !right.offsets().wide()) {
      Csr result =
          SparseFamily.on(job)
              .tryMultiply(job, left, right, count, a.hasLongRows() && b.transpose().hasLongRows());
      if (result != null) {
        return result;
      }
    }
    Indices keys = Assembly.keys(job, a.rows(), b.cols(), count);
    Strided values = job.dense(count, 1);
    job.run(count, new ListProducts(left, right, starts, keys, values.values()));
    return Assembly.build(job, a.rows(), b.cols(), keys, values);
  }

  @Cpp("counts.set(i, b.offsets[a.columns[i] + 1] - b.offsets[a.columns[i]]);\n")
  private record CountProducts(Compressed a, Compressed b, Indices counts) implements Step {
    @Override
    public void at(long i) {
      long inner = a.columns().get(i);
      counts.set(i, b.end(inner) - b.start(inner));
    }
  }

  @Cpp(
      """
      index_t left = starts.lower_bound(1, a.nnz, i + 1) - 1;
      index_t right = b.offsets[a.columns[left]] + i - starts[left];
      keys.set(i, a.row_of(left) * b.cols + b.columns[right]);
      products[i] = a.values[left] * b.values[right];
      """)
  private record ListProducts(
      Compressed a, Compressed b, Indices starts, Indices keys, Values products) implements Step {
    @Override
    public void at(long i) {
      long left = starts.lowerBound(1, a.nnz(), i + 1) - 1;
      long right = b.start(a.columns().get(left)) + i - starts.get(left);
      keys.set(i, a.rowOf(left) * b.cols() + b.columns().get(right));
      products.set(i, a.values().get(left).times(b.values().get(right)));
    }
  }
}
