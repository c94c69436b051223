package dev.culebra.internal.core;

import dev.culebra.OutOfDeviceMemoryException;
import dev.culebra.internal.jvm.Events;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stream's lock, scopes and capture.
 *
 * <p>Other streams must order themselves behind this one, and any thread must be able to free on
 * it, without waiting for a call to end. They take only the fence lock, which is never held while
 * another lock is taken.
 */
public final class StreamCore {
  /** Stands for all the work that a stream has queued so far, where a call's number is wanted. */
  static final long ALL_CALLS = Long.MAX_VALUE;

  final DeviceCore device;
  final StreamBackend backend;
  private final boolean borrowed;
  private final Call call;
  final Owner contents;
  final StreamErrors errors;
  private final SpareBlocks spares;
  private final Fences fences;

  /** The outermost calls that have queued all their work. Only the lock's holder writes it. */
  private final AtomicLong endedCalls = new AtomicLong();

  private final ReentrantLock lock = new ReentrantLock();
  private final Object fenceLock = new Object();

  private final List<OpenScope> scopes = new ArrayList<>();
  private boolean closed;

  /** Written under both locks. */
  @Nullable Capture capture;

  /** Closed and drained: nothing needs to wait for it, and its queue is another stream's now. */
  private volatile boolean retired;

  private record OpenScope(Owner owner, Thread thread) {}

  StreamCore(DeviceCore device, StreamBackend backend, boolean borrowed) {
    this.device = device;
    this.backend = backend;
    this.borrowed = borrowed;
    this.errors = new StreamErrors(device.errorRecords);
    this.spares = new SpareBlocks(this);
    this.fences = new Fences(backend);
    this.call = new Call(this, backend);
    this.contents = new Owner(device, "a stream on " + device);
  }

  public Call begin() {
    lock();
    try {
      if (closed) {
        throw new IllegalStateException(contents + " is closed");
      }
      ExitGuard.noteCall();
      device.relieveIfFreed();
      backend.activate();
      return call.enter();
    } catch (RuntimeException | Error e) {
      lock.unlock();
      throw e;
    }
  }

  public boolean isOn(DeviceCore other) {
    return device == other;
  }

  /** {@return whether its queue is another library's} */
  boolean isBorrowed() {
    return borrowed;
  }

  private void lock() {
    if (!lock.tryLock()) {
      Contention.lock(lock);
    }
  }

  boolean isInCall() {
    return lock.isLocked();
  }

  boolean isInCallOfThisThread() {
    return lock.isHeldByCurrentThread();
  }

  /** {@return the number, from 1, of the outermost call that is open} */
  long presentCall() {
    return endedCalls.getPlain() + 1;
  }

  void endCall() {
    endedCalls.setRelease(presentCall());
  }

  void unlock() {
    lock.unlock();
  }

  /** {@return the calling thread's innermost open scope, or else the stream itself} */
  Owner scope() {
    for (int i = scopes.size() - 1; i >= 0; i--) {
      OpenScope open = scopes.get(i);
      if (open.owner.isClosed()) {
        scopes.remove(i);
      } else if (open.thread == Thread.currentThread()) {
        return open.owner;
      }
    }
    return contents;
  }

  /** Opens a scope, and gives {@code facade} its owner and the one around it. */
  public <S> S openScope(String name, BiFunction<Owner, Owner, S> facade) {
    try (Call open = begin()) {
      Owner outer = scope();
      return open.buildContainer(
          name,
          inner -> {
            scopes.add(new OpenScope(inner, Thread.currentThread()));
            return facade.apply(inner, outer);
          });
    }
  }

  Allocation allocate(long byteSize) {
    // An allocation in a captured stream would belong to the graph, and could not outlive it.
    StreamCore on = capture == null ? this : device.utility;
    Allocation allocation = new Allocation.Pooled(on, byteSize, call.number);
    if (byteSize == 0) {
      return allocation;
    }
    Events.noteAllocation(device, byteSize);
    if (!device.account.tryCharge(byteSize)
        && !(byteSize <= device.account.limit
            && device.collector.collect()
            && device.account.tryCharge(byteSize))) {
      throw device.outOfMemory(byteSize);
    }
    try {
      allocation.address = takeBlock(on.backend, byteSize);
    } finally {
      if (allocation.address == 0) {
        device.account.refund(byteSize);
      }
    }
    if (allocation.address == 0) {
      device.noteFull();
      throw device.outOfMemory(byteSize);
    }
    device.account.notePeak();
    return allocation;
  }

  private long takeBlock(StreamBackend on, long byteSize) {
    long address = takeSpare(byteSize);
    if (address == 0) {
      device.keepSparesWithinLimit();
      backend.activate();
      address = on.allocate(byteSize, call.ownSlot());
    }
    if (address == 0) {
      device.collectAndReclaim();
      backend.activate();
      address = on.allocate(byteSize, call.ownSlot());
    }
    return address;
  }

  private long takeSpare(long byteSize) {
    synchronized (fenceLock) {
      return capture == null ? spares.take(byteSize) : 0;
    }
  }

