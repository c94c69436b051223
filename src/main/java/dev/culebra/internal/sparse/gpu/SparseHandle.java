package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.BASE_ZERO;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.INDEX_32;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.INDEX_64;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Extension;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Handles;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;

/** A handle of the vendor's sparse library. Its scalars are always on the host. */
final class SparseHandle extends VendorHandle {
  /** A factorisation outlives its call, and needs a handle on whichever queue calls it next. */
  private static final Extension<Handles<SparseHandle>> HANDLES =
      new Extension<>(queue -> handlesOf((GpuStream) queue));

  final SparseTable table;

  /** For the routines that predate generic descriptors: a general matrix, counted from 0. */
  final MemorySegment general;

  private SparseHandle(GpuDevice device, SparseTable table, Owner parts) {
    super(device, table, parts);
    this.table = table;
    general = create(parts, "CreateMatDescr", table::createMatDescr, table::destroyMatDescr);
  }

  private static Handles<SparseHandle> handlesOf(GpuStream queue) {
    GpuDevice device = queue.device();
    SparseTable table = device.shared(SparseTable.class);
    return new Handles<>(queue, "a sparse handle", parts -> new SparseHandle(device, table, parts));
  }

  static SparseHandle of(Call call) {
    return call.extension(HANDLES).take(call);
  }

  static SparseHandle of(Job job) {
    return of(job.call());
  }

  int constant(Constant constant) {
    return table.constant(constant);
  }

  /** {@return a descriptor for one routine and operation only, as rocSPARSE needs} */
  MemorySegment describe(Owner owner, Compressed a) {
    int index = constant(a.offsets().wide() ? INDEX_64 : INDEX_32);
    return create(
        owner,
        "CreateCsr",
        out ->
            table.createCsr(
                out,
                a.rows(),
                a.cols(),
                a.nnz(),
                a.offsets().pointer(),
                a.columns().pointer(),
                a.values().pointer(),
                index,
                index,
                constant(BASE_ZERO),
                typeOf(a.values())),
        table::destroySpMat);
  }

  MemorySegment describeVector(Owner owner, long length, Values x) {
    return create(
        owner,
        "CreateDnVec",
        out -> table.createDnVec(out, length, x.pointer(), typeOf(x)),
        table::destroyDnVec);
  }

  MemorySegment describeMatrix(
      Owner owner, long rows, long cols, long leadingDimension, Values b, Constant order) {
    return create(
        owner,
        "CreateDnMat",
        out ->
            table.createDnMat(
                out, rows, cols, leadingDimension, b.pointer(), typeOf(b), constant(order)),
        table::destroyDnMat);
  }

  int typeOf(Values values) {
    return table.dataType(values.precision());
  }

  static MemorySegment scalar(Job job, int slot, Num value) {
    return job.call().scalar(slot, job.precision(), value.re(), value.im());
  }
}
