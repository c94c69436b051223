package dev.culebra.internal.gpu;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Leases;
import dev.culebra.internal.core.Owner;
import java.util.function.Function;

/**
 * One queue's way to a device's handles of one kind.
 *
 * @param <H> the handles' type
 */
public final class Handles<H extends VendorHandle> {
  private final GpuStream stream;
  private final Leases<H> leases;
  private final Function<Owner, H> maker;

  /** All queues of a device that give the same {@code name} share their handles. */
  public Handles(GpuStream stream, String name, Function<Owner, H> maker) {
    this.stream = stream;
    this.leases = stream.device().handles(name);
    this.maker = maker;
  }

  /** {@return a handle on this queue, which is the call's until it ends} */
  public H take(Call call) {
    H handle = leases.take(call, maker);
    handle.moveTo(stream);
    return handle;
  }
}
