package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;

/** Copies a matrix into buffers that are the user's to change. */
public final class Exports {
  private Exports() {}

  public static <I extends Element> DeviceBuffer<I> offsets(
      Job job, Compressed a, ElementType<I> type) {
    return indices(job, a, a.offsets(), a.rows() + 1, type);
  }

  public static <I extends Element> DeviceBuffer<I> columns(
      Job job, Compressed a, ElementType<I> type) {
    return indices(job, a, a.columns(), a.nnz(), type);
  }

  /** {@return the row of each entry} */
  public static <I extends Element> DeviceBuffer<I> rows(
      Job job, Compressed a, ElementType<I> type) {
    Indices rows = job.indices(a.nnz(), a.rows());
    job.run(a.nnz(), new ListRows(a, rows));
    return indices(job, a, rows, a.nnz(), type);
  }

  private static <I extends Element> DeviceBuffer<I> indices(
      Job job, Compressed a, Indices source, long count, ElementType<I> type) {
    boolean wide = Imports.isWide(type);
    if (a.offsets().wide() && !wide) {
      throw new IllegalArgumentException(
          "%d x %d with %d entries needs I64 indices".formatted(a.rows(), a.cols(), a.nnz()));
    }
    DeviceBuffer<I> buffer = job.result(type, count);
    job.copy(source, 0, new Indices(job.call().write(buffer).address(), wide), count);
    return buffer;
  }

  public static <T extends Element> DeviceBuffer<T> values(
      Job job, Compressed a, ElementType<T> type) {
    DeviceBuffer<T> buffer = job.result(type, a.nnz());
    job.copy(a.values(), Strided.write(job.call(), buffer).values(), a.nnz());
    return buffer;
  }

  public static <T extends Element> DeviceBuffer<T> diagonal(
      Job job, SparseOperand a, ElementType<T> type) {
    Compressed source = a.stored().read(job.call());
    DeviceBuffer<T> buffer = job.result(type, Math.min(a.rows(), a.cols()));
    Strided target = Strided.write(job.call(), buffer).conjugatedIf(a.conjugated());
    job.run(buffer.length(), new ListDiagonal(source, target));
    return buffer;
  }

  public static <T extends Element> DeviceMatrix<T> dense(
      Job job, SparseOperand a, ElementType<T> type) {
    Compressed source = a.stored().read(job.call());
    if (a.rows() > 0 && a.cols() > Long.MAX_VALUE / a.rows()) {
      throw new IllegalArgumentException(a + " is too large to be dense");
    }
    DeviceBuffer<T> buffer = job.result(type, a.rows() * a.cols());
    DeviceMatrix<T> matrix = buffer.asRowMajor(a.rows(), a.cols());
    Strided target = Strided.write(job.call(), matrix).conjugatedIf(a.conjugated());
    job.fill(target.address(), buffer.byteSize(), 0);
    job.run(source.nnz(), new Scatter(source, a.transposed() ? target.transposed() : target));
    return matrix;
  }

  public static <T extends Numeric<?>> HostCsr<T> download(
      Job job, SparseOperand a, ElementType<T> type) {
    long parts = a.stored().nnz() * (type.kind().isComplex() ? 2 : 1);
    if (Math.max(parts, Math.max(a.rows(), a.cols())) >= HostValues.LONGEST_ARRAY) {
      throw new IllegalArgumentException(a + " is too large for Java's arrays; use toCsr");
    }
    Csr source = a.isPlain() ? a.stored() : Algebra.copy(job, a);
    source.read(job.call());
    int[] offsets = new int[(int) a.rows() + 1];
    int[] columns = new int[(int) source.nnz()];
    job.stream().download(source.offsets, MemorySegment.ofArray(offsets));
    job.stream().download(source.columns, MemorySegment.ofArray(columns));
    double[] values = HostValues.download(job.stream(), source.values());
    return HostCsr.of(type, (int) a.rows(), (int) a.cols(), offsets, columns, values);
  }

  @Cpp("rows.set(i, a.row_of(i));\n")
  private record ListRows(Compressed a, Indices rows) implements Step {
    @Override
    public void at(long i) {
      rows.set(i, a.rowOf(i));
    }
  }

  @Cpp(
      """
      index_t at = a.find(i, i);
      target.set(i, 0, at < 0 ? make_scalar(0) : a.values[at]);
      """)
  record ListDiagonal(Compressed a, Strided target) implements Step {
    @Override
    public void at(long row) {
      long at = a.find(row, row);
      target.set(row, 0, at < 0 ? Num.ZERO : a.values().get(at));
    }
  }

  @Cpp("target.set(a.row_of(i), a.columns[i], a.values[i]);\n")
  private record Scatter(Compressed a, Strided target) implements Step {
    @Override
    public void at(long i) {
      target.set(a.rowOf(i), a.columns().get(i), a.values().get(i));
    }
  }
}