  /** {@return what {@code facade} makes of new pinned memory} */
  public <P> P allocatePinned(long byteSize, Function<Allocation.Pinned, P> facade) {
    try (Call _ = begin()) {
      Allocation.Pinned pinned = new Allocation.Pinned(this, byteSize);
      try {
        pinned.address = device.backend.allocatePinned(Math.max(1, byteSize));
        if (pinned.address == 0) {
          throw new OutOfDeviceMemoryException(
              "the host, pinned for " + device, byteSize, device.measure());
        }
        P made = facade.apply(pinned);
        scope().add(pinned);
        return made;
      } catch (RuntimeException | Error e) {
        pinned.close();
        throw e;
      }
    }
  }

  public Backing borrow(MemorySegment segment, long byteSize) {
    try (Call _ = begin()) {
      if (byteSize > 0) {
        device.backend.checkForeignMemory(segment.address(), byteSize);
      }
      Allocation allocation = new Allocation.Borrowed(this, segment, byteSize);
      scope().add(allocation);
      return new Backing(allocation);
    }
  }

  /** Frees behind this stream's work, unless it can take no more. */
  boolean tryFree(long address, long byteSize) {
    synchronized (fenceLock) {
      if (retired || capture != null) {
        return false;
      }
      if (this == device.utility) {
        backend.freeAnothers(address);
      } else {
        spares.put(address, byteSize);
      }
      return true;
    }
  }

  void freeSpares() {
    synchronized (fenceLock) {
      if (capture == null && !retired) {
        spares.freeAll();
      }
    }
  }

  /** Queues this stream behind what the others have queued so far. */
  void waitFor(List<StreamCore> others) {
    for (StreamCore other : others) {
      waitFor(other, ALL_CALLS);
    }
  }

  /** Queues this stream behind a call of another, and behind as little after it as may be. */
  void waitFor(StreamCore other, long call) {
    if (other != this) {
      other.precede(backend, call);
    }
  }

  private void precede(StreamBackend follower, long call) {
    synchronized (fenceLock) {
      if (!retired) {
        // An event recorded now would be captured; a fence was set as the capture began.
        if (capture == null) {
          // Even if an older one will do: in a pipeline, the next wait needs this one.
          fences.advance(endedCalls.getAcquire());
        }
        follower.waitForFence(backend, fences.firstBehind(call));
      }
    }
  }

  /** Lets others wait for the earlier calls without the open one, which shares memory with them. */
  void fenceEarlierCalls() {
    synchronized (fenceLock) {
      if (!fences.isBehind(endedCalls.getPlain())) {
        fences.advance(endedCalls.getPlain());
      }
    }
  }

  boolean isRetired() {
    return retired;
  }

  /**
   * Captures the calls of {@code work} for {@code owner}, and tells {@code facade} how to replay.
   */
  public <G> G capture(
      Runnable work, Owner owner, BiFunction<StreamBackend.Replay, Capture, G> facade) {
    try (Call open = begin()) {
      open.refuseCapture("capture");
      open.hold(owner);
      Capture used = new Capture(owner);
      StreamBackend.Replay replay = record(work, used);
      owner.onClose(replay::destroy);
      replay.prepare();
      used.finish();
      return facade.apply(replay, used);
    }
  }

  private StreamBackend.Replay record(Runnable work, Capture used) {
    boolean fragile = device.backend.hasFragileCaptures();
    if (fragile) {
      backend.synchronize();
    }
    device.captures.begin(this);
    try {
      synchronized (fenceLock) {
        fences.advance(endedCalls.getPlain());
        if (fragile) {
          backend.settle();
        }
        backend.beginCapture();
        capture = used;
      }
      try {
        call.enclose(work);
      } catch (RuntimeException | Error e) {
        try {
          endCapture().destroy();
        } catch (RuntimeException | Error alsoFailed) {
          // With no heap left, the JVM throws one error object again and again.
          if (alsoFailed != e) {
            e.addSuppressed(alsoFailed);
          }
        }
        throw e;
      }
      return endCapture();
    } finally {
      device.captures.end(this);
    }
  }

  /** Runs an action while the vendor sees no capture on this stream, which this thread captures. */
  <V> V whilePaused(Supplier<V> action) {
    synchronized (fenceLock) {
      backend.pauseCapture();
    }
    try {
      device.captures.end(this);
      return action.get();
    } finally {
      device.captures.begin(this);
      backend.activate();
      backend.beginCapture();
    }
  }

  private StreamBackend.Replay endCapture() {
    synchronized (fenceLock) {
      capture = null;
      return backend.endCapture();
    }
  }

  void refuseCloseFromInside() {
    if (lock.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          contents + " cannot be closed from inside one of its own calls");
    }
  }

  /** Closes, and then throws an error of its work that no wait has thrown. */
  public void close() {
    RuntimeException unseen = retire();
    if (unseen != null) {
      throw unseen;
    }
  }

  /**
   * {@return what {@link #close} throws} Once it has begun nothing stops it, so that the device can
   * always close.
   */
  @Nullable RuntimeException retire() {
    refuseCloseFromInside();
    lock();
    try {
      if (closed) {
        return null;
      }
      closed = true;
      ExitGuard.noteCall();
      // The device must stay open until the queue is handed back.
      device.retain();
      try {
        contents.close();
        freeSpares();
        device.drain(backend);
        synchronized (fenceLock) {
          // Another thread may have freed here meanwhile.
          spares.freeAll();
          backend.settle();
          retired = true;
        }
        device.streamClosed(this, borrowed);
        return errors.close();
      } finally {
        device.release();
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public String toString() {
    return contents.toString();
  }
}
