package dev.culebra;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Capture;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.core.StreamBackend;
import java.lang.ref.Reference;

/**
 * Calls that {@link DeviceStream#capture} recorded, to be launched again and again for the cost of
 * one. Host scalars are fixed at capture; buffers and {@link DeviceScalar}s are read at each
 * launch.
 *
 * <p>A graph keeps all memory that it uses allocated until it is closed, even a buffer that was
 * closed meanwhile. The stream or {@link Scope} that made it owns it, and any thread may use it.
 */
public final class DeviceGraph implements AutoCloseable {
  private final DeviceStream stream;
  private final Owner owner;
  private final StreamBackend.Replay replay;
  private final Capture used;

  private DeviceGraph(DeviceStream stream, Owner owner, StreamBackend.Replay replay, Capture used) {
    this.stream = stream;
    this.owner = owner;
    this.replay = replay;
    this.used = used;
  }

  static DeviceGraph capture(DeviceStream stream, Runnable work) {
    try (Call call = Call.begin(stream)) {
      return call.build(
          "a graph",
          owner ->
              stream.core.capture(
                  work, owner, (replay, used) -> new DeviceGraph(stream, owner, replay, used)));
    }
  }

  /**
   * Queues the captured work on the stream that captured it. It does not block.
   *
   * @throws IllegalStateException if this is closed, or the stream is capturing
   */
  public void launch() {
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("launching a graph");
      call.hold(owner);
      used.launch(call, replay);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Frees the graph, behind launches that are still queued. Closing again does nothing. It blocks
   * only where closing something that it kept alive does.
   */
  @Override
  public void close() {
    owner.close();
  }
}
