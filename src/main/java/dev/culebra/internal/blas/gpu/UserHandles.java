package dev.culebra.internal.blas.gpu;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.gpu.GpuDevice;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/**
 * The handles that a device's users call the vendor with. Each is one stream's until that closes. A
 * few are then kept, since destroying one stalls the GPU.
 */
final class UserHandles {
  private static final int KEPT = 4;
  private static final String NAME = "a BLAS handle";

  private final BlockingQueue<Lent> idle = new ArrayBlockingQueue<>(KEPT);

  record Lent(Owner parts, BlasHandle handle) {}

  Lent take(GpuDevice device, BlasTable table) {
    Lent kept = idle.poll();
    return kept != null ? kept : device.core().makeOutsideCaptures(NAME, () -> make(device, table));
  }

  private static Lent make(GpuDevice device, BlasTable table) {
    return device
        .core()
        .contents()
        .newChild(NAME)
        .build(
            parts ->
                new Lent(parts, new BlasHandle(device, table, parts, !table.outgrowsWorkspace())));
  }

  /** Its work must be done. Its user may have left it in any state. */
  void giveBack(Lent lent) {
    lent.handle.forget();
    if (!idle.offer(lent)) {
      lent.parts.close();
    }
  }
}
