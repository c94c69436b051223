package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.CONJUGATE_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPMV_ALGORITHM;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.TRANSPOSE;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.I8;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Leases;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.gpu.GpuKernel;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import dev.culebra.internal.sparse.spi.Relaxation;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One queue's products of a sparse matrix and a vector. The vendor does large ones, from a plan
 * that is kept with the matrix. Kernels of ours need no plan, and take the rest: small matrices,
 * for which one launch beats the vendor's several; strided or misaligned vectors; a first use
 * during capture, where preprocessing would be recorded and not done; long sums in single
 * precision; 64-bit indices, since cuSPARSE fails past 2<sup>31</sup> entries; and on AMD,
 * transposes, which ROCm 7 refuses.
 */
final class GpuSpmv {
  private static final long LEAST_FOR_VENDOR = 1 << 16;

  /** The most terms that are added up in single precision. */
  private static final int LONGEST_SUM = 1 << 14;

  /** So many streams multiply by one matrix side by side. */
  private static final int MOST_PLANS = 16;

  private static final int THREADS = 256;
  private static final String FILE = "sparse_product.cu";
  private static final GpuKernel GATHER = new GpuKernel(FILE, "gather");
  private static final GpuKernel RELAX = new GpuKernel(FILE, "relax");
  private static final GpuKernel RELAX_WIDE = new GpuKernel(FILE, "relax_wide");
  private static final GpuKernel SCALE = new GpuKernel(FILE, "scale");
  private static final GpuKernel SCATTER = new GpuKernel(FILE, "scatter");
  private static final GpuKernel SCATTER_WIDE = new GpuKernel(FILE, "scatter_wide");
  private static final GpuKernel ADD_WIDE = new GpuKernel(FILE, "add_wide");
  private static final GpuKernel FIND_LONG_LINES = new GpuKernel(FILE, "find_long_lines");
  private static final Csr.Key<Leases<Plan>> PLAIN = new Csr.Key<>();
  private static final Csr.Key<Leases<Plan>> TRANSPOSED = new Csr.Key<>();
  private static final Csr.Key<Leases<Plan>> ADJOINT = new Csr.Key<>();

  private final GpuStream queue;

  GpuSpmv(GpuStream queue) {
    this.queue = queue;
  }

  static Constant operationOf(SparseOperand a) {
    return !a.transposed() ? NON_TRANSPOSE : a.conjugated() ? CONJUGATE_TRANSPOSE : TRANSPOSE;
  }

  void inspect(Job job, Csr matrix) {
    Compressed a = matrix.read(job.call());
    if (!job.precision().isSingle()
        || Math.min(a.nnz(), Math.max(a.rows(), a.cols())) <= LONGEST_SUM) {
      return;
    }
    // With more columns than entries, some share a counter, which errs on the safe side.
    long counters = Math.min(a.cols(), a.nnz());
    Indices found = job.indices(1 + counters, 0);
    job.fill(found.address(), (1 + counters) * Integer.BYTES, 0);
    queue
        .launch(job.call(), FIND_LONG_LINES, job.precision())
        .arg(a.rows())
        .arg(a.nnz())
        .arg(a.offsets().address())
        .arg(a.columns().address())
        .arg(a.offsets().wide() ? 1 : 0)
        .arg(LONGEST_SUM)
        .arg(counters)
        .arg(found.address())
        .forEach(Math.max(a.rows(), a.nnz()));
    long flags = job.fetch(found, 0);
    matrix.note(new Csr.LongLines((flags & 1) != 0, (flags & 2) != 0));
  }

