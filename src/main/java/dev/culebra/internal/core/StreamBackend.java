package dev.culebra.internal.core;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A device's queue, and what routines keep beside it. It outlives a user's stream: a closed one is
 * handed to the next.
 *
 * <p>Unless a method says otherwise, the caller holds the stream's lock and has activated it.
 */
public abstract class StreamBackend {
  /** How many fences a queue has, and so how far one stream can run ahead of another. */
  public static final int FENCES = 8;

  private @Nullable Object[] extensions = new Object[0];

  /** Whether the outermost call has queued anything. Only the tests keep it. */
  boolean hasWorked;

  public final void noteWork() {
    if (Call.STRICT) {
      hasWorked = true;
    }
  }

  /** {@return what this queue keeps under {@code key}, made on first use} */
  @SuppressWarnings("unchecked") // only make() stores, under the same key
  public final <V> V extension(Extension<V> key) {
    V value = key.index < extensions.length ? (V) extensions[key.index] : null;
    return value != null ? value : make(key);
  }

  private <V> V make(Extension<V> key) {
    V value = key.maker.apply(this);
    extensions = Arrays.copyOf(extensions, Math.max(extensions.length, key.index + 1));
    extensions[key.index] = value;
    activate();
    return value;
  }

  /** Makes the device current on this thread, and throws if it has faulted. */
  public abstract void activate();

  public abstract MemorySegment handle();

  /** {@return the address, or 0 if there is no room} With its own slot, a caller needs no lock. */
  public abstract long allocate(long byteSize, MemorySegment slot);

  /** Frees behind the queued work. The caller holds the fence lock instead. */
  public abstract void free(long address);

  /** The same, on the device's lasting queue, for a block that any queue may have allocated. */
  public void freeAnothers(long address) {
    free(address);
  }

  /** Moves one of this queue's fences to its end. The caller holds the fence lock instead. */
  public abstract void setFence(int fence);

  /** Waits on the device for a fence of {@code other}. The caller holds its fence lock instead. */
  public abstract void waitForFence(StreamBackend other, int fence);

  /** Waits for the queued work. It needs no lock, and the device must be made current after it. */
  public abstract void synchronize();

  public abstract CompletableFuture<Void> whenDone();

  public abstract void fillBytes(long target, byte value, long byteSize);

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

  /**
   * Notes that the queued work is done, so that the vendor is never again asked about the events
   * recorded so far. The caller holds the fence lock too.
   */
  public void settle() {}

  /** Keeps what has been captured, which {@link #beginCapture} then continues. */
  public void pauseCapture() {
    throw new AssertionError("only a fragile capture is paused");
  }

  /** Destroys the queue, which is idle. */
  public abstract void close();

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
    /** Called once before any launch, with no fence lock held. */
    void prepare();

    void launch();

    void destroy();
  }
}
