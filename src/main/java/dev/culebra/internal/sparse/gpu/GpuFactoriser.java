package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NO_LEVEL;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.USE_LEVEL;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.culebra.DeviceBuffer;
import dev.culebra.I8;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.sparse.spi.SparseBackend.PivotBoost;
import dev.culebra.internal.step.Job;
import dev.culebra.sparse.LevelPolicy;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The vendor's csrilu02 or csric02, analysed for one pattern. */
final class GpuFactoriser implements SparseBackend.Factoriser {
  private final String name;
  private final SparseTable.Incomplete functions;
  private final Csr matrix;
  private final LevelPolicy policy;
  private final @Nullable PivotBoost boost;
  private Analysis analysis;
  private boolean used;

  private record Analysis(MemorySegment info, DeviceBuffer<I8> buffer, boolean hasLevels) {}

  GpuFactoriser(
      Job job,
      String routine,
      SparseTable.Incomplete functions,
      Csr matrix,
      LevelPolicy policy,
      @Nullable PivotBoost boost) {
    this.name = job.precision() + routine;
    this.functions = functions;
    this.matrix = matrix;
    this.policy = policy;
    this.boost = boost;
    analysis = analyse(job, policy == LevelPolicy.USE_LEVELS);
  }

  private Analysis analyse(Job job, boolean withLevels) {
    SparseHandle vendor = SparseHandle.of(job);
    Compressed a = matrix.write(job.call());
    MemorySegment info =
        vendor.create(matrix.owner(), name, functions.createInfo(), functions.destroyInfo());
    long size =
        vendor.bufferSize(
            job.call(),
            name + "_bufferSize",
            out ->
                functions
                    .bufferSize()
                    .call(
                        vendor.handle(),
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
          name + " cannot count the workspace for " + SparseOperand.of(matrix) + " in its 32 bits");
    }
    Analysis made =
        new Analysis(info, job.call().allocate(matrix.owner(), I8.TYPE, size), withLevels);
    run(job, made, functions.analysis(), name + "_analysis");
    return made;
  }

  @Override
  public void factorise(Job job) {
    if (used && policy == LevelPolicy.WHEN_REFACTORED && !analysis.hasLevels) {
      Analysis first = analysis;
      analysis = analyse(job, true);
      first.buffer.close();
      job.call().activate();
    }
    used = true;
    if (boost != null) {
      // rocSPARSE keeps both pointers, so they are given anew, in slots that outlast the call.
      SparseHandle vendor = SparseHandle.of(job);
      MemorySegment tolerance = job.call().slot(0);
      // cuSPARSE leaves a pivot that equals the tolerance, though its guide says otherwise.
      double limit = boost.tolerance();
      tolerance.set(
          JAVA_DOUBLE,
          0,
          job.precision().isSingle() ? Math.nextUp((float) limit) : Math.nextUp(limit));
      MemorySegment value = SparseHandle.scalar(job, 1, boost.value());
      vendor.check(
          vendor
              .table
              .numericBoost(job.precision())
              .call(vendor.handle(), analysis.info, 1, tolerance, value),
          name + "_numericBoost");
    }
    run(job, analysis, functions.factorise(), name);
  }

  private void run(Job job, Analysis with, SparseTable.Factor function, String functionName) {
    SparseHandle vendor = SparseHandle.of(job);
    Compressed a = matrix.write(job.call());
    MemorySegment buffer = job.call().writeGuarded(with.buffer);
    vendor.check(
        function.call(
            vendor.handle(),
            (int) a.rows(),
            (int) a.nnz(),
            vendor.general,
            a.values().pointer(),
            a.offsets().pointer(),
            a.columns().pointer(),
            with.info,
            vendor.constant(with.hasLevels ? USE_LEVEL : NO_LEVEL),
            buffer),
        functionName);
  }
}
