package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.INSUFFICIENT_RESOURCES;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.NON_TRANSPOSE;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.SPGEMM_ALGORITHM;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.Call;
import dev.culebra.internal.Owner;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Values;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One product of two sparse matrices by the vendor's SpGEMM, which sorts its columns. */
final class GpuSpgemm {
  private final Job job;
  private final SparseHandle vendor;
  private final Compressed shape;
  private final MemorySegment left;
  private final MemorySegment right;
  private final MemorySegment product;
  private final MemorySegment state;

  GpuSpgemm(Job job, Compressed a, Compressed b) {
    Owner owner = job.temporaryOwner("descriptors");
    this.job = job;
    vendor = SparseHandle.of(job);
    shape =
        new Compressed(
            a.rows(),
            b.cols(),
            0,
            job.indices(a.rows() + 1, 0),
            new Indices(0, false),
            new Values(0, job.precision()));
    left = vendor.describe(owner, a);
    right = vendor.describe(owner, b);
    product = vendor.describe(owner, shape);
    state =
        vendor.create(
            owner, "SpGEMM_createDescr", vendor.table::createSpgemm, vendor.table::destroySpgemm);
  }

  /** {@return the product, or null if the vendor's algorithm cannot manage it} */
  @Nullable Csr multiply() {
    if (!stage(vendor.table.spgemmWorkEstimation(), "SpGEMM_workEstimation")
        || !stage(vendor.table.spgemmCompute(), "SpGEMM_compute")) {
      return null;
    }
    Call call = job.call();
    MemorySegment nnz = call.slot(SparseHandle.RESULT);
    vendor.check(
        vendor.table.spMatGetSize(product, call.slot(0), call.slot(1), nnz), "SpMatGetSize");
    Csr result = Csr.temporary(job, shape.rows(), shape.cols(), nnz.get(JAVA_LONG, 0));
    Compressed c = result.write(call);
    vendor.check(
        vendor.table.csrSetPointers(
            product, shape.offsets().pointer(), c.columns().pointer(), c.values().pointer()),
        "CsrSetPointers");
    vendor.check(invoke(vendor.table.spgemmCopy(), MemorySegment.NULL), "SpGEMM_copy");
    job.copy(shape.offsets(), 0, c.offsets(), c.rows() + 1);
    return result;
  }

  /** A stage is called twice: to ask for its buffer, and with it. */
  private boolean stage(SparseTable.Spgemm function, String name) {
    MemorySegment size = job.call().slot(SparseHandle.RESULT);
    size.set(JAVA_LONG, 0, 0);
    int status = invoke(function, MemorySegment.NULL);
    if (status == 0) {
      vendor.check(status, name);
      status = invoke(function, job.call().scratch(Math.max(1, size.get(JAVA_LONG, 0))));
    }
    boolean declined = status == vendor.constant(INSUFFICIENT_RESOURCES);
    vendor.check(declined ? 0 : status, name);
    return !declined;
  }

  private int invoke(SparseTable.Spgemm function, MemorySegment buffer) {
    return function.call(
        vendor.handle(),
        vendor.constant(NON_TRANSPOSE),
        vendor.constant(NON_TRANSPOSE),
        SparseHandle.scalar(job, 0, Num.ONE),
        left,
        right,
        SparseHandle.scalar(job, 1, Num.ZERO),
        product,
        vendor.typeOf(shape.values()),
        vendor.constant(SPGEMM_ALGORITHM),
        state,
        job.call().slot(SparseHandle.RESULT),
        buffer);
  }
}
