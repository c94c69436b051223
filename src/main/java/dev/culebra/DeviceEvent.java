package dev.culebra;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.ExitGuard;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.core.StreamBackend;
import java.time.Duration;

/**
 * A point in a stream's work, from {@link DeviceStream#record()}, with the time at which the device
 * reached it. The stream or {@link Scope} that made it owns it, and any thread may use it.
 */
public final class DeviceEvent implements AutoCloseable {
  final Owner owner;
  final StreamBackend.Marker marker;
  private final Device device;

  private DeviceEvent(Device device, Owner owner, StreamBackend.Marker marker) {
    this.device = device;
    this.owner = owner;
    this.marker = marker;
  }

  static DeviceEvent record(DeviceStream stream) {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("record");
      return call.build(
          "an event",
          owner -> {
            StreamBackend.Marker marker = call.backend().record();
            owner.onClose(marker::destroy);
            return new DeviceEvent(stream.device(), owner, marker);
          });
    }
  }

  /**
   * {@return whether the device has reached this point} It does not block.
   *
   * @throws IllegalStateException if this is closed
   */
  public boolean isDone() {
    return owner.whileOpen(marker::isDone);
  }

  /**
   * Blocks until the device has reached this point.
   *
   * @throws IllegalStateException if this is closed
   */
  public void synchronize() {
    ExitGuard.during(
        () ->
            owner.whileOpen(
                () -> {
                  marker.await();
                  return this;
                }));
  }

  /**
   * {@return the device's time from {@code start} to this} It blocks until both are reached.
   *
   * @throws IllegalArgumentException if {@code start} is of another device
   */
  public Duration since(DeviceEvent start) {
    if (start.device != device) {
      throw new IllegalArgumentException("start is an event of another Device");
    }
    start.synchronize();
    synchronize();
    return Duration.ofNanos(
        owner.whileOpen(() -> start.owner.whileOpen(() -> marker.nanosSince(start.marker))));
  }

  /**
   * Frees the event. Streams that wait for it still do. Closing again does nothing. It does not
   * block.
   */
  @Override
  public void close() {
    owner.close();
  }
}
