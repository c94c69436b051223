package dev.culebra.internal.fft.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.fft.spi.Transform;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.view.Shapes;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/** Runs the vendor's plans, which a device's streams share, on scratch memory from the pool. */
public final class GpuFft implements FftBackend {
  private static final int KEPT_PLANS = 32;
  private static final long KEPT_BYTES = 512L << 20;

  /**
   * A batch goes in pieces of about so many points. cuFFT refuses some larger plans, and may want
   * four times their data as workspace.
   */
  private static final long PIECE = 1L << 26;

  /** An interleaved batch is read less well in pieces, so they are larger. */
  private static final long INTERLEAVED_PIECE = 1L << 30;

  private static final String PLAN = "an FFT plan";

  private final GpuStream stream;
  private final GpuDevice device;
  private final FftTable table;
  private final BoundedCache<Shape, Plan> plans;

  /** What a plan does: a piece of a batch, whose elements are {@code stride} apart. */
  private record Shape(Transform piece, long stride) {
    /** {@return about the most that the plan's own tables take: those of a prime length} */
    long tableBytes() {
      return 5
          * piece.lengths().stream().mapToLong(Long::longValue).sum()
          * piece.precision().byteSize();
    }
  }

  /** The lock is held from setting the plan's stream until its work is queued. */
  private record Plan(
      Owner owner, MemorySegment handle, long workBytes, long tableBytes, ReentrantLock lock) {}

  private static final class Plans {
    final BoundedCache<Shape, Plan> kept =
        new BoundedCache<>(KEPT_PLANS, KEPT_BYTES, Plan::tableBytes, plan -> plan.owner.close());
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
    // An even count keeps each piece of a real array aligned as a complex number.
    long most =
        Math.max(
            2, (transform.interleaved() ? INTERLEAVED_PIECE : PIECE) / transform.points() / 2 * 2);
    int width = transform.precision().byteSize();
    long complexBytes =
        transform.interleaved() ? width : Shapes.count(transform.spectrum()) * width;
    long realBytes = transform.points() * width / 2;
    for (long first = 0; first < transform.batch(); first += most) {
      Transform piece = transform.withBatch(Math.min(most, transform.batch() - first));
      try (Call _ = call.nest()) {
        run(
            call,
            new Shape(piece, transform.interleaved() ? transform.batch() : 1),
            inverse,
            in + first * (transform.kind() == Kind.FROM_REAL ? realBytes : complexBytes),
            out + first * (transform.kind() == Kind.TO_REAL ? realBytes : complexBytes));
      }
    }
  }

  private void run(Call call, Shape shape, boolean inverse, long in, long out) {
    Transform transform = shape.piece;
    Plan plan;
    do {
      plan = plans.get(shape, _ -> make(call, shape));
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

  private Plan make(Call call, Shape shape) {
    call.refuseCapture("the first FFT of a shape, which makes its plan,");
    return device.core().makeOutsideCaptures(PLAN, () -> make(shape));
  }

  private Plan make(Shape shape) {
    DeviceCore core = device.core();
    return core.contents()
        .newChild(PLAN)
        .build(
            owner -> {
              try (Arena arena = Arena.ofConfined()) {
                MemorySegment workBytes = arena.allocate(JAVA_LONG);
                MemorySegment handle =
                    device.obtain(
                        out -> create(arena, shape, out, workBytes),
                        table.allocationFailed(),
                        status -> check(status, "MakePlanMany64"));
                owner.onCloseOutsideCaptures(() -> check(table.destroy(handle), "Destroy"));
                owner.onClose(core::awaitAll);
                return new Plan(
                    owner,
                    handle,
                    workBytes.get(JAVA_LONG, 0),
                    shape.tableBytes(),
                    new ReentrantLock());
              }
            });
  }

  /** A plan that has failed cannot be made again, so this leaves none behind. */
  private int create(Arena arena, Shape wanted, MemorySegment out, MemorySegment workBytes) {
    Transform transform = wanted.piece;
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
    long stride = wanted.stride;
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
