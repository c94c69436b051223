package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NO_LEVEL;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.USE_LEVEL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.culebra.DeviceBuffer;
import dev.culebra.I8;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Csr;
import dev.culebra.internal.sparse.Job;
import dev.culebra.internal.sparse.Operand;
import dev.culebra.internal.sparse.SparseBackend;
import dev.culebra.internal.sparse.SparseBackend.PivotBoost;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The vendor's csrilu02 or csric02, analysed for one pattern. */
final class GpuFactoriser implements SparseBackend.Factoriser {
  private final String name;
  private final SparseTable.Incomplete functions;
  private final Csr matrix;
  private final int policy;
  private final @Nullable PivotBoost boost;
  private final MemorySegment info;
  private final DeviceBuffer<I8> buffer;

  GpuFactoriser(
      Job job,
      String routine,
      SparseTable.Incomplete functions,
      Csr matrix,
      boolean useLevels,
      @Nullable PivotBoost boost) {
    SparseHandle vendor = SparseHandle.of(job);
    Compressed a = matrix.write(job.call());
    if (a.offsets().wide()) {
      throw new UnsupportedOperationException(
          routine + " takes 32-bit indices, which are too few for " + Operand.of(matrix));
    }
    this.name = job.precision() + routine;
    this.functions = functions;
    this.matrix = matrix;
    this.policy = vendor.constant(useLevels ? USE_LEVEL : NO_LEVEL);
    this.boost = boost;
    info = vendor.create(matrix.owner(), name, functions.createInfo(), functions.destroyInfo());
    long size =
        vendor.bufferSize(
            job.call(),
            name + "_bufferSize",
            out ->
                functions
                    .bufferSize()
                    .call(
                        vendor.handle,
                        (int) a.rows(),
                        (int) a.nnz(),
                        vendor.general,
                        a.values().pointer(),
                        a.offsets().pointer(),
                        a.columns().pointer(),
                        info,
                        out));
    if (size > Integer.MAX_VALUE) {
      throw new UnsupportedOperationException(
          routine + " cannot count the workspace for " + Operand.of(matrix) + " in its 32 bits");
    }
    buffer = job.call().allocate(matrix.owner(), I8.TYPE, size);
    run(job, functions.analysis(), name + "_analysis");
  }

  @Override
  public void factorise(Job job) {
    if (boost != null) {
      // rocSPARSE keeps both pointers, so they are given anew, in slots that outlast the call.
      SparseHandle vendor = SparseHandle.of(job);
      MemorySegment tolerance = job.call().slot(0);
      tolerance.set(JAVA_DOUBLE, 0, boost.tolerance());
      MemorySegment value = SparseHandle.scalar(job, 1, boost.value());
      vendor.check(
          vendor.table.numericBoost(job.precision()).call(vendor.handle, info, 1, tolerance, value),
          name + "_numericBoost");
    }
    run(job, functions.factorise(), name);
  }

  private void run(Job job, SparseTable.Factor function, String functionName) {
    SparseHandle vendor = SparseHandle.of(job);
    Compressed a = matrix.write(job.call());
    vendor.check(
        function.call(
            vendor.handle,
            (int) a.rows(),
            (int) a.nnz(),
            vendor.general,
            a.values().pointer(),
            a.offsets().pointer(),
            a.columns().pointer(),
            info,
            policy,
            job.call().write(buffer)),
        functionName);
  }
}
