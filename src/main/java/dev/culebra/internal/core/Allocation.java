package dev.culebra.internal.core;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A block of memory, the calls that have claimed it, and the streams that may be working on it. */
public abstract sealed class Allocation extends Resource {
  private static final AtomicLong RANKS = new AtomicLong();

  final long byteSize;
  final History history;

  /** Set after this is made, so that a full heap cannot lose a block. */
  long address;

  /** Where the last call to claim this noted it. It is only a hint: readers race to set it. */
  int place;

  /** The number of the call that made this, which no other can be using yet. */
  final long birth;

  /** Held here, since a reference that is itself unreachable is never queued. */
  LeakWatch.@Nullable Watch watch;

  /** Whether the user has its address, and so may use it with no view. */
  private volatile boolean exposed;

  private volatile @Nullable WaitQueue waitQueue;
  private long rank;

  private Allocation(StreamCore stream, long byteSize, long birth) {
    super(stream.device);
    this.history = new History(stream);
    this.byteSize = byteSize;
    this.birth = birth;
  }

  public long address() {
    return address;
  }

  public DeviceCore device() {
    return device;
  }

  /** Notes that the user has taken the address, and may queue work on it that no call sees. */
  public final void expose() {
    lend();
    history.distrustCalls();
  }

  /** Notes that a user's code gets the address within a call, and may keep it. */
  final void lend() {
    if (!exposed) {
      exposed = true;
    }
  }

  /** {@return whether the last garbage collection showed that nothing can use this again} */
  final boolean isUnreachable() {
    LeakWatch.Watch views = watch;
    return views != null && views.refersTo(null) && !exposed;
  }

  /** {@return whether another allocation may cover the same bytes} */
  public boolean mayAlias() {
    return false;
  }

  boolean isReadOnly() {
    return false;
  }

  /** Refuses a use that is known to be unsafe. */
  void check(boolean write) {}

  /** {@return whether a call takes this after all its operands, and may then wait for it} */
  boolean isTakenLast() {
    return false;
  }

  /** {@return the order in which a call that waits takes its claims} */
  final synchronized long rank() {
    if (rank == 0) {
      rank = RANKS.incrementAndGet() + (isTakenLast() ? 1L << 62 : 0);
    }
    return rank;
  }

  final boolean isAwaited() {
    WaitQueue waiting = waitQueue;
    return waiting != null && waiting.hasQueuedThreads();
  }

  final synchronized WaitQueue waitQueue() {
    WaitQueue waiting = waitQueue;
    if (waiting == null) {
      waiting = new WaitQueue(this);
      waitQueue = waiting;
    }
    return waiting;
  }

  @Override
  final void claimEnded() {
    WaitQueue waiting = waitQueue;
    if (waiting != null) {
      waiting.wake();
    }
  }

  @Override
  public String toString() {
    return "a buffer of " + byteSize + " bytes on " + device;
  }

  /** Memory from the device's pool, whose bytes are in the account while it has an address. */
  static final class Pooled extends Allocation {
    private final StreamBackend origin;

    Pooled(StreamCore stream, long byteSize, long birth) {
      super(stream, byteSize, birth);
      origin = stream.backend;
    }

    @Override
    void destroy() {
      if (address == 0) {
        return;
      }
      try {
        device.leaks.forget(this);
        StreamCore stream = history.sole();
        if (stream == null || !mayFreeOn(stream) || !stream.tryFree(address, byteSize)) {
          device.freeAfter(history.users(), address, byteSize);
        }
      } finally {
        device.account.refund(byteSize);
      }
    }

    private boolean mayFreeOn(StreamCore stream) {
      return stream.backend == origin || device.backend.ordersFreesAcrossQueues();
    }
  }

  /** Device memory that another library owns. */
  static final class Borrowed extends Allocation {
    /** Also keeps an automatic arena from being collected. */
    private final MemorySegment segment;

    /** Tells the owner that we have finished with it. */
    volatile @Nullable Runnable giveBack;

    Borrowed(StreamCore stream, MemorySegment segment, long byteSize) {
      super(stream, byteSize, -1);
      this.segment = segment;
      address = segment.address();
      history.distrustCalls();
      check(false);
      device.retain();
    }

    @Override
    public boolean mayAlias() {
      return true;
    }

    @Override
    boolean isReadOnly() {
      return segment.isReadOnly();
    }

    @Override
    void check(boolean write) {
      if (!segment.scope().isAlive()) {
        throw new IllegalStateException(this + " wraps a segment whose arena is closed");
      }
      if (write && isReadOnly()) {
        throw new IllegalArgumentException(this + " wraps a read-only segment, and is an output");
      }
    }

    @Override
    void destroy() {
      try {
        // Its owner may free it as soon as we are closed.
        device.await(history.users());
      } finally {
        Runnable last = giveBack;
        if (last != null) {
          device.cleanUp(last);
        }
        device.release();
      }
    }
  }

  /** Host memory that a device can reach without staging. */
  public static final class Pinned extends Allocation {
    private final Arena arena = Arena.ofShared();

    Pinned(StreamCore stream, long byteSize) {
      super(stream, byteSize, -1);
      device.retain();
    }

    @SuppressWarnings("restricted")
    public MemorySegment newSegment() {
      return MemorySegment.ofAddress(address).reinterpret(byteSize, arena, null);
    }

    @Override
    void destroy() {
      try {
        // Throws while an I/O call has the segment; the memory then stays, which is safe.
        arena.close();
        if (address != 0) {
          device.await(history.users());
          device.outsideCaptures(() -> device.backend.freePinned(address));
        }
      } finally {
        device.release();
      }
    }

    @Override
    public String toString() {
      return "a pinned buffer of " + byteSize + " bytes";
    }
  }

  /** Stands at the gate for an object that calls take turns with. It has no memory of its own. */
  static final class Guard extends Allocation {
    private final Owner parts;
    private final boolean takenLast;

    Guard(StreamCore stream, Owner parts, boolean takenLast, long birth) {
      super(stream, 0, birth);
      this.parts = parts;
      this.takenLast = takenLast;
    }

    @Override
    boolean isTakenLast() {
      return takenLast;
    }

    @Override
    void destroy() {
      parts.close();
    }

    @Override
    public String toString() {
      return parts.toString();
    }
  }
}
