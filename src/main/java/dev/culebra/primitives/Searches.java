package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I64;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Bins;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;

/**
 * The {@link Primitives} that find where elements fall among others: searches and histograms. What
 * is searched must be ascending; as in {@link java.util.Arrays#binarySearch}, the results mean
 * nothing otherwise.
 *
 * <p>A histogram overwrites its counts. A bin holds its lower edge and not its upper one, and a
 * sample in no bin, such as NaN, is not counted. With several channels, the samples are
 * interleaved, as in RGBA pixels, and the counts hold each channel's bins in turn. To give a
 * channel bins of its own, pass a {@linkplain DeviceVector#strided strided} view of it. There may
 * be 2^30 counts.
 */
public sealed interface Searches permits Primitives {
  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Writes, for each query, the number of elements of {@code sorted} that are less. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  default <T extends Ordered> void lowerBound(
      DeviceBuffer<T> sorted, DeviceBuffer<T> queries, DeviceBuffer<? extends Integral> out) {
    search(sorted, queries, Search.LOWER_BOUND, out);
  }

  /**
   * Writes, for each query, the number of elements of {@code sorted} that are less or equal. It
   * does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  default <T extends Ordered> void upperBound(
      DeviceBuffer<T> sorted, DeviceBuffer<T> queries, DeviceBuffer<? extends Integral> out) {
    search(sorted, queries, Search.UPPER_BOUND, out);
  }

  /**
   * Writes, for each query, 1 if it is in {@code sorted}, and otherwise 0. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, the output's type is too narrow, or it
   *     overlaps an input and is not {@code queries} itself
   */
  default <T extends Ordered> void binarySearch(
      DeviceBuffer<T> sorted, DeviceBuffer<T> queries, DeviceBuffer<? extends Integral> found) {
    search(sorted, queries, Search.CONTAINS, found);
  }

  /**
   * Counts samples in bins of equal width. The samples are compared as doubles. It does not block.
   *
   * @throws IllegalArgumentException if the range is empty or infinite, the counts are none, too
   *     many or overlap the samples
   */
  default void histogramEven(
      DeviceVector<? extends Ordered> samples,
      double lower,
      double upper,
      DeviceBuffer<I64> counts) {
    histogramEven(samples, 1, lower, upper, counts);
  }

  /**
   * Counts each channel's samples in bins of equal width. The samples are compared as doubles. It
   * does not block.
   *
   * @throws IllegalArgumentException if the range is empty or infinite, the counts are none, too
   *     many or overlap the samples, or the channels do not divide them
   */
  default void histogramEven(
      DeviceVector<? extends Ordered> samples,
      int channels,
      double lower,
      double upper,
      DeviceBuffer<I64> counts) {
    int bins = binCount(samples, channels, counts);
    if (!(lower < upper && Double.isFinite((upper - lower) * bins))) {
      throw new IllegalArgumentException(
          "no bins of finite width lie between " + lower + " and " + upper);
    }
    try (Work work = new Work(stream())) {
      count(work, samples, channels, new Bins(bins, Strided.NONE, lower, upper), counts);
    }
  }

  /**
   * Counts samples in the bins between {@code edges}, of which there is one more than counts.
   * Outside a capture it blocks, to check them.
   *
   * @throws IllegalArgumentException if a length is wrong, the edges do not ascend, or the counts
   *     overlap an input
   */
  default <T extends Ordered> void histogram(
      DeviceVector<T> samples, DeviceBuffer<T> edges, DeviceBuffer<I64> counts) {
    histogram(samples, 1, edges, counts);
  }

  /**
   * Counts each channel's samples in the bins between {@code edges}. Outside a capture it blocks,
   * to check them.
   *
   * @throws IllegalArgumentException if a length is wrong, the edges do not ascend, or the counts
   *     overlap an input
   */
  default <T extends Ordered> void histogram(
      DeviceVector<T> samples, int channels, DeviceBuffer<T> edges, DeviceBuffer<I64> counts) {
    int bins = binCount(samples, channels, counts);
    Checks.length("edges", edges, bins + 1L);
    Checks.disjoint("counts", counts, edges);
    try (Work work = new Work(stream())) {
      work.reads(samples, edges);
      work.writes(counts);
      if (!work.call.isCapturing()) {
        requireAscending(edges);
      }
      count(work, samples, channels, new Bins(bins, work.in(edges), 0, 0), counts);
    }
  }

  private <T extends Ordered> void requireAscending(DeviceBuffer<T> edges) {
    long bins = edges.length() - 1;
    Condition rises = Expr.of(edges.slice(0, bins)).atMost(Expr.of(edges.slice(1, bins)));
    long bad =
        stream()
            .primitives()
            .value(rises.not().select(Expr.index(0, bins), bins).minAll())
            .longValue();
    if (bad < bins) {
      throw new IllegalArgumentException(
          "edges must ascend, but do not from position " + bad + " to " + (bad + 1));
    }
  }

  private void search(
      DeviceBuffer<?> sorted, DeviceBuffer<?> queries, Search search, DeviceBuffer<?> out) {
    Checks.inPlaceOrDisjoint("out", out, queries);
    Checks.disjoint("out", out, sorted);
    Checks.canHold("out", out, search == Search.CONTAINS ? 1 : sorted.length());
    try (Work work = new Work(stream())) {
      work.search(work.in(sorted), work.in(queries), search, work.out(out));
    }
  }

  private static int binCount(DeviceVector<?> samples, int channels, DeviceBuffer<I64> counts) {
    if (channels < 1 || samples.length() % channels != 0 || counts.length() % channels != 0) {
      throw new IllegalArgumentException(
          samples.length()
              + " samples and "
              + counts.length()
              + " counts do not make "
              + channels
              + " channels");
    }
    if (counts.length() == 0 || counts.length() > 1 << 30) {
      throw new IllegalArgumentException(
          "a histogram has 1 to 2^30 counts, not " + counts.length());
    }
    Checks.disjoint("counts", counts, samples);
    return (int) (counts.length() / channels);
  }

  private static void count(
      Work work, DeviceVector<?> samples, int channels, Bins bins, DeviceBuffer<I64> counts) {
    Strided source = work.in(samples);
    Strided target = work.out(counts);
    work.fill(target, 0);
    if (samples.length() > 0) {
      work.backend.histogram(source, channels, bins, target);
    }
  }
}
