package dev.culebra.internal;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one stream at a time pass the gate and queue its work, for an object whose state on the
 * device that work changes. The gate alone orders a call only behind work that is already queued. A
 * graph that captured such work takes the turnstile at each launch.
 */
public final class Turnstile {
  private static final AtomicLong COUNT = new AtomicLong();

  /** A graph takes several in this order, so that two cannot wait for each other. */
  final long rank = COUNT.getAndIncrement();

  private final ReentrantLock lock = new ReentrantLock();

  /** Waits for the caller's turn. The device must be made current after it. */
  public void enter(Call call) {
    call.noteInCapture(this);
    lock.lock();
  }

  public void leave() {
    lock.unlock();
  }
}
