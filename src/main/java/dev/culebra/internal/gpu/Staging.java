package dev.culebra.internal.gpu;

import dev.culebra.CulebraException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A device's pinned slots and copying threads, through which users' memory travels. */
final class Staging {
  static final long SLOT_BYTES = 4L << 20;

  /** One core copies at about a tenth of the bus's rate. */
  static final int THREADS = Math.clamp(Runtime.getRuntime().availableProcessors() * 3L / 4, 1, 12);

  private static final int SLOTS = 24;

  private final GpuDevice device;
  private final Semaphore available = new Semaphore(SLOTS);
  private final Deque<Slot> idle = new ArrayDeque<>(2 * SLOTS);
  private final ThreadPoolExecutor helpers;
  private int made;

  /** Pinned memory, and the event behind the last copy that used it. */
  record Slot(MemorySegment memory, GpuEvent lastUse) {}

  Staging(GpuDevice device) {
    this.device = device;
    helpers =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("culebra-staging-", 0).factory());
    helpers.allowCoreThreadTimeOut(true);
  }

  void help(Runnable work) {
    helpers.execute(work);
  }

  boolean isCrowded() {
    return available.availablePermits() < SLOTS / 2;
  }

  /** {@return a slot that no copy is using} It leaves the device current. */
  Slot take() {
    available.acquireUninterruptibly();
    return takePermitted();
  }

  /**
   * As {@link #take()}, for a thread that holds a slot already and so must not wait for another.
   */
  @Nullable Slot tryTake() {
    return available.tryAcquire() ? takePermitted() : null;
  }

  private Slot takePermitted() {
    Slot slot = null;
    try {
      // The runtime is asked outside the monitor, which all the copying threads pass through.
      slot = oldest();
      if (slot == null || !slot.lastUse.isDone()) {
        slot = insteadOf(slot);
        slot.lastUse.await();
      }
      return slot;
    } catch (RuntimeException | Error e) {
      if (slot == null) {
        available.release();
      } else {
        giveBack(slot);
      }
      throw e;
    }
  }

  private synchronized @Nullable Slot oldest() {
    return idle.poll();
  }

  /** {@return a slot that is free now, or a new one, or else {@code busy} itself} */
  private synchronized Slot insteadOf(@Nullable Slot busy) {
    device.activate();
    Slot other = removeOneThatIsFree();
    if (other == null) {
      if (busy != null && made >= SLOTS) {
        return busy;
      }
      other = make();
    }

    if (busy != null) {
      idle.addFirst(busy);
    }
    return other;
  }

  /** A record's {@code equals} is linked at its first use, which a full heap breaks for good. */
  private @Nullable Slot removeOneThatIsFree() {
    for (Iterator<Slot> slots = idle.iterator(); slots.hasNext(); ) {
      Slot slot = slots.next();
      if (slot.lastUse.query()) {
        slots.remove();
        return slot;
      }
    }
    return null;
  }

  @SuppressWarnings("restricted")
  private Slot make() {
    long address = device.allocatePinned(SLOT_BYTES);
    if (address == 0) {
      throw new CulebraException("cannot pin " + SLOT_BYTES + " bytes of host memory for a copy");
    }
    try {
      Slot slot =
          new Slot(
              MemorySegment.ofAddress(address).reinterpret(SLOT_BYTES),
              new GpuEvent(device, false));
      if (made++ == 0) {
        slot.lastUse.rehearse();
      }

      return slot;
    } catch (RuntimeException | Error e) {
      device.freePinned(address);
      throw e;
    }
  }

  void giveBack(Slot slot) {
    synchronized (this) {
      idle.add(slot);
    }
    available.release();
  }

  void stopThreads() {
    helpers.shutdown();
    Uninterruptibly.run(() -> helpers.awaitTermination(1, TimeUnit.DAYS));
  }

  synchronized void free() {
    for (Slot slot : idle) {
      slot.lastUse.destroy();
      device.freePinned(slot.memory.address());
    }
    idle.clear();
  }
}
