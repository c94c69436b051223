package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.BASE_ZERO;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.INDEX_32;
import static dev.culebra.internal.sparse.gpu.SparseTable.Constant.INDEX_64;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.Call;
import dev.culebra.internal.Extension;
import dev.culebra.internal.Owner;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuPlatform;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.sparse.Compressed;
import dev.culebra.internal.sparse.Job;
import dev.culebra.internal.sparse.Num;
import dev.culebra.internal.sparse.Values;
import dev.culebra.internal.sparse.cuda.CusparseTable;
import dev.culebra.internal.sparse.gpu.SparseTable.Constant;
import dev.culebra.internal.sparse.hip.HipsparseTable;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** A queue's handle to the vendor's sparse library. Its scalars are always on the host. */
final class SparseHandle {
  static final Extension<SparseHandle> KEY =
      new Extension<>(queue -> new SparseHandle((GpuStream) queue), SparseHandle::close);

  /** The slot for what comes back by pointer. Those below it are for scalars. */
  static final int RESULT = 4;

  /** rocSPARSE refuses a null buffer even where it asked for no bytes. */
  private static final long LEAST_BUFFER = 256;

  final SparseTable table;
  final MemorySegment handle;

  /** For the routines that predate generic descriptors: a general matrix, counted from 0. */
  final MemorySegment general;

  private final GpuDevice device;

  private SparseHandle(GpuStream queue) {
    device = queue.device();
    table = device.platform() == GpuPlatform.CUDA ? new CusparseTable() : new HipsparseTable();
    // Loading may have parked this thread.
    queue.activate();
    handle = create("Create", table::create);
    check(table.setStream(handle, queue.handle()), "SetStream");
    general = create("CreateMatDescr", table::createMatDescr);
  }

  static SparseHandle of(Job job) {
    return job.call().extension(KEY);
  }

  int constant(Constant constant) {
    return table.constant(constant);
  }

  /** Checks a function, named without its prefix. */
  void check(int status, String function) {
    if (status != 0) {
      throw device
          .status()
          .failure(
              table.prefix() + function,
              GpuStatus.text(table.errorName(status)),
              GpuStatus.text(table.errorString(status)));
    }
  }

  private MemorySegment create(String function, ToIntFunction<MemorySegment> creator) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      check(creator.applyAsInt(out), function);
      return MemorySegment.ofAddress(out.get(JAVA_LONG, 0));
    }
  }

  /** {@return a descriptor that is destroyed with {@code owner}} */
  MemorySegment create(
      Owner owner,
      String function,
      ToIntFunction<MemorySegment> creator,
      ToIntFunction<MemorySegment> destroyer) {
    MemorySegment descriptor = create(function, creator);
    owner.onClose(() -> check(destroyer.applyAsInt(descriptor), function + "'s destructor"));
    return descriptor;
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

  /** {@return the bytes that a query asks for} It may write an {@code int} or a {@code size_t}. */
  long bufferSize(Call call, String function, ToIntFunction<MemorySegment> query) {
    MemorySegment size = call.slot(RESULT);
    size.set(JAVA_LONG, 0, 0);
    check(query.applyAsInt(size), function);
    return Math.max(LEAST_BUFFER, size.get(JAVA_LONG, 0));
  }

  /** Runs a routine on scratch memory of the size that its query asks for. */
  void withScratch(
      Call call,
      String function,
      ToIntFunction<MemorySegment> query,
      ToIntFunction<MemorySegment> routine) {
    MemorySegment buffer = call.scratch(bufferSize(call, function + "_bufferSize", query));
    check(routine.applyAsInt(buffer), function);
  }

  private void close() {
    table.destroyMatDescr(general);
    check(table.destroy(handle), "Destroy");
  }
}
