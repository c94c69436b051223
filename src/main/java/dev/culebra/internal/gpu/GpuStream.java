package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.StreamBackend;
import dev.culebra.internal.element.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A vendor's stream. */
public final class GpuStream extends StreamBackend {
  final Epochs epochs = new Epochs();
  private final GpuDevice device;
  private final GpuRuntime runtime;
  private final GpuStatus status;
  private final MemorySegment handle;
  private final boolean owned;
  private final List<GpuEvent> fences = new ArrayList<>(FENCES);
  private final Launch launch;
  private @Nullable GpuEvent link;
  private @Nullable GpuStream standIn;
  private @Nullable GpuGraph recording;

  /** A capture that may not have ended: the JVM can need heap for any call into the vendor. */
  private @Nullable GpuGraph unended;

  // One for each lock, since two threads may ask for their current device at once.
  private final MemorySegment callSlot = Arena.ofAuto().allocate(JAVA_LONG);
  private final MemorySegment fenceSlot = Arena.ofAuto().allocate(JAVA_LONG);

  GpuStream(GpuDevice device, MemorySegment handle, boolean owned) {
    this.device = device;
    this.runtime = device.runtime;
    this.status = device.status;
    this.handle = handle;
    this.owned = owned;
    this.launch = new Launch(device, handle);
    try {
      // All now, since a free needs one and must not fail.
      while (fences.size() < FENCES) {
        fences.add(new GpuEvent(device, false));
      }
    } catch (RuntimeException | Error e) {
      fences.forEach(GpuEvent::destroy);
      throw e;
    }
  }

  public GpuDevice device() {
    return device;
  }

  /** Begins a launch of one of the library's kernels, which is compiled if this is its first. */
  public Launch launch(Call call, KernelSource source, String name) {
    MemorySegment function = device.modules.function(call, source, name);
    // Compiling may have parked this thread.
    activate();
    return launch(function);
  }

  public Launch launch(Call call, GpuKernel kernel, Precision precision) {
    return launch(call, kernel.source(precision), kernel.name);
  }

  /** Begins a launch of a function of a loaded module. */
  public Launch launch(MemorySegment function) {
    noteWork();
    return launch.begin(function);
  }

  /** {@return this, or if its owner may destroy it, a queue that lasts as long as the device} */
  GpuStream lasting() {
    if (!owned && standIn == null) {
      standIn = (GpuStream) device.core().queues().take();
    }
    return standIn != null ? standIn : this;
  }

  /** Queues {@code follower} behind this, in a capture too. The caller has both to itself. */
  void precede(GpuStream follower) {
    if (link == null) {
      link = new GpuEvent(device, false);
    }
    link.record(this);
    link.precede(follower);
  }

  @Override
  public void activate() {
    device.activate(callSlot);
    if (unended != null) {
      unended.abandon(callSlot);
      unended = null;
    }
  }

  @Override
  public MemorySegment handle() {
    return handle;
  }

  @Override
  public long allocate(long byteSize, MemorySegment slot) {
    device.lateFrees.freeUnused();
    int result = runtime.mallocFromPoolAsync(slot, byteSize, device.pool, handle);
    return status.checkAllocated(result, "MallocFromPoolAsync") ? slot.get(JAVA_LONG, 0) : 0;
  }

  @Override
  public void free(long address) {
    device.activate(fenceSlot);
    status.check(runtime.freeAsync(MemorySegment.ofAddress(address), handle), "FreeAsync");
  }

  @Override
  public void freeAnothers(long address) {
    if (device.ordersFreesAcrossQueues()) {
      free(address);
    } else {
      device.activate(fenceSlot);
      device.lateFrees.add(this, address);
    }
  }

  @Override
  public void setFence(int fence) {
    device.activate(fenceSlot);
    fences.get(fence).record(this);
  }

  @Override
  public void waitForFence(StreamBackend other, int fence) {
    GpuStream leader = (GpuStream) other;
    device.activate(leader.fenceSlot);
    leader.fences.get(fence).precede(this);
  }

  @Override
  public void synchronize() {
    device.activate();
    if (!Thread.currentThread().isVirtual()) {
      status.check(runtime.streamSynchronize(handle), "StreamSynchronize");
    } else if (!status.checkDone(runtime.streamQuery(handle), "StreamQuery")) {
      GpuEvent event = GpuEvent.recorded(this, false);
      try {
        event.await();
      } finally {
        event.destroy();
      }
    }
  }

  @Override
  public CompletableFuture<Void> whenDone() {
    return device.completer.adopt(GpuEvent.recorded(this, false));
  }

  @Override
  public void fillBytes(long target, byte value, long byteSize) {
    noteWork();
    status.check(
        runtime.memsetAsync(MemorySegment.ofAddress(target), value & 0xff, byteSize, handle),
        "MemsetAsync");
  }

  @Override
  public void copyBytes(long source, long target, long byteSize) {
    noteWork();
    if (byteSize > 0) {
      status.check(
          runtime.memcpyAsync(
              MemorySegment.ofAddress(target), MemorySegment.ofAddress(source), byteSize, handle),
          "MemcpyAsync");
    }
  }

  @Override
  public boolean tryCopyFrom(DeviceBackend from, long source, long target, long byteSize) {
    if (!(from instanceof GpuDevice peer) || peer.vendor() != device.vendor()) {
      return false;
    }
    status.check(
        runtime.memcpyPeerAsync(
            MemorySegment.ofAddress(target),
            device.ordinal,
            MemorySegment.ofAddress(source),
            peer.ordinal,
            byteSize,
            handle),
        "MemcpyPeerAsync");
    return true;
  }

  @Override
  public void upload(MemorySegment source, long target) {
    StagedCopy.upload(this, source, target);
  }

  @Override
  public void download(long source, MemorySegment target) {
    StagedCopy.download(this, source, target);
  }

  @Override
  public void runForeign(Runnable calls) {
    calls.run();
  }

  @Override
  public Marker record() {
    return GpuEvent.recorded(this, true);
  }

  @Override
  public void waitFor(Marker marker) {
    ((GpuEvent) marker).precede(this);
  }

  @Override
  public void settle() {
    epochs.end();
  }

  @Override
  public void beginCapture() {
    GpuGraph graph = recording != null ? recording : new GpuGraph(device, handle);
    graph.begin();
    recording = graph;
  }

  @Override
  public void pauseCapture() {
    device.activate(fenceSlot);
    Objects.requireNonNull(recording).pause(fenceSlot);
  }

  @Override
  public Replay endCapture() {
    GpuGraph graph = Objects.requireNonNull(recording);
    recording = null;
    unended = graph;
    device.activate(fenceSlot);
    graph.end(fenceSlot);
    unended = null;

    return graph;
  }

  @Override
  public void close() {
    fences.forEach(GpuEvent::destroy);
    if (link != null) {
      link.destroy();
    }
    if (standIn != null) {
      device.core().queues().giveBack(standIn);
    }
    if (owned) {
      status.check(runtime.streamDestroy(handle), "StreamDestroy");
    }
  }
}
