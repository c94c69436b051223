package dev.culebra.internal.fft.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.Call;
import dev.culebra.internal.DeviceCore;
import dev.culebra.internal.Owner;
import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/** Runs the vendor's plans, which a device's streams share, on scratch memory from the pool. */
public final class GpuFft implements FftBackend {
  private static final int KEPT_PLANS = 32;
  private static final String PLAN = "an FFT plan";

  private final GpuStream stream;
  private final GpuDevice device;
  private final FftTable table;
  private final BoundedCache<Transform, Plan> plans;

  /** The lock is held from setting the plan's stream until its work is queued. */
  private record Plan(Owner owner, MemorySegment handle, long workBytes, ReentrantLock lock) {}

  private static final class Plans {
    final BoundedCache<Transform, Plan> kept =
        new BoundedCache<>(KEPT_PLANS, plan -> plan.owner.close());
  }

  public GpuFft(GpuStream stream, FftTable table) {
    this.stream = stream;
    this.device = stream.device();
    this.table = table;
    this.plans = device.shared(Plans.class, Plans::new).kept;
  }

  @Override
  public boolean keepsInput(Kind kind) {
    return table.keepsInput(kind);
  }

  @Override
  public void run(Call call, Transform transform, boolean inverse, long in, long out) {
    Plan plan;
    do {
      plan = plans.get(transform, _ -> make(call, transform));
    } while (!call.tryHold(plan.owner));
    MemorySegment work = plan.workBytes > 0 ? call.scratch(plan.workBytes) : MemorySegment.NULL;
    stream.noteWork();
    plan.lock.lock();
    try {
      call.activate();
      check(table.setStream(plan.handle, stream.handle()), "SetStream");
      if (plan.workBytes > 0) {
        check(table.setWorkArea(plan.handle, work), "SetWorkArea");
      }
      check(
          table.execute(
              plan.handle,
              transform.kind(),
              transform.precision().isSingle(),
              MemorySegment.ofAddress(in),
              MemorySegment.ofAddress(out),
              inverse),
          "Exec");
    } finally {
      plan.lock.unlock();
    }
  }

  private Plan make(Call call, Transform transform) {
    call.refuseCapture("the first FFT of a shape, which makes its plan,");
    return device.core().makeOutsideCaptures(PLAN, () -> make(transform));
  }

  private Plan make(Transform transform) {
    DeviceCore core = device.core();
    return core.contents()
        .newChild(PLAN)
        .build(
            owner -> {
              try (Arena arena = Arena.ofConfined()) {
                MemorySegment workBytes = arena.allocate(JAVA_LONG);
                MemorySegment handle =
                    device.obtain(
                        out -> create(arena, transform, out, workBytes),
                        table.allocationFailed(),
                        status -> check(status, "MakePlanMany64"));
                owner.onCloseOutsideCaptures(() -> check(table.destroy(handle), "Destroy"));
                owner.onClose(core::awaitAll);
                return new Plan(owner, handle, workBytes.get(JAVA_LONG, 0), new ReentrantLock());
              }
            });
  }

  /** A plan that has failed cannot be made again, so this leaves none behind. */
  private int create(Arena arena, Transform transform, MemorySegment out, MemorySegment workBytes) {
    int status = table.create(out.fill((byte) 0));
    if (status != 0) {
      return status;
    }
    MemorySegment plan = out.get(ADDRESS, 0);
    MemorySegment lengths =
        arena.allocateFrom(
            JAVA_LONG, transform.lengths().stream().mapToLong(Long::longValue).toArray());
    // With no shape, the libraries take each array as packed, and ignore stride and distance.
    MemorySegment shape = transform.interleaved() ? lengths : MemorySegment.NULL;
    long stride = transform.interleaved() ? transform.batch() : 1;
    int type = table.type(transform.kind(), transform.precision().isSingle());
    status = table.setAutoAllocation(plan, 0);
    if (status == 0) {
      status =
          table.makePlanMany(
              plan,
              transform.lengths().size(),
              lengths,
              shape,
              stride,
              1,
              shape,
              stride,
              1,
              type,
              transform.batch(),
              workBytes);
    }
    if (status != 0) {
      table.destroy(plan);
    }
    return status;
  }

  private void check(int status, String function) {
    if (status != 0) {
      throw device
          .status()
          .failure(table.prefix() + function, table.statusName(status), "see the vendor's manual");
    }
  }
}
