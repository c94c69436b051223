package dev.culebra.internal.blas.host;

import java.util.stream.LongStream;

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
    long piece = Math.max(least, Math.ceilDiv(length, MAX_TASKS));
    if (piece >= length) {
      body.run(0, length);
      return;
    }
    LongStream.range(0, Math.ceilDiv(length, piece))
        .parallel()
        .forEach(task -> body.run(task * piece, Math.min(length, (task + 1) * piece)));
  }
}
