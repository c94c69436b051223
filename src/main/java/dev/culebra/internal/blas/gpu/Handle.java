package dev.culebra.internal.blas.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.blas.BlasBackend.NoRoom;
import dev.culebra.internal.blas.gpu.BlasTable.Constants;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/**
 * A vendor's handle, bound to one stream, and the one owner of its state. Without a workspace, the
 * library would add allocations to a graph.
 */
final class Handle {
  private static final long SMALL_WORKSPACE = 4L << 20;
  private static final long LARGE_WORKSPACE = 32L << 20;

  final MemorySegment address;
  private final GpuStream stream;
  private final GpuDevice device;
  private final BlasTable table;
  private final Constants constants;
  private final long workspaceBytes;
  private MemorySegment workspace = MemorySegment.NULL;
  private boolean scalarsOnDevice;

  Handle(GpuStream stream, BlasTable table, boolean withWorkspace) {
    this.stream = stream;
    this.device = stream.device();
    this.table = table;
    this.constants = table.constants();
    // NVIDIA advises the larger one from Hopper on, and it is rocBLAS's own default.
    boolean beforeHopper = device.properties().architecture().matches("sm_[5-8]\\d");
    this.workspaceBytes = beforeHopper ? SMALL_WORKSPACE : LARGE_WORKSPACE;
    this.address = obtain(table::create, true);
    try {
      if (withWorkspace && table.takesWorkspace()) {
        workspace = obtain(out -> table.malloc(out, workspaceBytes), false);
      }
      reset();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Memory that our pool only keeps for later is not the library's to take, until a trim. */
  private MemorySegment obtain(ToIntFunction<MemorySegment> function, boolean isHandle) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment out = arena.allocate(JAVA_LONG);
      int status = function.applyAsInt(out);
      if (status != 0) {
        device.runtime().getLastError();
        device.trim();
        status = function.applyAsInt(out);
      }
      if (status
          == (isHandle
              ? constants.statuses().allocationFailed()
              : device.runtime().outOfMemory())) {
        device.runtime().getLastError();
        throw new NoRoom(workspaceBytes);
      } else if (isHandle) {
        check(status, "Create");
      } else {
        device.status().check(status, "Malloc");
      }
      return MemorySegment.ofAddress(out.get(JAVA_LONG, 0));
    }
  }

  void reset() {
    // In this order, since setting the stream discards the workspace.
    check(table.setStream(address, stream.handle()), "SetStream");
    if (workspace.address() != 0) {
      check(table.setWorkspace(address, workspace, workspaceBytes), "SetWorkspace");
    }
    check(table.setPointerMode(address, constants.onDevice().no()), "SetPointerMode");
    scalarsOnDevice = false;
    check(table.setDefaultMath(address), "SetMathMode");
    check(table.forbidAtomics(address), "SetAtomicsMode");
  }

  void expectScalars(boolean onDevice) {
    if (onDevice != scalarsOnDevice) {
      check(table.setPointerMode(address, constants.onDevice().of(onDevice)), "SetPointerMode");
      scalarsOnDevice = onDevice;
    }
  }

  void check(int status, String function) {
    if (status != 0) {
      throw device
          .status()
          .failure(
              table.name() + function,
              table.statusName(status),
              "the library refused the call on " + device.properties().id());
    }
  }

  void close() {
    try {
      check(table.destroy(address), "Destroy");
    } finally {
      if (workspace.address() != 0) {
        device.status().check(table.free(workspace), "Free");
      }
    }
  }
}
