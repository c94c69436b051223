package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.DIAG_TYPE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.FILL_MODE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.LOWER;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_UNIT;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.ORDER_COL;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPSM_ALGORITHM;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPSV_ALGORITHM;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.UNIT;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.UPPER;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.DeviceBuffer;
import dev.culebra.I8;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The vendor's SpSV and SpSM on one triangle, each with its own descriptors and buffer. */
final class GpuTriangle implements SparseBackend.Triangle {
  private final Csr matrix;
  private final Constant fill;
  private final Constant diagonal;
  private final MemorySegment descriptor;
  private final MemorySegment input;
  private final MemorySegment output;
  private final MemorySegment analysis;
  private final DeviceBuffer<I8> buffer;
  private @Nullable ManySides many;

  GpuTriangle(Job job, Csr matrix, boolean lower, boolean unitDiagonal, Strided work) {
    SparseHandle vendor = SparseHandle.of(job);
    Owner owner = matrix.owner();
    this.matrix = matrix;
    fill = lower ? LOWER : UPPER;
    diagonal = unitDiagonal ? UNIT : NON_UNIT;
    descriptor = describe(job, owner);
    input = vendor.describeVector(owner, matrix.rows(), work.values());
    output = vendor.describeVector(owner, matrix.rows(), work.values());
    analysis =
        vendor.create(
            owner, "SpSV_createDescr", vendor.table::createSpsv, vendor.table::destroySpsv);
    long size =
        vendor.bufferSize(
            job.call(), "SpSV_bufferSize", out -> invoke(job, vendor.table.spsvBufferSize(), out));
    buffer = job.call().allocate(owner, I8.TYPE, size);
    analyse(job, vendor);
  }

  private MemorySegment describe(Job job, Owner owner) {
    SparseHandle vendor = SparseHandle.of(job);
    MemorySegment triangle = vendor.describe(owner, matrix.read(job.call()));
    setAttribute(job, triangle, FILL_MODE, fill);
    setAttribute(job, triangle, DIAG_TYPE, diagonal);
    return triangle;
  }

  private static void setAttribute(Job job, MemorySegment triangle, Constant name, Constant value) {
    SparseHandle vendor = SparseHandle.of(job);
    MemorySegment slot = job.call().slot(0);
    slot.set(JAVA_INT, 0, vendor.constant(value));
    vendor.check(
        vendor.table.spMatSetAttribute(triangle, vendor.constant(name), slot, Integer.BYTES),
        "SpMatSetAttribute");
  }

  private void analyse(Job job, SparseHandle vendor) {
    vendor.check(
        invoke(job, vendor.table.spsvAnalysis(), job.call().writeGuarded(buffer)), "SpSV_analysis");
  }

  private int invoke(Job job, SparseTable.Spsv function, MemorySegment last) {
    SparseHandle vendor = SparseHandle.of(job);
    return function.call(
        vendor.handle(),
        vendor.constant(NON_TRANSPOSE),
        SparseHandle.scalar(job, 0, Num.ONE),
        descriptor,
        input,
        output,
        vendor.table.dataType(job.precision()),
        vendor.constant(SPSV_ALGORITHM),
        analysis,
        last);
  }

  @Override
  public void refresh(Job job, Strided work) {
    SparseHandle vendor = SparseHandle.of(job);
    MemorySegment values = matrix.read(job.call()).values().pointer();
    SparseTable.SpsvUpdate update = vendor.table.spsvUpdate();
    if (update != null) {
      job.call().writeGuarded(buffer);
      vendor.check(update.call(vendor.handle(), analysis, values), "SpSV_updateMatrix");
    } else {
      // In place, so that graphs stay valid. rocSPARSE skips it, and reads the values as it solves.
      pointAt(vendor, work, work);
      analyse(job, vendor);
    }
    forgetManySides(job.call());
  }

  private void pointAt(SparseHandle vendor, Strided b, Strided x) {
    vendor.check(vendor.table.dnVecSetValues(input, b.pointer()), "DnVecSetValues");
    vendor.check(vendor.table.dnVecSetValues(output, x.pointer()), "DnVecSetValues");
  }

  @Override
  public void solve(Job job, Strided b, Strided x) {
    SparseHandle vendor = SparseHandle.of(job);
    Call call = job.call();
    matrix.read(call);
    // SpSM's analysis cannot be captured, and does not last as long as a graph may.
    if (x.cols() == 1 || call.isCapturing()) {
      call.writeGuarded(buffer);
      for (long side = 0; side < x.cols(); side++) {
        pointAt(vendor, b.columns(side, 1), x.columns(side, 1));
        vendor.check(invoke(job, vendor.table.spsvSolve(), MemorySegment.NULL), "SpSV_solve");
      }
      return;
    }
    if (many == null || many.sides != x.cols()) {
      forgetManySides(call);
      call.synchronize();
      many =
          matrix
              .owner()
              .newChild("a triangular analysis")
              .build(made -> new ManySides(job, made, b, x));
    }
    many.solve(job, b, x);
  }

  private void forgetManySides(Call call) {
    if (many != null) {
      call.synchronize();
      many.owner.close();
      many = null;
      call.activate();
    }
  }

  /** SpSM's analysis, which is for one number of right-hand sides and one set of values. */
  private final class ManySides {
    final Owner owner;
    final long sides;
    private final MemorySegment triangle;
    private final MemorySegment inputs;
    private final MemorySegment outputs;
    private final MemorySegment state;
    private final DeviceBuffer<I8> workspace;

    ManySides(Job job, Owner owner, Strided b, Strided x) {
      SparseHandle vendor = SparseHandle.of(job);
      SparseTable table = vendor.table;
      Call call = job.call();
      this.owner = owner;
      sides = x.cols();
      triangle = describe(job, owner);
      inputs = vendor.describeMatrix(owner, b.rows(), sides, b.rows(), b.values(), ORDER_COL);
      outputs = vendor.describeMatrix(owner, x.rows(), sides, x.rows(), x.values(), ORDER_COL);
      state = vendor.create(owner, "SpSM_createDescr", table::createSpsm, table::destroySpsm);
      long size =
          vendor.bufferSize(call, "SpSM_bufferSize", out -> run(job, table.spsmBufferSize(), out));
      workspace = call.allocate(owner, I8.TYPE, size);
      vendor.check(run(job, table.spsmAnalysis(), call.writeGuarded(workspace)), "SpSM_analysis");
    }

    void solve(Job job, Strided b, Strided x) {
      SparseHandle vendor = SparseHandle.of(job);
      vendor.check(vendor.table.dnMatSetValues(inputs, b.pointer()), "DnMatSetValues");
      vendor.check(vendor.table.dnMatSetValues(outputs, x.pointer()), "DnMatSetValues");
      vendor.check(
          run(job, vendor.table.spsmSolve(), job.call().writeGuarded(workspace)), "SpSM_solve");
    }

    private int run(Job job, SparseTable.Spsm function, MemorySegment last) {
      SparseHandle vendor = SparseHandle.of(job);
      return function.call(
          vendor.handle(),
          vendor.constant(NON_TRANSPOSE),
          vendor.constant(NON_TRANSPOSE),
          SparseHandle.scalar(job, 0, Num.ONE),
          triangle,
          inputs,
          outputs,
          vendor.table.dataType(job.precision()),
          vendor.constant(SPSM_ALGORITHM),
          state,
          last);
    }
  }
}
