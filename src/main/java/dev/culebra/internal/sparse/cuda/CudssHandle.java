package dev.culebra.internal.sparse.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceBuffer;
import dev.culebra.U8;
import dev.culebra.ffi.cuda.Cudss;
import dev.culebra.ffi.cuda.cudssDeviceMemHandler_t;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.load.Downcalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A handle of cuDSS, whose memory comes from the device's pool. Each factorisation has its own,
 * since one that meets a second type of element may crash.
 */
final class CudssHandle extends VendorHandle {
  private static final List<String> STATUSES =
      List.of(
          "SUCCESS",
          "NOT_INITIALIZED",
          "ALLOC_FAILED",
          "INVALID_VALUE",
          "NOT_SUPPORTED",
          "EXECUTION_FAILED",
          "INTERNAL_ERROR");

  /** The library keeps to the stream of its analysis, whichever it is told of later. */
  private final GpuStream queue;

  private final Owner memory;
  private final Map<Long, DeviceBuffer<U8>> lent = new HashMap<>();

  /** The call that the library is running in; none while it is destroyed. */
  private @Nullable Call running;

  /** What went wrong in a call from the library, which no exception may pass through. */
  private @Nullable Throwable failure;

  private record Functions() implements Table {
    @Override
    public String prefix() {
      return "cudss";
    }

    @Override
    public String statusName(int status) {
      return "CUDSS_STATUS_"
          + (status >= 0 && status < STATUSES.size() ? STATUSES.get(status) : status);
    }

    @Override
    public int allocationFailed() {
      return Cudss.CUDSS_STATUS_ALLOC_FAILED();
    }

    @Override
    public boolean remembersHandles() {
      return false;
    }

    @Override
    public int create(MemorySegment out) {
      return Cudss.cudssCreate(out);
    }

    @Override
    public int destroy(MemorySegment handle) {
      return Cudss.cudssDestroy(handle);
    }

    @Override
    public int setStream(MemorySegment handle, MemorySegment stream) {
      return Cudss.cudssSetStream(handle, stream);
    }
  }

  private CudssHandle(
      GpuDevice device, Owner parts, GpuStream queue, Owner memory, Arena callbacks) {
    super(device, new Functions(), parts);
    this.queue = queue;
    this.memory = memory;
    MemorySegment handler = cudssDeviceMemHandler_t.allocate(callbacks);
    cudssDeviceMemHandler_t.device_alloc(
        handler,
        cudssDeviceMemHandler_t.device_alloc.allocate(
            (_, out, bytes, _) -> guarded(() -> allocate(out, bytes)), callbacks));
    cudssDeviceMemHandler_t.device_free(
        handler,
        cudssDeviceMemHandler_t.device_free.allocate(
            (_, address, _, _) -> guarded(() -> free(address)), callbacks));
    check(Cudss.cudssSetDeviceMemHandler(handle(), handler), "SetDeviceMemHandler");
  }

  /** An owner closes its newest part first, so the handle goes before all that it uses. */
  @SuppressWarnings("MustBeClosedChecker")
  static CudssHandle of(Call call, Owner parts) {
    GpuDevice device = ((GpuStream) call.backend()).device();
    GpuStream queue = (GpuStream) device.core().queues().take();
    parts.onCloseOutsideCaptures(() -> device.core().queues().giveBack(queue));
    Arena callbacks = Arena.ofShared();
    parts.onCloseOutsideCaptures(callbacks::close);
    Owner memory = parts.newChild("cuDSS's memory");
    return new CudssHandle(device, parts, queue, memory, callbacks);
  }

  @Override
  protected GpuStream queueFor(GpuStream stream) {
    return queue;
  }

  /** Runs a function that may queue work, or take memory. */
  void run(Call call, String function, ToIntFunction<MemorySegment> action) {
    moveTo((GpuStream) call.backend());
    running = call;
    int status;
    try {
      status = action.applyAsInt(handle());
    } finally {
      running = null;
      rejoin();
    }
    Throwable thrown = failure;
    failure = null;
    if (thrown != null) {
      throw Downcalls.rethrow(thrown);
    }
    check(status, function);
  }

  private int guarded(Runnable callback) {
    try {
      // Memory comes and goes on the served stream, which the library's queue must then follow.
      rejoin();
      callback.run();
      MemorySegment _ = handle();
      return 0;
    } catch (Throwable e) {
      failure = e;
      return 1;
    }
  }

  @SuppressWarnings("restricted")
  private void allocate(MemorySegment out, long bytes) {
    try (Call call = Objects.requireNonNull(running).nest()) {
      // For no bytes, the library insists on null.
      long address = 0;
      if (bytes > 0) {
        DeviceBuffer<U8> buffer = call.allocate(memory, U8.TYPE, bytes);
        address = call.write(buffer).address();
        lent.put(address, buffer);
      }
      out.reinterpret(Long.BYTES).set(JAVA_LONG, 0, address);
    }
  }

  private void free(MemorySegment address) {
    DeviceBuffer<U8> buffer = lent.remove(address.address());
    if (buffer != null && running != null) {
      // The memory must stay until the work that is queued so far is done.
      try (Call call = running.nest()) {
        call.writeGuarded(buffer);
        buffer.close();
      }
    }
  }
}
