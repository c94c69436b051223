package dev.culebra.internal;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a device's buffers hold, against its limit. */
final class MemoryAccount {
  private final AtomicLong used = new AtomicLong();
  private final AtomicLong peak = new AtomicLong();
  volatile long limit;

  MemoryAccount(long limit) {
    this.limit = limit;
  }

  boolean tryCharge(long bytes) {
    long seen;
    do {
      seen = used.get();
      if (bytes > limit - seen) {
        return false;
      }
    } while (!used.compareAndSet(seen, seen + bytes));
    return true;
  }

  void notePeak() {
    long now = used.get();
    if (now > peak.get()) {
      peak.accumulateAndGet(now, Math::max);
    }
  }

  void refund(long bytes) {
    used.addAndGet(-bytes);
  }

  long used() {
    return used.get();
  }

  long peak() {
    return peak.get();
  }
}
