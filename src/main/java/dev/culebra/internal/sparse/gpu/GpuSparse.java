package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ACTION_NUMERIC;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.BASE_ZERO;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.CSR2CSC_ALGORITHM;

import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Csr;
import dev.culebra.internal.sparse.Dense;
import dev.culebra.internal.sparse.Job;
import dev.culebra.internal.sparse.Num;
import dev.culebra.internal.sparse.Operand;
import dev.culebra.internal.sparse.SparseBackend;
import dev.culebra.internal.sparse.Step;
import dev.culebra.sparse.LevelPolicy;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The sparse routines on either vendor's GPU. Its library is loaded only when one needs it. */
public final class GpuSparse implements SparseBackend {
  private static final int LEAST_TRIDIAGONAL = 3;

  private final StepLauncher steps;
  private final GpuSpmv spmv;

  public GpuSparse(GpuStream queue) {
    this.steps = new StepLauncher(queue);
    this.spmv = new GpuSpmv(queue);
  }

  @Override
  public void run(Precision precision, long count, Step step) {
    steps.run(precision, count, step);
  }

  @Override
  public int chunk() {
    return 8;
  }

  @Override
  public void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      Operand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    spmv.multiply(call, alphaRe, alphaIm, a, x, betaRe, betaIm, y);
  }

  @Override
  public void multiply(Job job, Num alpha, Operand a, Dense b, Num beta, Dense c) {
    GpuSpmm.multiply(job, alpha, a, b, beta, c);
  }

  @Override
  public Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Dense work) {
    return new GpuTriangle(job, matrix, lower, unitDiagonal, work);
  }

  @Override
  public Factoriser ilu0(Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost) {
    SparseTable.Incomplete functions = SparseHandle.of(job).table.csrilu02(job.precision());
    return new GpuFactoriser(job, "csrilu02", functions, matrix, policy, boost);
  }

  @Override
  public Factoriser ic0(Job job, Csr matrix, LevelPolicy policy) {
    SparseTable.Incomplete functions = SparseHandle.of(job).table.csric02(job.precision());
    return new GpuFactoriser(job, "csric02", functions, matrix, policy, null);
  }

  @Override
  public void transpose(Job job, Compressed source, Compressed target) {
    SparseHandle vendor = SparseHandle.of(job);
    Function<SparseTable.Csr2csc, ToIntFunction<MemorySegment>> stage =
        function ->
            last ->
                function.call(
                    vendor.handle,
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
  public @Nullable Csr tryMultiply(Job job, Compressed a, Compressed b, long terms) {
    return terms < Integer.MAX_VALUE ? new GpuSpgemm(job, a, b).multiply() : null;
  }

  @Override
  public @Nullable Csr tryPrune(Job job, Compressed a, double threshold) {
    return GpuPrune.prune(job, a, threshold);
  }

  @Override
  public boolean trySolveTridiagonal(Job job, Dense lower, Dense main, Dense upper, Dense b) {
    if (b.rows() < LEAST_TRIDIAGONAL || b.rows() * b.cols() > Integer.MAX_VALUE) {
      return false;
    }
    SparseHandle vendor = SparseHandle.of(job);
    SparseTable table = vendor.table;
    Precision precision = job.precision();
    int n = (int) b.rows();
    int count = (int) b.cols();
    MemorySegment below = lower.origin().pointer();
    MemorySegment on = main.origin().pointer();
    MemorySegment above = upper.origin().pointer();
    MemorySegment x = b.origin().pointer();
    if (main.cols() == 1) {
      Function<SparseTable.Gtsv, ToIntFunction<MemorySegment>> stage =
          function -> last -> function.call(vendor.handle, n, count, below, on, above, x, n, last);
      vendor.withScratch(
          job.call(),
          precision + "gtsv2",
          stage.apply(table.gtsvBufferSize(precision)),
          stage.apply(table.gtsv(precision)));
    } else {
      Function<SparseTable.GtsvBatch, ToIntFunction<MemorySegment>> stage =
          function -> last -> function.call(vendor.handle, n, below, on, above, x, count, n, last);
      vendor.withScratch(
          job.call(),
          precision + "gtsv2StridedBatch",
          stage.apply(table.gtsvBatchBufferSize(precision)),
          stage.apply(table.gtsvBatch(precision)));
    }
    return true;
  }
}
