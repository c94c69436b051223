package dev.culebra.internal.core;

import dev.culebra.MemoryUsage;
import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.internal.jvm.Log;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** An open device: its streams, its memory figures, and the order in which it all ends. */
public final class DeviceCore {
  /** Once a full device has had this much freed, the vendors' libraries get their share. */
  private static final long RELIEF_BYTES = 256L << 20;

  final DeviceBackend backend;
  final MemoryAccount account;
  final Captures captures;
  final LeakWatch leaks = new LeakWatch();
  final Collector collector;
  final Set<StreamCore> keepersOfSpares = ConcurrentHashMap.newKeySet();
  private final QueuePool queues = new QueuePool(this);

  /** Native objects and calls that need the back end, beside the memory in the account. */
  private final AtomicLong users = new AtomicLong();

  /** What all streams share, such as vendors' handles and loaded code. */
  final Owner contents;

  /** Allocates and frees for streams that cannot: those capturing, and those closed. */
  final StreamCore utility;

  final ErrorRecords errorRecords = new ErrorRecords(this);

  private final Set<StreamCore> streams = new HashSet<>();
  private final Queue<Runnable> lastCleanups = new ConcurrentLinkedQueue<>();
  private final ReentrantLock closing = new ReentrantLock();
  private boolean closed;
  private volatile boolean ended;

  /** The open {@link Loan}s. The monitor of {@link #streams} guards it. */
  private long loans;

  /** Whether it is closed but for its loans, the last of which ends it. */
  private volatile boolean awaitsLoans;

  /** After the device was full: the bytes in use below which the pool is trimmed. */
  private volatile long relievedBelow;

  public DeviceCore(DeviceBackend backend) {
    this.backend = backend;
    this.account = new MemoryAccount(backend.properties().memoryBytes());
    this.collector = new Collector(this, backend.properties().memoryBytes());
    this.captures = Captures.on(backend);
    this.contents = new Owner(this, "device " + this);
    try {
      this.utility = new StreamCore(this, queues.take(), false);
      backend.attach(this);
      // Its empty contents are never closed.
      release();
      ExitGuard.watch(this);
    } catch (RuntimeException | Error e) {
      outsideCaptures(this::destroy);
      throw e;
    }
  }

  public DeviceBackend backend() {
    return backend;
  }

  public LeakWatch leaks() {
    return leaks;
  }

  public QueuePool queues() {
    return queues;
  }

  public Owner contents() {
    return contents;
  }

  /** {@return the handle of a queue that is never captured, and lasts as long as the device} */
  public MemorySegment lastingQueue() {
    return utility.backend.handle();
  }

  public StreamCore newStream() {
    return whileOpen(() -> register(queues.take(), false));
  }

  public StreamCore wrapStream(MemorySegment handle) {
    return whileOpen(() -> register(backend.wrapStream(handle), true));
  }

  private StreamCore register(StreamBackend queue, boolean borrowed) {
    StreamCore stream = new StreamCore(this, queue, borrowed);
    try {
      synchronized (streams) {
        if (closed) {
          throw closedException();
        }
        streams.add(stream);
        return stream;
      }
    } catch (RuntimeException | Error e) {
      stream.close();
      throw e;
    }
  }

