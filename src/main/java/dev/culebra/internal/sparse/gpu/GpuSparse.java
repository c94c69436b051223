package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ACTION_NUMERIC;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.BASE_ZERO;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.CSR2CSC_ALGORITHM;

import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import dev.culebra.internal.compute.Combination;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Moves;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.sparse.LevelPolicy;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The sparse routines on either vendor's GPU. Its library is loaded only when one needs it. */
public final class GpuSparse implements SparseBackend {
  private static final int LEAST_TRIDIAGONAL = 3;

  private final SparseTable table;
  private final GpuSpmv spmv;

  public GpuSparse(GpuStream queue, SparseTable table) {
    this.table = table;
    queue.device().shared(SparseTable.class, () -> table);
    this.spmv = new GpuSpmv(queue);
  }

  @Override
  public void inspect(Job job, Csr matrix) {
    spmv.inspect(job, matrix);
  }

  @Override
  public void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      SparseOperand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    spmv.multiply(call, alphaRe, alphaIm, a, x, betaRe, betaIm, y);
  }

  @Override
  public void multiply(Job job, Num alpha, SparseOperand a, Strided b, Num beta, Strided c) {
    if (a.hasLongRows()) {
      Compressed arrays = a.stored().read(job.call());
      Strided sum = job.dense(c.rows(), 1);
      for (long col = 0; col < c.cols(); col++) {
        Strided y = c.columns(col, 1);

        try (Call nested = job.call().nest()) {
          spmv.multiplyByKernels(nested, arrays, a, Moves.packed(nested, b.columns(col, 1)), sum);
        }
        Combination.combine(job, alpha, sum, beta, y);
      }
    } else {
      GpuSpmm.multiply(job, alpha, a, b, beta, c);
    }
  }

  @Override
  public Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Strided work) {
    return new GpuTriangle(job, matrix, lower, unitDiagonal, work);
  }

  @Override
  public Factoriser ilu0(Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost) {
    SparseTable.Incomplete functions = table.csrilu02(job.precision());
    return new GpuFactoriser(job, "csrilu02", functions, matrix, policy, boost);
  }

  @Override
  public Factoriser ic0(Job job, Csr matrix, LevelPolicy policy) {
    SparseTable.Incomplete functions = table.csric02(job.precision());
    return new GpuFactoriser(job, "csric02", functions, matrix, policy, null);
  }

  @Override
  public void transpose(Job job, Compressed source, Compressed target) {
    SparseHandle vendor = SparseHandle.of(job);
    Function<SparseTable.Csr2csc, ToIntFunction<MemorySegment>> stage =
        function ->
            last ->
                function.call(
                    vendor.handle(),
                    (int) source.rows(),
                    (int) source.cols(),
                    (int) source.nnz(),
                    source.values().pointer(),
                    source.offsets().pointer(),
                    source.columns().pointer(),
                    target.values().pointer(),
                    target.offsets().pointer(),
                    target.columns().pointer(),
                    vendor.typeOf(source.values()),
                    vendor.constant(ACTION_NUMERIC),
                    vendor.constant(BASE_ZERO),
                    vendor.constant(CSR2CSC_ALGORITHM),
                    last);
    vendor.withScratch(
        job.call(),
        "Csr2cscEx2",
        stage.apply(vendor.table.csr2cscBufferSize()),
        stage.apply(vendor.table.csr2csc()));
  }

  @Override
  public @Nullable Csr tryMultiply(
      Job job, Compressed a, Compressed b, long terms, boolean longSums) {
    return terms < Integer.MAX_VALUE && !longSums ? new GpuSpgemm(job, a, b).multiply() : null;
  }

  @Override
  public @Nullable Csr tryPrune(Job job, Compressed a, double threshold) {
    return GpuPrune.prune(job, a, threshold);
  }

  @Override
  public boolean solvesTridiagonal(Strided b) {
    return b.rows() >= LEAST_TRIDIAGONAL && b.count() <= Integer.MAX_VALUE;
  }

  @Override
  public void solveTridiagonal(Job job, Strided lower, Strided main, Strided upper, Strided b) {
    SparseHandle vendor = SparseHandle.of(job);
    Precision precision = job.precision();
    int n = (int) b.rows();
    int count = (int) b.cols();
    MemorySegment below = lower.pointer();
    MemorySegment on = main.pointer();
    MemorySegment above = upper.pointer();
    MemorySegment x = b.pointer();
    if (main.cols() == 1) {
      Function<SparseTable.Gtsv, ToIntFunction<MemorySegment>> stage =
          function ->
              last -> function.call(vendor.handle(), n, count, below, on, above, x, n, last);
      vendor.withScratch(
          job.call(),
          precision + "gtsv2",
          stage.apply(table.gtsvBufferSize(precision)),
          stage.apply(table.gtsv(precision)));
    } else {
      Function<SparseTable.GtsvBatch, ToIntFunction<MemorySegment>> stage =
          function ->
              last -> function.call(vendor.handle(), n, below, on, above, x, count, n, last);
      vendor.withScratch(
          job.call(),
          precision + "gtsv2StridedBatch",
          stage.apply(table.gtsvBatchBufferSize(precision)),
          stage.apply(table.gtsvBatch(precision)));
    }
  }
}
