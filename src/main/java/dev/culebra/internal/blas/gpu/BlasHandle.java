package dev.culebra.internal.blas.gpu;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.VendorHandle;
import java.lang.foreign.MemorySegment;

/** A BLAS handle and its workspace, without which the library would add allocations to a graph. */
final class BlasHandle extends VendorHandle {
  private static final long SMALL_WORKSPACE = 4L << 20;
  private static final long LARGE_WORKSPACE = 32L << 20;

  private final BlasTable table;
  private final BlasTable.Choice onDevice;
  final long workspaceBytes;
  final MemorySegment workspace;
  private boolean scalarsOnDevice;

  BlasHandle(GpuDevice device, BlasTable table, Owner parts, boolean withWorkspace) {
    super(device, table, parts);
    this.table = table;
    this.onDevice = table.constants().onDevice();
    // NVIDIA advises the larger one from Hopper on, and it is rocBLAS's own default.
    boolean beforeHopper = device.properties().architecture().matches("sm_[5-8]\\d");
    this.workspaceBytes = beforeHopper ? SMALL_WORKSPACE : LARGE_WORKSPACE;
    this.workspace =
        withWorkspace && table.takesWorkspace() ? newWorkspace(parts) : MemorySegment.NULL;
  }

  private MemorySegment newWorkspace(Owner parts) {
    MemorySegment made = device.obtain(out -> table.malloc(out, workspaceBytes), "Malloc");
    parts.onCloseOutsideCaptures(() -> device.status().check(table.free(made), "Free"));
    return made;
  }

  @Override
  protected void moved(MemorySegment handle) {
    if (workspace.address() != 0) {
      check(table.setWorkspace(handle, workspace, workspaceBytes), "SetWorkspace");
    }
    check(table.setPointerMode(handle, onDevice.no()), "SetPointerMode");
    scalarsOnDevice = false;
    check(table.setDefaultMath(handle), "SetMathMode");
    check(table.forbidAtomics(handle), "SetAtomicsMode");
  }

  void expectScalars(boolean areOnDevice) {
    if (areOnDevice != scalarsOnDevice) {
      check(table.setPointerMode(handle(), onDevice.of(areOnDevice)), "SetPointerMode");
      scalarsOnDevice = areOnDevice;
    }
  }
}
