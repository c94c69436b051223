package dev.culebra.internal.sparse;

import dev.culebra.Scalar;
import dev.culebra.internal.sparse.Combination.Coefficient;

/** Copies, transposes, sums and products that give sparse matrices. */
public final class Algebra {
  private Algebra() {}

  /** {@return the rows of an operand: its own storage where that will do, or else a copy} */
  public static Compressed rowsOf(Job job, Operand a) {
    return (a.isPlain() ? a.stored() : copy(job, a)).read(job.call());
  }

  public static Csr copy(Job job, Operand a) {
    Compressed source = a.stored().read(job.call());
    Csr result = a.transposed() ? transpose(job, source) : duplicate(job, source);
    if (a.conjugated()) {
      Dense values = result.write(job.call()).valuesAsColumn();
      Combination.copy(job, values.conjugatedIf(true), values);
    }
    return result;
  }

  private static Csr duplicate(Job job, Compressed source) {
    Csr result = job.matrix(source.rows(), source.cols(), source.nnz());
    Compressed target = result.write(job.call());
    job.copy(source.offsets(), 0, target.offsets(), source.rows() + 1);
    job.copy(source.columns(), 0, target.columns(), source.nnz());
    job.copy(source.values(), target.values(), source.nnz());
    return result;
  }

  private static Csr transpose(Job job, Compressed a) {
    if (a.nnz() > 0 && !a.offsets().wide()) {
      Csr result = job.matrix(a.cols(), a.rows(), a.nnz());
      job.backend().transpose(job, a, result.write(job.call()));
      return result;
    }
    Indices keys = Assembly.keysOf(job, a, true);
    return Assembly.build(job, a.cols(), a.rows(), keys, a.valuesAsColumn());
  }

  public static Csr add(Job job, Scalar<?> alpha, Operand a, Scalar<?> beta, Operand b) {
    if (a.rows() != b.rows() || a.cols() != b.cols() || a.stored().type() != b.stored().type()) {
      throw new IllegalArgumentException("a is " + a + ", but b is " + b);
    }
    if (a.stored().nnz() < b.stored().nnz()) {
      return add(job, beta, b, alpha, a);
    }
    Compressed longer = rowsOf(job, a);
    Compressed shorter = rowsOf(job, b);
    long count = longer.nnz() + shorter.nnz();
    Indices keys = Assembly.keys(job, a.rows(), a.cols(), count);
    Dense values = job.dense(count, 1);
    append(job, alpha, longer, keys, values, 0);
    append(job, beta, shorter, keys, values, longer.nnz());
    // With the longer one first, a single merge sorts them.
    return Assembly.build(
        job, a.rows(), a.cols(), Sorted.of(job, keys, count, longer.nnz()), values);
  }

  private static void append(
      Job job, Scalar<?> factor, Compressed a, Indices keys, Dense values, long at) {
    job.run(a.nnz(), new Assembly.KeyEntries(a, false, keys.from(at)));
    Combination.combine(
        job,
        Coefficient.of(job, factor),
        a.valuesAsColumn(),
        Coefficient.of(job, Num.ZERO),
        values.rows(at, a.nnz()));
  }

  public static Csr multiply(Job job, Operand a, Operand b) {
    if (a.cols() != b.rows() || a.stored().type() != b.stored().type()) {
      throw new IllegalArgumentException("a is " + a + ", but b is " + b);
    }
    Compressed left = rowsOf(job, a);
    Compressed right = rowsOf(job, b);
    Indices starts = job.keys(left.nnz() + 1);
    job.run(left.nnz(), new CountProducts(left, right, starts));
    long count = Scan.positions(job, starts, left.nnz());
    if (count > 0 && !left.offsets().wide() && !right.offsets().wide()) {
      Csr result = job.backend().tryMultiply(job, left, right, count);
      if (result != null) {
        return result;
      }
    }
    Indices keys = Assembly.keys(job, a.rows(), b.cols(), count);
    Dense values = job.dense(count, 1);
    job.run(count, new ListProducts(left, right, starts, keys, values.origin()));
    return Assembly.build(job, a.rows(), b.cols(), keys, values);
  }

  private record CountProducts(Compressed a, Compressed b, Indices counts) implements Step {
    @Override
    public void at(long i) {
      long inner = a.columns().get(i);
      counts.set(i, b.end(inner) - b.start(inner));
    }
  }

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
