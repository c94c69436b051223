package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.CONJUGATE_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPMV_ALGORITHM;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.TRANSPOSE;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.I8;
import dev.culebra.internal.Call;
import dev.culebra.internal.Owner;
import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuKernel;
import dev.culebra.internal.gpu.GpuPlatform;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Dense;
import dev.culebra.internal.sparse.Operand;
import dev.culebra.internal.sparse.Values;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import java.lang.foreign.MemorySegment;

/**
 * One queue's products of a sparse matrix and a vector. The vendor does large ones, from a plan
 * that each queue keeps with the matrix. Kernels of ours need no plan, and take the rest: small
 * matrices, for which one launch beats the vendor's several; strided or misaligned vectors; and a
 * first use during capture, where preprocessing would be recorded and not done.
 */
final class GpuSpmv {
  private static final long LEAST_FOR_VENDOR = 1 << 16;
  private static final int THREADS = 256;
  private static final String FILE = "sparse_product.cu";
  private static final GpuKernel GATHER = new GpuKernel(FILE, "gather");
  private static final GpuKernel SCALE = new GpuKernel(FILE, "scale");
  private static final GpuKernel SCATTER = new GpuKernel(FILE, "scatter");

  private final GpuStream queue;
  private final Object plainKey = new Object();
  private final Object transposeKey = new Object();
  private final Object adjointKey = new Object();

  GpuSpmv(GpuStream queue) {
    this.queue = queue;
  }

  static Constant operationOf(Operand a) {
    return !a.transposed() ? NON_TRANSPOSE : a.conjugated() ? CONJUGATE_TRANSPOSE : TRANSPOSE;
  }

  void multiply(
      Call call,
      double alphaRe,
      double alphaIm,
      Operand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    Compressed matrix = a.stored().read(call);
    Precision precision = matrix.values().precision();
    MemorySegment input = call.read(x);
    MemorySegment output = call.write(y);
    MemorySegment alpha = call.scalar(0, precision, alphaRe, alphaIm);
    MemorySegment beta = call.scalar(1, precision, betaRe, betaIm);
    if (matrix.nnz() >= LEAST_FOR_VENDOR
        && (a.transposed() || !a.conjugated())
        && suitsVendor(x, input)
        && suitsVendor(y, output)) {
      Object key = !a.transposed() ? plainKey : a.conjugated() ? adjointKey : transposeKey;
      Plan plan = (Plan) a.stored().prepared().get(key);
      if (plan == null && !call.isCapturing()) {
        plan = new Plan(call, alpha, a, input, beta, output);
        a.stored().prepared().put(key, plan);
      }
      if (plan != null) {
        if (betaRe == 0 && betaIm == 0 && queue.device().platform() == GpuPlatform.HIP) {
          // For a long row rocSPARSE reads y whatever beta is.
          queue.fillBytes(output.address(), (byte) 0, y.length() * precision.byteSize());
        }
        plan.run(call, alpha, input, beta, output);
        return;
      }
    }
    long firstOutput = output.address() + Dense.firstOf(y) * precision.byteSize();
    if (a.transposed()) {
      queue
          .launch(SCALE, precision)
          .arg(y.length())
          .scalar(precision, betaRe, betaIm)
          .arg(firstOutput)
          .arg(y.stride())
          .forEach(y.length());
    }
    int lanes = lanesFor(matrix);
    queue
        .launch(a.transposed() ? SCATTER : GATHER, precision)
        .arg(matrix.rows())
        .arg(matrix.offsets().address())
        .arg(matrix.columns().address())
        .arg(matrix.offsets().wide() ? 1 : 0)
        .arg(matrix.values().address())
        .arg(a.conjugated() ? 1 : 0)
        .arg(lanes)
        .scalar(precision, alphaRe, alphaIm)
        .arg(input.address() + Dense.firstOf(x) * precision.byteSize())
        .arg(x.stride())
        .scalar(precision, betaRe, betaIm)
        .arg(firstOutput)
        .arg(y.stride())
        .run(Math.clamp(Math.ceilDiv(matrix.rows() * lanes, THREADS), 1, 1 << 20), THREADS);
  }

  private static boolean suitsVendor(DeviceVector<?> vector, MemorySegment lowest) {
    return vector.stride() == 1 && Dense.isAligned(lowest.address());
  }

  /** {@return the threads for each row: a power of two that gives each two to four entries} */
  private static int lanesFor(Compressed a) {
    return Math.clamp(Long.highestOneBit(a.nnz() / a.rows()) / 2, 1, 32);
  }

  /** The vendor's descriptors and preprocessed buffer, for one matrix, operation and queue. */
  private static final class Plan {
    private final SparseHandle vendor;
    private final int operation;
    private final int type;
    private final MemorySegment matrix;
    private final MemorySegment input;
    private final MemorySegment output;
    private final DeviceBuffer<I8> buffer;

    Plan(
        Call call,
        MemorySegment alpha,
        Operand a,
        MemorySegment x,
        MemorySegment beta,
        MemorySegment y) {
      Owner owner = a.stored().owner();
      Compressed arrays = a.stored().read(call);
      Precision precision = arrays.values().precision();
      vendor = call.extension(SparseHandle.KEY);
      operation = vendor.constant(operationOf(a));
      type = vendor.typeOf(arrays.values());
      matrix = vendor.describe(owner, arrays);
      input = vendor.describeVector(owner, a.cols(), new Values(x.address(), precision));
      output = vendor.describeVector(owner, a.rows(), new Values(y.address(), precision));
      long size =
          vendor.bufferSize(
              call,
              "SpMV_bufferSize",
              out -> invoke(vendor.table.spmvBufferSize(), alpha, beta, out));
      buffer = call.allocate(owner, I8.TYPE, size);
      if (vendor.table.has("SpMV_preprocess")) {
        vendor.check(
            invoke(vendor.table.spmvPreprocess(), alpha, beta, call.write(buffer)),
            "SpMV_preprocess");
      }
    }

    void run(Call call, MemorySegment alpha, MemorySegment x, MemorySegment beta, MemorySegment y) {
      MemorySegment workspace = call.write(buffer);
      vendor.check(vendor.table.dnVecSetValues(input, x), "DnVecSetValues");
      vendor.check(vendor.table.dnVecSetValues(output, y), "DnVecSetValues");
      vendor.check(invoke(vendor.table.spmv(), alpha, beta, workspace), "SpMV");
    }

    private int invoke(
        SparseTable.Spmv function, MemorySegment alpha, MemorySegment beta, MemorySegment last) {
      int algorithm = vendor.constant(SPMV_ALGORITHM);
      return function.call(
          vendor.handle, operation, alpha, matrix, input, beta, output, type, algorithm, last);
    }
  }
}
