package dev.culebra.internal.core;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that a device's buffers hold, against its limit. */
final class MemoryAccount {
  /** What all streams together may keep as spare blocks, whatever the limit. */
  private static final long MOST_SPARE_BYTES = 512L << 20;

  private final AtomicLong used = new AtomicLong();
  private final AtomicLong spare = new AtomicLong();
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

  /** {@return whether a stream may keep that much more of what it frees} */
  boolean tryAllowSpare(long bytes) {
    long allowed = spare.addAndGet(bytes);
    if (allowed > MOST_SPARE_BYTES || allowed > limit - used.get()) {
      returnSpare(bytes);
      return false;
    }
    return true;
  }

  void returnSpare(long bytes) {
    spare.addAndGet(-bytes);
  }

  boolean sparesPassLimit() {
    return spare.get() > Math.max(0, limit - used.get());
  }
}
