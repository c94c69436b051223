package dev.culebra.internal.host;

/**
 * A range cut into pieces for the cores. The cuts depend on the length alone, so a sum of floats is
 * the same on every machine.
 */
public record Chunks(long length, long size) {
  private static final long MIN_SIZE = 1 << 14;
  private static final int MAX_COUNT = 1 << 10;

  /** About as many elements as make it worth waking another thread. */
  private static final long GRAIN = 1 << 15;

  private static final int MOST_SHARES = 4 * Runtime.getRuntime().availableProcessors();

  /** Some consecutive items of a loop. */
  public interface Range {
    void run(long from, long to);
  }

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

  /**
   * Runs {@code count} items, which together touch about {@code work} elements, on as many threads
   * as that pays for. Here the cuts depend on the machine, so no result may depend on them.
   */
  public static void share(long count, long work, Range range) {
    of(count, Math.clamp(work / GRAIN, 1, MOST_SHARES), 1)
        .forEach((_, from, to) -> range.run(from, to));
  }

  public int count() {
    return (int) Math.ceilDiv(length, size);
  }

  /** When this returns or throws, no thread is working on a piece any more. */
  public void forEach(Task task) {
    if (count() == 1) {
      task.run(0, 0, length);
    } else if (count() > 1) {
      ParallelLoop.run(
          count(), chunk -> task.run(chunk, chunk * size, Math.min(length, (chunk + 1) * size)));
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
