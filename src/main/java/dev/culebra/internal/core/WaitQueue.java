package dev.culebra.internal.core;

import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;

/** The calls that wait to claim one allocation, first come first served. */
final class WaitQueue extends AbstractQueuedLongSynchronizer {
  private final transient Resource resource;

  WaitQueue(Resource resource) {
    this.resource = resource;
  }

  void claim(long claim) {
    acquireShared(claim);
  }

  void wake() {
    releaseShared(0);
  }

  @Override
  protected long tryAcquireShared(long claim) {
    return !hasQueuedPredecessors() && resource.tryClaim(claim, 0) ? 1 : -1;
  }

  @Override
  protected boolean tryReleaseShared(long unused) {
    return true;
  }
}
