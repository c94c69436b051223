package dev.culebra.internal.core;

/**
 * The last few events that were recorded on a stream for others to wait for, and which of its calls
 * lie before each. The stream's fence lock guards it.
 */
final class Fences {
  private final StreamBackend queue;

  /** For each fence, how many calls had ended when it was set. */
  private final long[] passed = new long[StreamBackend.FENCES];

  private int newest;

  Fences(StreamBackend queue) {
    this.queue = queue;
  }

  /** Sets a fence at the end of the queue, behind so many whole calls. */
  void advance(long calls) {
    int fence = isBehind(calls) ? newest : (newest + 1) % passed.length;
    queue.setFence(fence);
    passed[fence] = calls;
    newest = fence;
  }

  boolean isBehind(long call) {
    return passed[newest] >= call;
  }

  /** {@return the oldest fence that is known to be behind a call, or else the newest} */
  int firstBehind(long call) {
    for (int step = 1; step < passed.length; step++) {
      int fence = (newest + step) % passed.length;
      if (passed[fence] >= call) {
        return fence;
      }
    }
    return newest;
  }
}
