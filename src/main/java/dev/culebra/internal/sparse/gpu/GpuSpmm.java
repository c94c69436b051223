package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ORDER_COL;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ORDER_ROW;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPMM_ALGORITHM;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.TRANSPOSE;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The vendor's product of a sparse matrix and a dense one. */
final class GpuSpmm {
  /** Columns in one call: the vendors spread them over a grid's second dimension, of 16 bits. */
  private static final long PANEL = 1 << 15;

  /** A matrix keeps its descriptors, since ROCm 7 synchronises the GPU to destroy one. */
  private static final Csr.Key<Queue<MemorySegment>> IDLE_DESCRIPTORS = new Csr.Key<>();

  private GpuSpmm() {}

  static void multiply(Job job, Num alpha, SparseOperand a, Strided b, Num beta, Strided c) {
    if (a.conjugated() && !a.transposed()) {
      // The vendors have no such operation, so conjugate the whole equation.
      multiply(
          job,
          alpha.conjugatedIf(true),
          a.conjugate(),
          b.conjugatedIf(true),
          beta.conjugatedIf(true),
          c.conjugatedIf(true));
    } else if (suitsVendor(c)) {
      Strided input = suitsVendor(b) ? b : Moves.packed(job.call(), b);
      if (beta.isZero()) {
        // Some of the vendors' algorithms multiply what is there by 0.
        Combination.scale(job, beta, c);
      }
      for (long first = 0; first < c.cols(); first += PANEL) {
        long width = Math.min(PANEL, c.cols() - first);
        panel(job, alpha, a, input.columns(first, width), beta, c.columns(first, width));
      }
    } else {
      Strided product = job.dense(c.rows(), c.cols());
      multiply(job, alpha, a, b, Num.ZERO, product);
      Combination.combine(job, Num.ONE, product, beta, c);
    }
  }

  private static boolean suitsVendor(Strided view) {
    return !view.conjugated() && Strided.isAligned(view.address());
  }

  private static boolean isColumnMajor(Strided view) {
    return view.rowStep() == 1 && view.colStep() >= view.rows();
  }

  private static void panel(Job job, Num alpha, SparseOperand a, Strided b, Num beta, Strided c) {
    SparseHandle vendor = SparseHandle.of(job);
    Owner owner = job.temporaryOwner("descriptors");
    Compressed arrays = a.stored().read(job.call());
    // Both must be described in one order, so b may be described as its transpose.
    boolean sameOrder = isColumnMajor(b) == isColumnMajor(c);
    Constant order = isColumnMajor(c) ? ORDER_COL : ORDER_ROW;
    Queue<MemorySegment> idle = a.stored().prepare(IDLE_DESCRIPTORS, new ConcurrentLinkedQueue<>());
    MemorySegment matrix =
        Objects.requireNonNullElseGet(
            idle.poll(), () -> vendor.describe(a.stored().owner(), arrays));
    MemorySegment input = describe(vendor, owner, sameOrder ? b : b.transposed(), order);
    MemorySegment output = describe(vendor, owner, c, order);
    Function<SparseTable.Spmm, ToIntFunction<MemorySegment>> stage =
        function ->
            last ->
                function.call(
                    vendor.handle(),
                    vendor.constant(GpuSpmv.operationOf(a)),
                    vendor.constant(sameOrder ? NON_TRANSPOSE : TRANSPOSE),
                    SparseHandle.scalar(job, 0, alpha),
                    matrix,
                    input,
                    SparseHandle.scalar(job, 1, beta),
                    output,
                    vendor.typeOf(arrays.values()),
                    vendor.constant(SPMM_ALGORITHM),
                    last);
    vendor.withScratch(
        job.call(),
        "SpMM",
        stage.apply(vendor.table.spmmBufferSize()),
        stage.apply(vendor.table.spmm()));
    idle.add(matrix);
  }

  private static MemorySegment describe(
      SparseHandle vendor, Owner owner, Strided view, Constant order) {
    long leadingDimension = order == ORDER_COL ? view.colStep() : view.rowStep();
    return vendor.describeMatrix(
        owner, view.rows(), view.cols(), leadingDimension, view.values(), order);
  }
}
