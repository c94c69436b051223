package dev.culebra.internal.blas.host;

import dev.culebra.internal.host.Chunks;

/** Shares a loop among the processors, where it is long enough to pay for that. */
final class Parallel {
  private static final long WORK_PER_TASK = 1 << 16;
  private static final int MAX_TASKS = 4 * Runtime.getRuntime().availableProcessors();

  interface Range {
    void run(long from, long to);
  }

  private Parallel() {}

  /** Covers 0 to {@code length}, each step of which touches about {@code work} elements. */
  static void over(long length, long work, Range body) {
    long least = Math.ceilDiv(WORK_PER_TASK, Math.max(1, work));
    Chunks.of(length, MAX_TASKS, least).forEach((_, from, to) -> body.run(from, to));
  }
}
