package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.core.StreamBackend;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** What a queue captured: one of the vendor's graphs, and one more for each pause. */
final class GpuGraph implements StreamBackend.Replay {
  private final GpuDevice device;
  private final GpuRuntime runtime;
  private final MemorySegment queue;
  private final List<Piece> pieces = new ArrayList<>();

  /** The first status that was not 0. A piece is then missing, even if the user caught that. */
  private int failure;

  private boolean open;

  private static final class Piece {
    long graph;
    MemorySegment executable = MemorySegment.NULL;
  }

  GpuGraph(GpuDevice device, MemorySegment queue) {
    this.device = device;
    this.runtime = device.runtime;
    this.queue = queue;
  }

  void begin() {
    pieces.add(new Piece());
    device.status.check(runtime.streamBeginCapture(queue), "StreamBeginCapture");
    open = true;
  }

  /** Nothing is allocated first: the capture must end even where the Java heap is full. */
  void pause(MemorySegment slot) {
    int status = runtime.streamEndCapture(queue, slot);
    open = false;

    if (status == 0) {
      pieces.getLast().graph = slot.get(JAVA_LONG, 0);
    } else {
      failure = failure != 0 ? failure : status;
      if (device.hasFragileCaptures()) {
        revive(slot);
      }
    }
  }

  /** ROCm refuses all work on a queue whose capture was ruined, until another has succeeded. */
  private void revive(MemorySegment slot) {
    if (runtime.streamBeginCapture(queue) == 0 && runtime.streamEndCapture(queue, slot) == 0) {
      runtime.graphDestroy(slot.get(ADDRESS, 0));
    }
  }

  void end(MemorySegment slot) {
    pause(slot);
    if (failure != 0) {
      destroy();
      device.status.check(failure, "StreamEndCapture");
    }
  }

  /** Drops a capture that an error kept from ending. */
  void abandon(MemorySegment slot) {
    if (open) {
      pause(slot);
      destroy();
    }
  }

  @Override
  public void prepare() {
    for (Piece piece : pieces) {
      piece.executable =
          device.obtain(
              out -> runtime.graphInstantiate(out, MemorySegment.ofAddress(piece.graph)),
              "GraphInstantiateWithFlags");
    }
  }

  @Override
  public void launch() {
    for (int i = 0; i < pieces.size(); i++) {
      device.status.check(runtime.graphLaunch(pieces.get(i).executable, queue), "GraphLaunch");
    }
  }

  @Override
  public void destroy() {
    for (Piece piece : pieces) {
      if (piece.graph != 0) {
        runtime.graphDestroy(MemorySegment.ofAddress(piece.graph));
      }
      if (piece.executable.address() != 0) {
        device.status.check(runtime.graphExecDestroy(piece.executable), "GraphExecDestroy");
      }
    }
  }
}
