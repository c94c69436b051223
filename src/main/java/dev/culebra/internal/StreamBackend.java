package dev.culebra.internal;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/**
 * A device's queue, and what routines keep beside it. It outlives a user's stream: a closed one is
 * handed to the next, because vendors' handles are slow to make and destroying one stalls the GPU.
 *
 * <p>Unless a method says otherwise, the caller holds the stream's lock and has activated it.
 */
public abstract class StreamBackend {
  private final Extensions extensions = new Extensions();

  /** {@return what this queue keeps under {@code key}, made on first use} */
  public final <V> V extension(Extension<V> key) {
    V value = extensions.find(key);
    return value != null ? value : extensions.make(key, this);
  }

  /** Makes the device current on this thread, and throws if it has faulted. */
  public abstract void activate();

  public abstract MemorySegment handle();

  /** {@return the address, or 0 if there is no room} With its own slot, a caller needs no lock. */
  public abstract long allocate(long byteSize, MemorySegment slot);

  /** Frees behind the queued work. The caller holds the fence lock instead. */
  public abstract void free(long address);

  /** Moves this queue's fence to its end. The caller holds the fence lock instead. */
  public abstract void advanceFence();

  /** Waits on the device for {@code other}'s fence. The caller holds its fence lock instead. */
  public abstract void waitForFence(StreamBackend other);

  /** Waits for the queued work. It needs no lock, and the device must be made current after it. */
  public abstract void synchronize();

  public abstract CompletableFuture<Void> whenDone();

  public abstract void fill(Block target, Bits value);

  /** Copies between blocks of one shape, flipping the bits of {@code flip} in each element. */
  public abstract void copy(Block source, Block target, Bits flip);

  /** Queues a copy in which either side may be pinned. */
  public abstract void copyBytes(long source, long target, long byteSize);

  /** Queues a copy from another device, or answers false if this one cannot reach it. */
  public abstract boolean tryCopyFrom(DeviceBackend from, long source, long target, long byteSize);

  /** Has finished with {@code source} when it returns. Both leave the device current. */
  public abstract void upload(MemorySegment source, long target);

  public abstract void download(long source, MemorySegment target);

  /** Runs a user's native calls, which a capture must see too. */
  public abstract void runForeign(Runnable calls);

  public abstract Marker record();

  public abstract void waitFor(Marker marker);

  public abstract void beginCapture();

  public abstract Replay endCapture();

  /** Destroys the queue, which is idle. */
  public final void close() {
    extensions.close();
    destroy();
  }

  protected abstract void destroy();

  /** A timed point in a queue. Any thread may use it. */
  public interface Marker {
    boolean isDone();

    void await();

    /** Both must be done. */
    long nanosSince(Marker earlier);

    void destroy();
  }

  /** Captured work. */
  public interface Replay {
    void launch();

    void destroy();
  }
}
