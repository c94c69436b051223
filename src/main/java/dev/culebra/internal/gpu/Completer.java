package dev.culebra.internal.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that completes a device's futures. A vendor's host callback may not call the runtime,
 * and never runs after a fault. It polls, since blocking on one stream's event would hold up all
 * the others.
 */
final class Completer {
  private static final long SHORTEST_PAUSE_NANOS = 10_000;
  private static final long LONGEST_PAUSE_NANOS = 500_000;

  private final GpuDevice device;
  private final Queue<Wait> arrivals = new ConcurrentLinkedQueue<>();
  private @Nullable Thread thread;
  private volatile boolean closing;

  private record Wait(GpuEvent event, boolean destroy, CompletableFuture<Void> future) {}

  Completer(GpuDevice device) {
    this.device = device;
  }

  /**
   * {@return a future for an event that this then destroys} Dependent code never runs on our
   * thread.
   */
  CompletableFuture<Void> adopt(GpuEvent event) {
    return submit(event, true).whenCompleteAsync((_, _) -> {});
  }

  /** Parks until the event is done. */
  void await(GpuEvent event) {
    try {
      submit(event, false).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private CompletableFuture<Void> submit(GpuEvent event, boolean destroy) {
    Wait wait = new Wait(event, destroy, new CompletableFuture<>());
    Thread running = thread();
    arrivals.add(wait);
    LockSupport.unpark(running);
    return wait.future;
  }

  private synchronized Thread thread() {
    if (thread == null) {
      thread =
          Thread.ofPlatform()
              .daemon()
              .name("culebra-completer-" + device.properties().id())
              .start(this::run);
    }
    return thread;
  }

  private void run() {
    List<Wait> waiting = new ArrayList<>();
    long pause = SHORTEST_PAUSE_NANOS;
    while (!closing || !waiting.isEmpty() || !arrivals.isEmpty()) {
      try {
        for (Wait wait = arrivals.peek(); wait != null; wait = arrivals.peek()) {
          waiting.add(wait);
          arrivals.remove();
          pause = SHORTEST_PAUSE_NANOS;
        }
        for (int i = waiting.size() - 1; i >= 0; i--) {
          if (tryComplete(waiting.get(i))) {
            waiting.set(i, waiting.getLast());
            waiting.removeLast();
          }
        }
      } catch (OutOfMemoryError e) {
        // Those who wait would do so for ever if this thread ended.
        LockSupport.parkNanos(LONGEST_PAUSE_NANOS);
      }
      // An interrupt from outside would turn every pause into none.
      Thread.interrupted();
      if (!waiting.isEmpty()) {
        LockSupport.parkNanos(pause);
        pause = Math.min(LONGEST_PAUSE_NANOS, pause + pause / 8);
      } else if (!closing && arrivals.isEmpty()) {
        LockSupport.park();
      }
    }
  }

  private static boolean tryComplete(Wait wait) {
    RuntimeException failure = null;
    try {
      // Once it is complete, its event may be gone.
      if (!wait.future.isDone() && !wait.event.isDone()) {
        return false;
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    if (failure == null) {
      wait.future.complete(null);
    } else {
      wait.future.completeExceptionally(failure);
    }
    if (wait.destroy) {
      wait.event.destroy();
    }
    return true;
  }

  /** Completes what is left, and ends the thread. */
  void close() {
    closing = true;
    Thread running;
    synchronized (this) {
      running = thread;
    }
    if (running != null) {
      LockSupport.unpark(running);
      Uninterruptibly.run(running::join);
    }
  }
}
