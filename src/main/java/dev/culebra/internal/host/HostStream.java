package dev.culebra.internal.host;

import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.StreamBackend;
import dev.culebra.internal.element.HostMemory;
import dev.culebra.internal.load.CHeap;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A host queue: it runs each call at once, or records it for a graph. */
public final class HostStream extends StreamBackend {
  private @Nullable List<Runnable> recording;

  HostStream() {}

  /**
   * Runs {@code work} now, or at each launch of the graph being captured. It may use addresses from
   * the gate, but not a call's slots, and must read device scalars only when it runs.
   */
  public void run(Runnable work) {
    noteWork();
    if (recording == null) {
      work.run();
    } else {
      recording.add(work);
    }
  }

  @Override
  public void runForeign(Runnable calls) {
    run(calls);
  }

  @Override
  public void activate() {}

  @Override
  public MemorySegment handle() {
    return MemorySegment.NULL;
  }

  @Override
  public long allocate(long byteSize, MemorySegment slot) {
    return CHeap.allocate(byteSize);
  }

  @Override
  public void free(long address) {
    CHeap.free(address);
  }

  @Override
  public void setFence(int fence) {}

  @Override
  public void waitForFence(StreamBackend other, int fence) {}

  @Override
  public void synchronize() {}

  @Override
  public CompletableFuture<Void> whenDone() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void fillBytes(long target, byte value, long byteSize) {
    run(() -> HostMemory.ALL.asSlice(target, byteSize).fill(value));
  }

  @Override
  public void copyBytes(long source, long target, long byteSize) {
    run(() -> MemorySegment.copy(HostMemory.ALL, source, HostMemory.ALL, target, byteSize));
  }

  @Override
  public boolean tryCopyFrom(DeviceBackend from, long source, long target, long byteSize) {
    if (from instanceof HostDevice) {
      copyBytes(source, target, byteSize);
    }
    return from instanceof HostDevice;
  }

  @Override
  public void upload(MemorySegment source, long target) {
    MemorySegment.copy(source, 0, HostMemory.ALL, target, source.byteSize());
  }

  @Override
  public void download(long source, MemorySegment target) {
    MemorySegment.copy(HostMemory.ALL, source, target, 0, target.byteSize());
  }

  @Override
  public Marker record() {
    return new Moment(System.nanoTime());
  }

  @Override
  public void waitFor(Marker marker) {}

  @Override
  public void beginCapture() {
    recording = new ArrayList<>();
  }

  @Override
  public Replay endCapture() {
    Replay replay = new Recording(Objects.requireNonNull(recording));
    recording = null;
    return replay;
  }

  @Override
  public void close() {}

  private record Moment(long nanos) implements Marker {
    @Override
    public boolean isDone() {
      return true;
    }

    @Override
    public void await() {}

    @Override
    public long nanosSince(Marker earlier) {
      return nanos - ((Moment) earlier).nanos;
    }

    @Override
    public void destroy() {}
  }

  private record Recording(List<Runnable> calls) implements Replay {
    @Override
    public void prepare() {}

    @Override
    public void launch() {
      calls.forEach(Runnable::run);
    }

    @Override
    public void destroy() {}
  }
}
