package dev.culebra.internal;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The captures under way on one GPU, through any {@code Device}. Destroying a vendor's handle or
 * descriptor may synchronise the GPU, or queue work on a stream that it remembers, and either would
 * ruin a capture. So that is put off until there is none: waiting could deadlock with the capture.
 */
final class Captures {
  private static final Map<String, Captures> BY_DEVICE = new ConcurrentHashMap<>();

  private final ReentrantLock lock = new ReentrantLock();
  private final Queue<Runnable> postponed = new ArrayDeque<>();
  private int underWay;

  private Captures() {}

  static Captures on(String deviceId) {
    return BY_DEVICE.computeIfAbsent(deviceId, _ -> new Captures());
  }

  void begin() {
    lock.lock();
    try {
      underWay++;
    } finally {
      lock.unlock();
    }
  }

  void end() {
    lock.lock();
    try {
      underWay--;
      catchUp();
    } finally {
      lock.unlock();
    }
  }

  /** Runs an action that does not throw, after those given earlier. */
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
    while (underWay == 0 && !postponed.isEmpty()) {
      postponed.remove().run();
    }
  }
}
