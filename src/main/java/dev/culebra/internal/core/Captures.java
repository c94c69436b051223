package dev.culebra.internal.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The captures under way, through any {@code Device}, and the vendors' calls that would ruin them
 * by synchronising the GPU. CUDA's reach the captures of one GPU, and are all destructors. ROCm's
 * reach those of the whole process, and making a handle or a plan is among them.
 */
final class Captures {
  private static final Map<String, Captures> BY_DEVICE = new ConcurrentHashMap<>();
  private static final Captures FRAGILE = new Captures(true);

  /** A capture may be waiting for the very thread that waits for it. */
  private static final long PATIENCE_SECONDS = 30;

  private final boolean fragile;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<Runnable> postponed = new ArrayDeque<>();
  private final List<StreamCore> underWay = new ArrayList<>();

  /** The actions that are running, and for which a new capture must wait. */
  private int excluding;

  private Captures(boolean fragile) {
    this.fragile = fragile;
  }

  static Captures on(DeviceBackend device) {
    return device.hasFragileCaptures()
        ? FRAGILE
        : BY_DEVICE.computeIfAbsent(device.properties().id(), _ -> new Captures(false));
  }

  /**
   * Waits for another thread's call, with this thread's fragile captures paused: that call may be
   * waiting for them to end.
   */
  static void awaitAnother(Runnable wait) {
    FRAGILE.withOwnPaused(
        () -> {
          wait.run();
          return wait;
        });
  }

  void begin(StreamCore stream) {
    lock.lock();
    try {
      while (excluding > 0) {
        changed.awaitUninterruptibly();
      }
      underWay.add(stream);
    } finally {
      lock.unlock();
    }
  }

  void end(StreamCore stream) {
    lock.lock();
    try {
      underWay.remove(stream);
      changed.signalAll();
      catchUp();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Runs a destructor that does not throw, after those given earlier. It is put off until there is
   * no capture, since waiting could deadlock.
   */
  void runOutside(Runnable action) {
    lock.lock();
    try {
      postponed.add(action);
      catchUp();
    } finally {
      lock.unlock();
    }
  }

  private void catchUp() {
    while (underWay.isEmpty() && !postponed.isEmpty()) {
      postponed.remove().run();
    }
  }

  /** {@return what {@code maker} gives, or null at once if it would ruin a capture} */
  <V> @Nullable V tryMake(Supplier<V> maker) {
    if (!fragile) {
      return maker.get();
    }
    return exclude(0) ? whileExcluding(maker) : null;
  }

  /**
   * {@return what {@code maker} gives, at a moment with no capture} It pauses this thread's
   * captures, and waits for those of others.
   */
  <V> V make(String name, Supplier<V> maker) {
    if (!fragile) {
      return maker.get();
    }
    return withOwnPaused(() -> afterOthers(name, maker));
  }

  private <V> V withOwnPaused(Supplier<V> action) {
    StreamCore own = anyOfThisThread();
    return own == null ? action.get() : own.whilePaused(() -> withOwnPaused(action));
  }

  private <V> V afterOthers(String name, Supplier<V> maker) {
    if (!exclude(TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS))) {
      throw new IllegalStateException(
          "ROCm cannot make "
              + name
              + " while a stream captures, and another thread's capture has not ended in "
              + PATIENCE_SECONDS
              + " seconds; make this call once before that capture");
    }
    return whileExcluding(maker);
  }

  private @Nullable StreamCore anyOfThisThread() {
    lock.lock();
    try {
      return underWay.stream().filter(StreamCore::isInCallOfThisThread).findAny().orElse(null);
    } finally {
      lock.unlock();
    }
  }

  /** {@return whether the captures ended in time} If so, no other can begin. */
  private boolean exclude(long nanos) {
    long deadline = System.nanoTime() + nanos;
    boolean interrupted = false;
    lock.lock();
    try {
      while (!underWay.isEmpty() && deadline - System.nanoTime() > 0) {
        try {
          changed.awaitNanos(deadline - System.nanoTime());
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      if (!underWay.isEmpty()) {
        return false;
      }
      excluding++;
      return true;
    } finally {
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private <V> V whileExcluding(Supplier<V> maker) {
    try {
      return maker.get();
    } finally {
      lock.lock();
      try {
        excluding--;
        changed.signalAll();
      } finally {
        lock.unlock();
      }
    }
  }
}
