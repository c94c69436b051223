package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.internal.core.StreamBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A vendor's event. */
final class GpuEvent implements StreamBackend.Marker {
  private final GpuDevice device;
  private final GpuRuntime runtime;
  private final MemorySegment handle;

  /** Where and when it was last recorded. One that never was counts as done. */
  private @Nullable Epochs origin;

  private long epoch;

  /** The device must be current. */
  GpuEvent(GpuDevice device, boolean timed) {
    this.device = device;
    this.runtime = device.runtime;
    this.handle =
        device.create(out -> device.runtime.eventCreate(out, timed), "EventCreateWithFlags");
  }

  /** {@return a new event at the end of {@code stream}} */
  static GpuEvent recorded(GpuStream stream, boolean timed) {
    GpuEvent event = new GpuEvent(stream.device(), timed);
    try {
      event.record(stream);
      return event;
    } catch (RuntimeException e) {
      event.destroy();
      throw e;
    }
  }

  /**
   * Links the calls that only a busy event needs, on one never recorded. Left to chance, their
   * first use might meet a full heap, which breaks a binding for good.
   */
  void rehearse() {
    runtime.eventQuery(handle);
    runtime.eventSynchronize(handle);
  }

  void record(GpuStream stream) {
    device.status.check(runtime.eventRecord(handle, stream.handle()), "EventRecord");
    origin = stream.epochs;
    epoch = stream.epochs.current();
  }

  /** {@return what to leave after asking the vendor, or null where this is known to be done} */
  private @Nullable Epochs enter() {
    return origin != null && origin.tryEnter(epoch) ? origin : null;
  }

  void precede(GpuStream stream) {
    Epochs entered = enter();
    if (entered != null) {
      try {
        device.status.check(runtime.streamWaitEvent(stream.handle(), handle), "StreamWaitEvent");
      } finally {
        entered.leave();
      }
    }
  }

  @Override
  public boolean isDone() {
    device.activate();
    return query();
  }

  /** As {@link #isDone()}, where the device is current already. */
  boolean query() {
    Epochs entered = enter();
    if (entered == null) {
      return true;
    }
    try {
      return device.status.checkDone(runtime.eventQuery(handle), "EventQuery");
    } finally {
      entered.leave();
    }
  }

  /** Leaves the device current. */
  @Override
  public void await() {
    if (isDone()) {
      return;
    }
    if (Thread.currentThread().isVirtual()) {
      device.completer.await(this);
      device.activate();
      return;
    }
    Epochs entered = enter();
    if (entered != null) {
      try {
        device.status.check(runtime.eventSynchronize(handle), "EventSynchronize");
      } finally {
        entered.leave();
      }
    }
  }

  @Override
  public long nanosSince(StreamBackend.Marker earlier) {
    device.activate();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment millis = arena.allocate(JAVA_FLOAT);
      device.status.check(
          runtime.eventElapsedTime(millis, ((GpuEvent) earlier).handle, handle),
          "EventElapsedTime");
      return Math.round(millis.get(JAVA_FLOAT, 0) * 1e6);
    }
  }

  @Override
  public void destroy() {
    // It fails only after a fault, which the next call reports.
    runtime.eventDestroy(handle);
  }
}
