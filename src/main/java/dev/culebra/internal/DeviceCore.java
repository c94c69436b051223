package dev.culebra.internal;

import dev.culebra.MemoryUsage;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** An open device: its streams, its memory figures, and the order in which it all ends. */
public final class DeviceCore {
  final DeviceBackend backend;
  final MemoryAccount account;
  final LeakWatch leaks = new LeakWatch();
  final QueuePool queues = new QueuePool(this);

  /** Native objects and calls that need the back end, beside the memory in the account. */
  private final AtomicLong users = new AtomicLong();

  /** Allocates and frees for streams that cannot: those capturing, and those closed. */
  final StreamCore utility;

  private final Set<StreamCore> streams = new HashSet<>();
  private boolean closed;

  public DeviceCore(DeviceBackend backend) {
    this.backend = backend;
    this.account = new MemoryAccount(backend.properties().memoryBytes());
    this.utility = new StreamCore(this, backend.newStream(), false);
    // Its empty contents are never closed.
    release();
  }

  public DeviceBackend backend() {
    return backend;
  }

  public LeakWatch leaks() {
    return leaks;
  }

  public StreamCore newStream() {
    return whileOpen(() -> register(new StreamCore(this, queues.take(), false)));
  }

  public StreamCore wrapStream(MemorySegment handle) {
    return whileOpen(() -> register(new StreamCore(this, backend.wrapStream(handle), true)));
  }

  private StreamCore register(StreamCore stream) {
    synchronized (streams) {
      if (!closed) {
        streams.add(stream);
        return stream;
      }
    }
    stream.close();
    throw closedException();
  }

  void streamClosed(StreamCore stream, boolean borrowed) {
    queues.giveBack(stream.backend, !borrowed);
    synchronized (streams) {
      streams.remove(stream);
    }
  }

  private <V> V whileOpen(Supplier<V> action) {
    synchronized (streams) {
      if (closed) {
        throw closedException();
      }
      retain();
    }
    try {
      return action.get();
    } finally {
      release();
    }
  }

  private IllegalStateException closedException() {
    return new IllegalStateException("device " + this + " is closed");
  }

  void retain() {
    users.incrementAndGet();
  }

  void release() {
    users.decrementAndGet();
  }

  public MemoryUsage usage() {
    return whileOpen(this::measure);
  }

  MemoryUsage measure() {
    long used = account.used();
    return new MemoryUsage(
        used,
        account.peak(),
        backend.reservedBytes(used),
        leaks.leakedBytes(),
        account.limit,
        backend.freeBytes());
  }

  public void setLimit(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a memory limit cannot be " + bytes + " bytes");
    }
    whileOpen(
        () -> {
          account.limit = bytes;
          backend.keepAtMost(bytes);
          return this;
        });
  }

  public void trim() {
    whileOpen(
        () -> {
          reclaim();
          return this;
        });
  }

  /** Gives unused memory back to the system. A free counts only once its stream has reached it. */
  void reclaim() {
    List<StreamCore> open = openStreams();
    open.forEach(StreamCore::freeSpares);
    await(open);
    queues.shrinkTo(0);
    backend.trim();
  }

  void freeAfter(List<StreamCore> users, long address, long byteSize) {
    utility.waitFor(users);
    utility.tryFree(address, byteSize);
  }

  /** Blocks until the streams have done what they have queued so far. */
  void await(List<StreamCore> streams) {
    utility.waitFor(streams);
    utility.backend.synchronize();
  }

  /** Runs part of a close, which must go on whatever fails. */
  void cleanUp(Runnable action) {
    try {
      try {
        backend.activate();
      } finally {
        action.run();
      }
    } catch (RuntimeException e) {
      cleanupFailed(e);
    }
  }

  void cleanupFailed(RuntimeException e) {
    // After a fault everything fails, and every other call already says why.
    if (!backend.isFaulted()) {
      Log.LOGGER.log(Level.WARNING, "Could not free something on " + this, e);
    }
  }

  private List<StreamCore> openStreams() {
    synchronized (streams) {
      return List.copyOf(streams);
    }
  }

  public void close() {
    openStreams().forEach(StreamCore::refuseCloseFromInside);
    synchronized (streams) {
      if (closed) {
        return;
      }
      closed = true;
    }
    openStreams().forEach(StreamCore::close);
    // Everything is closed by now, but other threads may be in the middle of freeing.
    while (users.get() > 0 || account.used() > 0) {
      LockSupport.parkNanos(100_000);
    }
    cleanUp(utility.backend::synchronize);
    queues.giveBack(utility.backend, false);
    queues.shrinkTo(0);
    cleanUp(backend::close);
  }

  @Override
  public String toString() {
    return backend.properties().id();
  }
}