  void streamClosed(StreamCore stream, boolean borrowed) {
    synchronized (streams) {
      streams.remove(stream);
    }
    if (borrowed) {
      cleanUp(stream.backend::close);
    } else {
      queues.giveBack(stream.backend);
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

  void loanBegan() {
    synchronized (streams) {
      loans++;
    }
  }

  void loanEnded() {
    boolean last;
    synchronized (streams) {
      last = --loans == 0 && awaitsLoans;
    }
    if (last) {
      // This thread may be in the middle of a free, for which the end would wait.
      CompletableFuture<Void> _ = CompletableFuture.runAsync(this::close);
    }
  }

  private boolean leaveEndToLoans() {
    synchronized (streams) {
      awaitsLoans |= loans > 0;
      return loans > 0;
    }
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

  public OutOfDeviceMemoryException outOfMemory(long byteSize) {
    return new OutOfDeviceMemoryException(toString(), byteSize, measure());
  }

  public void setLimit(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a memory limit cannot be " + bytes + " bytes");
    }
    whileOpen(
        () -> {
          backend.keepAtMost(bytes);
          account.limit = bytes;
          keepSparesWithinLimit();
          return this;
        });
  }

  void keepSparesWithinLimit() {
    if (account.sparesPassLimit()) {
      keepersOfSpares.forEach(StreamCore::freeSpares);
    }
  }

  public void trim() {
    whileOpen(
        () -> {
          reclaim();
          return this;
        });
  }

  /** Gives unused memory back to the system. A free counts only once its stream has reached it. */
  private void reclaim() {
    keepersOfSpares.forEach(StreamCore::freeSpares);
    awaitAll();
    backend.trim();
  }

  /** The same, having first closed what the program can no longer reach. */
  public void collectAndReclaim() {
    collector.collect();
    reclaim();
  }

  void noteFull() {
    long used = account.used();
    relievedBelow = used - Math.min(RELIEF_BYTES, used / 2);
  }

  /**
   * A vendor's library takes memory for itself in the middle of a routine, which cannot be run
   * again. So a pool that has filled the device is trimmed as soon as that would help.
   */
  void relieveIfFreed() {
    long below = relievedBelow;
    if (below != 0 && account.used() <= below) {
      relievedBelow = 0;
      reclaim();
    }
  }

  void freeAfter(List<StreamCore> users, long address, long byteSize) {
    utility.waitFor(users);
    utility.tryFree(address, byteSize);
  }

  /** Blocks until all streams have done what they have queued so far. */
  public void awaitAll() {
    await(openStreams());
  }

  List<StreamCore> openStreams() {
    synchronized (streams) {
      return List.copyOf(streams);
    }
  }

  void await(List<StreamCore> streams) {
    ExitGuard.enter();
    try {
      utility.waitFor(streams);
      utility.backend.synchronize();
    } finally {
      ExitGuard.leave();
    }
  }

  /** Waits for a queue whose work others will take as done. It insists, and never throws. */
  public void drain(StreamBackend queue) {
    for (int attempt = 0; attempt < 3 && !backend.isFaulted(); attempt++) {
      try {
        queue.synchronize();
        return;
      } catch (Throwable e) {
        cleanupFailed(e);
      }
    }
  }

  /** Runs part of a close, which must go on whatever fails. */
  void cleanUp(Runnable action) {
    try {
      try {
        backend.activate();
      } finally {
        action.run();
      }
    } catch (Throwable e) {
      cleanupFailed(e);
    }
  }

  /** The same for a part that could ruin a capture, which runs when the GPU has none. */
  public void outsideCaptures(Runnable action) {
    captures.runOutside(() -> cleanUp(action));
  }

  /**
   * {@return a vendor's handle or plan, made when that cannot ruin a capture} The device must be
   * made current, both in {@code maker} and afterwards.
   */
  public <V> V makeOutsideCaptures(String name, Supplier<V> maker) {
    return captures.make(name, maker);
  }

  /** Runs a cleanup when all else of the device is gone, but for its queues. */
  public void atEnd(Runnable action) {
    lastCleanups.add(action);
  }

  void cleanupFailed(Throwable e) {
    try {
      // After a fault everything fails, and every other call already says why.
      if (!backend.isFaulted()) {
        Log.LOGGER.log(Level.WARNING, "Could not free something on " + this, e);
      }
    } catch (VirtualMachineError | LinkageError unloggable) {
      // With no heap left, the close still has to go on.
    }
  }

  boolean isInCall() {
    synchronized (streams) {
      return streams.stream().anyMatch(StreamCore::isInCall);
    }
  }

  /** If it fails half-way, as it may with no heap left, a second call does the rest. */
  public void close() {
    List<StreamCore> open;
    synchronized (streams) {
      open = List.copyOf(streams);
      open.forEach(StreamCore::refuseCloseFromInside);
      closed = true;
    }
    closing.lock();
    try {
      if (!ended) {
        RuntimeException unseen = null;
        for (StreamCore stream : open) {
          RuntimeException error = stream.retire();
          unseen = unseen != null ? unseen : error;
        }
        if (!leaveEndToLoans()) {
          ExitGuard.during(this::end);
        }
        if (unseen != null) {
          throw unseen;
        }
      }
    } finally {
      closing.unlock();
    }
  }

  /** {@return whether a close has done all that it can} */
  public boolean hasEnded() {
    return ended || awaitsLoans;
  }

  private DeviceCore end() {
    contents.close();
    // Everything is closed by now, but other threads may be in the middle of freeing.
    while (users.get() > 0 || account.used() > 0) {
      LockSupport.parkNanos(100_000);
    }
    drain(utility.backend);
    backend.stop();
    cleanUp(backend::trim);
    outsideCaptures(this::destroy);
    ended = true;
    ExitGuard.unwatch(this);
    return this;
  }

  private void destroy() {
    lastCleanups.forEach(this::cleanUp);
    queues.close();
    backend.close();
  }

  @Override
  public String toString() {
    return backend.properties().id();
  }
}
