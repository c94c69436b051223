package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ACTION_NUMERIC;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.BASE_ZERO;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.CSR2CSC_ALGORITHM;

import dev.culebra.DeviceVector;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.sparse.spi.VendorFactors;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.RecordKernels;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.sparse.LevelPolicy;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The sparse routines on either vendor's GPU. Its library is loaded only when one needs it. */
public final class GpuSparse implements SparseBackend {
  private static final int LEAST_TRIDIAGONAL = 3;
  private static final String FACTOR_FILE = "sparse_factor.cu";
  private static final int FACTOR_THREADS = 128;

  /** With fewer entries, a product with a dense matrix takes as long as its launches. */
  private static final long LEAST_FOR_TILES = 1 << 16;

  /** For so many columns, transposing the matrix costs less than a product for each. */
  private static final int LEAST_WORTH_TRANSPOSING = 4;

  private record Factoring(Compressed a, boolean cholesky, PivotBoost boost, long flags) {}

  private final SparseTable table;
  private final GpuSpmv spmv;
  private final boolean isAmd;

  public GpuSparse(GpuStream queue, SparseTable table) {
    this.table = table;
    queue.device().shared(SparseTable.class, () -> table);
    this.spmv = new GpuSpmv(queue);
    this.isAmd = queue.device().vendor() == Vendor.HIP;
  }

  public static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>(KernelSource.InPrecision.all("sparse_product.cu"));
    all.addAll(RecordKernels.all(GpuSparseProduct.FILE, GpuSparseProduct.Product.class));
    all.addAll(RecordKernels.all(TiledProduct.FILE, TiledProduct.Product.class));
    all.addAll(RecordKernels.all(FACTOR_FILE, Factoring.class));
    return all;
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
    Compressed arrays = a.stored().read(job.call());
    boolean narrow = !arrays.offsets().wide();
    if (narrow && !a.transposed() && (arrays.nnz() >= LEAST_FOR_TILES || a.hasLongRows())) {
      TiledProduct.multiply(job, alpha, arrays, a.conjugated(), b, beta, c);
    } else if (narrow && !a.hasLongRows()) {
      GpuSpmm.multiply(job, alpha, a, b, beta, c);
    } else if (narrow && c.cols() >= LEAST_WORTH_TRANSPOSING && !job.call().isCapturing()) {
      // cuSPARSE does not promise that its transpose can be captured.
      Compressed rows = Csr.temporary(job, a.rows(), a.cols(), arrays.nnz()).write(job.call());
      transpose(job, arrays, rows);
      TiledProduct.multiply(job, alpha, rows, a.conjugated(), b, beta, c);
    } else {
      Strided sum = job.dense(c.rows(), 1);
      for (long col = 0; col < c.cols(); col++) {
        try (Call nested = job.call().nest()) {
          spmv.multiplyByKernels(nested, arrays, a, Moves.packed(nested, b.columns(col, 1)), sum);
        }
        Combination.combine(job, alpha, sum, beta, c.columns(col, 1));
      }
    }
  }

  @Override
  public Triangle analyse(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Strided work) {
    return new GpuTriangle(job, matrix, lower, unitDiagonal, work);
  }

  @Override
  public @Nullable Factoriser tryIlu0(
      Job job, Csr matrix, LevelPolicy policy, @Nullable PivotBoost boost) {
    return vendorFactorises(job, "csrilu02", matrix)
        ? new GpuFactoriser(job, "csrilu02", table.csrilu02(job.precision()), matrix, policy, boost)
        : null;
  }

  @Override
  public @Nullable Factoriser tryIc0(Job job, Csr matrix, LevelPolicy policy) {
    // rocSPARSE conjugates the wrong one of two factors.
    return !(isAmd && job.precision().isComplex()) && vendorFactorises(job, "csric02", matrix)
        ? new GpuFactoriser(job, "csric02", table.csric02(job.precision()), matrix, policy, null)
        : null;
  }

  @Override
  public VendorFactors.@Nullable Analyser directSolver() {
    return table.directSolver();
  }

  /** cuSPARSE deprecates both routines. */
  private boolean vendorFactorises(Job job, String routine, Csr matrix) {
    return !matrix.read(job.call()).offsets().wide() && table.has(job.precision() + routine);
  }

  @Override
  public void factorise(Job job, Compressed a, boolean cholesky, @Nullable PivotBoost boost) {
    Indices flags = job.indices(a.rows() + 1, 0);
    job.fill(flags.address(), (a.rows() + 1) * Integer.BYTES, 0);
    PivotBoost pivots = boost != null ? boost : new PivotBoost(-1, Num.ZERO);
    RecordKernels.launch(
            job, FACTOR_FILE, "factorise", new Factoring(a, cholesky, pivots, flags.address()))
        .run(Math.toIntExact(Math.ceilDiv(a.rows(), FACTOR_THREADS)), FACTOR_THREADS);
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
  public @Nullable Csr productPattern(Job job, Compressed a, Compressed b, long most) {
    return new GpuSparseProduct(job, a, b).pattern(most);
  }

  @Override
  public void productValues(
      Job job, Compressed a, Compressed b, Compressed c, FailedCheck.Report report) {
    new GpuSparseProduct(job, a, b).values(c, report);
  }

  @Override
  public void relax(Job job, Relaxation relaxation) {
    spmv.relax(job, relaxation);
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
