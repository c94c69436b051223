package dev.culebra.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A block of memory, and the streams that may still be working on it. */
public abstract sealed class Allocation extends Resource {
  final long address;
  final long byteSize;

  /** The one stream behind whose queue all work on this block lies, if there is one. */
  private volatile @Nullable StreamCore sole;

  /** Otherwise, who is involved. Guarded by this monitor. */
  private @Nullable Sharing sharing;

  /** Held here, since a reference that is itself unreachable is never queued. */
  LeakWatch.@Nullable Watch watch;

  private static final class Sharing {
    final List<StreamCore> users = new ArrayList<>();
    final List<StreamCore> writers = new ArrayList<>();
    final List<StreamCore> sawWriters = new ArrayList<>();
  }

  private Allocation(StreamCore stream, long address, long byteSize) {
    super(stream.device);
    this.sole = stream;
    this.address = address;
    this.byteSize = byteSize;
  }

  public long address() {
    return address;
  }

  public DeviceCore device() {
    return device;
  }

  final boolean isOrderedOn(StreamCore stream) {
    return sole == stream;
  }

  /**
   * Makes {@code stream} wait for conflicting work of other streams. Readers do not wait for each
   * other. {@code ownUses} is how many of the present uses are the caller's.
   */
  final synchronized void orderOn(StreamCore stream, boolean write, int ownUses) {
    Sharing shared = share();
    // Read after sole was cleared: a racing call either is counted here, or comes here itself.
    boolean alone = uses() == ownUses;
    if (write) {
      stream.waitFor(shared.users);
    } else if (!shared.sawWriters.contains(stream)) {
      stream.waitFor(shared.writers);
    }
    shared.users.removeIf(StreamCore::isRetired);
    addOnce(shared.users, stream);
    if (alone && (write || shared.users.size() == 1)) {
      sharing = null;
      sole = stream;
      return;
    }
    if (write) {
      shared.writers.clear();
      shared.writers.addAll(shared.users);
      shared.sawWriters.clear();
    }
    shared.sawWriters.retainAll(shared.users);
    addOnce(shared.sawWriters, stream);
  }

  private Sharing share() {
    Sharing shared = sharing == null ? new Sharing() : sharing;
    StreamCore previous = sole;
    if (previous != null) {
      sole = null;
      shared.users.add(previous);
      shared.writers.add(previous);
    }
    sharing = shared;
    return shared;
  }

  private static void addOnce(List<StreamCore> streams, StreamCore stream) {
    if (!streams.contains(stream)) {
      streams.add(stream);
    }
  }

  final @Nullable StreamCore sole() {
    return sole;
  }

  final synchronized List<StreamCore> users() {
    return List.copyOf(share().users);
  }

  @Override
  public String toString() {
    return "a buffer of " + byteSize + " bytes on " + device;
  }

  /** Memory from the device's pool. */
  static final class Pooled extends Allocation {
    Pooled(StreamCore stream, long address, long byteSize) {
      super(stream, address, byteSize);
    }

    @Override
    void destroy() {
      if (byteSize == 0) {
        return;
      }
      device.leaks.forget(this);
      try {
        StreamCore stream = sole();
        if (stream == null || !stream.tryFree(address, byteSize)) {
          device.freeAfter(users(), address, byteSize);
        }
      } catch (RuntimeException e) {
        device.cleanupFailed(e);
      } finally {
        device.account.refund(byteSize);
      }
    }
  }

  /** Device memory that another library owns. */
  static final class Borrowed extends Allocation {
    Borrowed(StreamCore stream, long address, long byteSize) {
      super(stream, address, byteSize);
      device.retain();
    }

    @Override
    void destroy() {
      // Its owner may free it as soon as we are closed.
      device.cleanUp(() -> device.await(users()));
      device.release();
    }
  }

  /** Host memory that a device can reach without staging. */
  public static final class Pinned extends Allocation {
    private final Arena arena = Arena.ofShared();
    private final MemorySegment segment;

    @SuppressWarnings("restricted")
    Pinned(StreamCore stream, long address, long byteSize) {
      super(stream, address, byteSize);
      segment = MemorySegment.ofAddress(address).reinterpret(byteSize, arena, null);
      device.retain();
    }

    public MemorySegment segment() {
      return segment;
    }

    @Override
    void destroy() {
      device.cleanUp(
          () -> {
            // Throws while an I/O call has the segment; the memory then stays, which is safe.
            arena.close();
            device.await(users());
            device.backend.freePinned(address);
          });
      device.release();
    }

    @Override
    public String toString() {
      return "a pinned buffer of " + byteSize + " bytes";
    }
  }
}
