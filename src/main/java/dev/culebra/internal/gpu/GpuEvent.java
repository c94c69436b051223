package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.internal.StreamBackend;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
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

  void record(GpuStream stream) {
    device.status.check(runtime.eventRecord(handle, stream.handle()), "EventRecord");
    origin = stream.epochs;
    epoch = stream.epochs.current();
  }

  /** {@return the status of a function of this event, or 0 where it is known to be done} */
  private int ask(IntSupplier function) {
    Epochs epochs = origin;
    if (epochs == null || !epochs.tryEnter(epoch)) {
      return 0;
    }
    try {
      return function.getAsInt();
    } finally {
      epochs.leave();
    }
  }

  void precede(GpuStream stream) {
    device.status.check(
        ask(() -> runtime.streamWaitEvent(stream.handle(), handle)), "StreamWaitEvent");
  }

  @Override
  public boolean isDone() {
    device.activate();
    return query();
  }

  /** As {@link #isDone()}, where the device is current already. */
  boolean query() {
    return device.status.checkDone(ask(() -> runtime.eventQuery(handle)), "EventQuery");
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
    } else {
      device.status.check(ask(() -> runtime.eventSynchronize(handle)), "EventSynchronize");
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
