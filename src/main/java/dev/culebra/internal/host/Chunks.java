package dev.culebra.internal.host;

import java.util.stream.IntStream;

/**
 * A range cut into pieces for the cores. The cuts depend on the length alone, so a sum of floats is
 * the same on every machine.
 */
public record Chunks(long length, long size) {
  private static final long MIN_SIZE = 1 << 14;
  private static final int MAX_COUNT = 1 << 10;

  /** Work on one piece, which is not empty. */
  public interface Task {
    void run(int chunk, long from, long to);
  }

  public static Chunks of(long length) {
    return of(length, MAX_COUNT, MIN_SIZE);
  }

  public static Chunks of(long length, int maxCount, long minSize) {
    return new Chunks(length, Math.max(minSize, Math.ceilDiv(length, maxCount)));
  }

  public int count() {
    return (int) Math.ceilDiv(length, size);
  }

  public void forEach(Task task) {
    if (count() == 1) {
      task.run(0, 0, length);
    } else {
      IntStream.range(0, count())
          .parallel()
          .forEach(chunk -> task.run(chunk, chunk * size, Math.min(length, (chunk + 1) * size)));
    }
  }

  /** Replaces each count by the sum of those before it. {@return the sum of all} */
  public static long toOffsets(long[] counts) {
    long total = 0;
    for (int i = 0; i < counts.length; i++) {
      long count = counts[i];
      counts[i] = total;
      total += count;
    }
    return total;
  }
}
