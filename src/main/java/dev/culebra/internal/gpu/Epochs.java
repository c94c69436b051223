package dev.culebra.internal.gpu;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Says which of a queue's events the vendor may still be asked about. ROCm looks at an event's
 * stream each time: it fails if that is capturing, and reads freed memory if it is gone. So before
 * either, the queue is drained and its epoch ends, and its events count as done.
 */
final class Epochs {
  private final AtomicLong current = new AtomicLong();
  private final AtomicInteger askers = new AtomicInteger();

  long current() {
    return current.get();
  }

  /** {@return whether the epoch still lasts} If so, it does until {@link #leave()}. */
  boolean tryEnter(long epoch) {
    if (epoch != current.get()) {
      return false;
    }
    askers.incrementAndGet();
    if (epoch != current.get()) {
      leave();
      return false;
    }
    return true;
  }

  void leave() {
    askers.decrementAndGet();
  }

  /** The queue is drained, so nobody asks for long. It never parks, and nor does an asker. */
  void end() {
    current.incrementAndGet();
    while (askers.get() > 0) {
      Thread.onSpinWait();
    }
  }
}