  void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      SparseOperand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    Compressed matrix = a.stored().read(call);
    Precision precision = matrix.values().precision();
    MemorySegment input = call.read(x);
    MemorySegment output = call.write(y);
    if (a.hasLongRows() && !a.transposed() && !matrix.offsets().wide()) {
      try (Job job = Job.within(call, x.type())) {
        TiledProduct.multiply(
            job,
            new Num(alphaRe, alphaIm),
            matrix,
            a.conjugated(),
            Strided.of(x),
            new Num(betaRe, betaIm),
            Strided.of(y));
      }
      return;
    }
    MemorySegment alpha = call.scalar(0, precision, alphaRe, alphaIm);
    MemorySegment beta = call.scalar(1, precision, betaRe, betaIm);
    boolean suitsVendor =
        matrix.nnz() >= LEAST_FOR_VENDOR
            && !matrix.offsets().wide()
            && (a.transposed() ? !isAmd() : !a.conjugated())
            && !a.hasLongRows()
            && suitsVendor(x, input)
            && suitsVendor(y, output);
    Plan plan = suitsVendor ? takePlan(call, alpha, a, input, beta, output) : null;
    if (plan == null) {
      launch(call, matrix, a, Strided.firstOf(x), x.stride(), Strided.firstOf(y), y.stride());
      return;
    }
    if (betaRe == 0 && betaIm == 0 && isAmd()) {
      // For a long row rocSPARSE reads y whatever beta is.
      queue.fillBytes(output.address(), (byte) 0, y.length() * precision.byteSize());
    }
    plan.run(call, alpha, input, beta, output);
  }

  private boolean isAmd() {
    return queue.device().vendor() == Vendor.HIP;
  }

  private static @Nullable Plan takePlan(
      Call call,
      MemorySegment alpha,
      SparseOperand a,
      MemorySegment x,
      MemorySegment beta,
      MemorySegment y) {
    Csr stored = a.stored();
    Csr.Key<Leases<Plan>> key = !a.transposed() ? PLAIN : a.conjugated() ? ADJOINT : TRANSPOSED;
    Leases<Plan> plans = stored.prepared(key);
    if (plans == null) {
      plans = stored.prepare(key, Leases.ofPlans(stored.owner(), "a sparse matrix", MOST_PLANS));
    }
    if (call.isCapturing()) {
      return plans.isEmpty() ? null : plans.take(call, null);
    }
    return plans.take(
        call, plans.hasOneFor(call) ? null : parts -> new Plan(call, parts, alpha, a, x, beta, y));
  }

  /** Sets y to a x. Neither is conjugated. */
  void multiplyByKernels(Call call, Compressed matrix, SparseOperand a, Strided x, Strided y) {
    call.scalar(0, matrix.values().precision(), 1, 0);
    call.scalar(1, matrix.values().precision(), 0, 0);
    launch(call, matrix, a, x.address(), x.stride(), y.address(), y.stride());
  }

  /** Rows that do not start at 0 have places, which are as wide as the matrix's indices. */
  void relax(Job job, Relaxation work) {
    Compressed a = work.a();
    long first = work.firstRow();
    int lanes = work.x().isPresent() ? lanesFor(a) : 1;
    queue
        .launch(job.call(), a.offsets().wide() ? RELAX_WIDE : RELAX, job.precision())
        .arg(work.rows())
        .arg(a.offsets().from(first).address())
        .arg(a.columns().address())
        .arg(a.values().address())
        .arg(lanes)
        .arg(work.places().from(first).address())
        .arg(work.base().address())
        .arg(work.weight())
        .arg(work.scale().isPresent() ? work.scale().from(first).address() : 0)
        .arg(work.b().address())
        .arg(work.x().address())
        .arg(work.out().address())
        .run(blocks(work.rows(), lanes), THREADS);
  }

  private static int blocks(long rows, int lanes) {
    return Math.clamp(Math.ceilDiv(rows * lanes, THREADS), 1, 1 << 20);
  }

  /** Alpha and beta are in the call's first two slots. */
  private void launch(
      Call call, Compressed matrix, SparseOperand a, long x, long xStep, long y, long yStep) {
    Precision precision = matrix.values().precision();
    if (!a.transposed()) {
      overRows(call, GATHER, matrix, a, x, xStep, y, yStep);
      return;
    }
    long n = matrix.cols();
    Launch scale = queue.launch(call, SCALE, precision).arg(n).bytes(call.slot(1));
    scale.arg(y).arg(yStep).forEach(n);
    if (a.hasLongRows()) {
      Strided sums = Strided.scratch(call, precision.wide().kind(), n, 1);
      Moves.fill(call, sums, Bits.ZERO);
      overRows(call, SCATTER_WIDE, matrix, a, x, xStep, sums.address(), 1);
      queue
          .launch(call, ADD_WIDE, precision)
          .arg(n)
          .arg(sums.address())
          .arg(y)
          .arg(yStep)
          .forEach(n);
    } else {
      overRows(call, SCATTER, matrix, a, x, xStep, y, yStep);
    }
  }

  private void overRows(
      Call call,
      GpuKernel kernel,
      Compressed matrix,
      SparseOperand a,
      long x,
      long xStep,
      long y,
      long yStep) {
    int lanes = lanesFor(matrix);
    queue
        .launch(call, kernel, matrix.values().precision())
        .arg(matrix.rows())
        .arg(matrix.offsets().address())
        .arg(matrix.columns().address())
        .arg(matrix.offsets().wide() ? 1 : 0)
        .arg(matrix.values().address())
        .arg(a.conjugated() ? 1 : 0)
        .arg(lanes)
        .bytes(call.slot(0))
        .arg(x)
        .arg(xStep)
        .bytes(call.slot(1))
        .arg(y)
        .arg(yStep)
        .run(blocks(matrix.rows(), lanes), THREADS);
  }

  private static boolean suitsVendor(DeviceVector<?> vector, MemorySegment lowest) {
    return vector.stride() == 1 && Strided.isAligned(lowest.address());
  }

  /** {@return the threads for each row: a power of two that gives each two to four entries} */
  private static int lanesFor(Compressed a) {
    return Math.clamp(Long.highestOneBit(a.nnz() / a.rows()) / 2, 1, 32);
  }

  /** The vendor's descriptors and preprocessed buffer, for one matrix and operation. */
  private static final class Plan {
    private final int operation;
    private final int type;
    private final MemorySegment matrix;
    private final MemorySegment input;
    private final MemorySegment output;
    private final DeviceBuffer<I8> buffer;

    Plan(
        Call call,
        Owner parts,
        MemorySegment alpha,
        SparseOperand a,
        MemorySegment x,
        MemorySegment beta,
        MemorySegment y) {
      Compressed arrays = a.stored().read(call);
      Precision precision = arrays.values().precision();
      // Nested, since a call must not keep a handle while it waits for a plan.
      try (Call _ = call.nest()) {
        SparseHandle vendor = SparseHandle.of(call);
        operation = vendor.constant(operationOf(a));
        type = vendor.typeOf(arrays.values());
        matrix = vendor.describe(parts, arrays);
        input = vendor.describeVector(parts, a.cols(), new Values(x.address(), precision));
        output = vendor.describeVector(parts, a.rows(), new Values(y.address(), precision));
        long size =
            vendor.bufferSize(
                call,
                "SpMV_bufferSize",
                out -> invoke(vendor, vendor.table.spmvBufferSize(), alpha, beta, out));
        buffer = call.allocate(parts, I8.TYPE, size);
        if (vendor.table.has("SpMV_preprocess")) {
          MemorySegment workspace = call.writeGuarded(buffer);
          vendor.check(
              invoke(vendor, vendor.table.spmvPreprocess(), alpha, beta, workspace),
              "SpMV_preprocess");
        }
      }
    }

    void run(Call call, MemorySegment alpha, MemorySegment x, MemorySegment beta, MemorySegment y) {
      SparseHandle vendor = SparseHandle.of(call);
      MemorySegment workspace = call.writeGuarded(buffer);
      vendor.check(vendor.table.dnVecSetValues(input, x), "DnVecSetValues");
      vendor.check(vendor.table.dnVecSetValues(output, y), "DnVecSetValues");
      vendor.check(invoke(vendor, vendor.table.spmv(), alpha, beta, workspace), "SpMV");
    }

    private int invoke(
        SparseHandle vendor,
        SparseTable.Spmv function,
        MemorySegment alpha,
        MemorySegment beta,
        MemorySegment last) {
      int algorithm = vendor.constant(SPMV_ALGORITHM);
      return function.call(
          vendor.handle(), operation, alpha, matrix, input, beta, output, type, algorithm, last);
    }
  }
}
