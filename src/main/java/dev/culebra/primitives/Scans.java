package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The {@link Primitives} that give running totals. An inclusive scan's {@code out[i]} folds the
 * elements up to {@code in[i]}, and an exclusive scan's stops before it. An operator must be
 * associative, and need not be commutative. Every scan may be in place. On a GPU, the last bits of
 * a sum of floats may differ between runs.
 *
 * <p>A scan by key starts afresh at each run of equal, adjacent keys, and a segmented scan at each
 * segment. An initial value in a {@link DeviceScalar} is read when the scan runs, so earlier work
 * may still be computing it.
 */
public sealed interface Scans permits Primitives {
  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Writes running sums that include each element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveSum(DeviceBuffer<T> in, DeviceBuffer<T> out) {
    inclusiveScan(in, Expr::plus, out);
  }

  /**
   * Writes running sums that start at 0. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void exclusiveSum(DeviceBuffer<T> in, DeviceBuffer<T> out) {
    exclusiveScan(in, 0, Expr::plus, out);
  }

  /**
   * Scans inclusively, from the first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScan(
      DeviceBuffer<T> in, BinaryOperator<Expr<T>> operator, DeviceBuffer<T> out) {
    scan(in, work -> Seed.NONE, operator, out);
  }

  /**
   * Scans inclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScan(
      DeviceBuffer<T> in, Number initial, BinaryOperator<Expr<T>> operator, DeviceBuffer<T> out) {
    scan(in, seed(in, initial, false), operator, out);
  }

  /**
   * Scans inclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScan(
      DeviceBuffer<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scan(in, seed(initial, false, out), operator, out);
  }

  /**
   * Scans exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void exclusiveScan(
      DeviceBuffer<T> in, Number initial, BinaryOperator<Expr<T>> operator, DeviceBuffer<T> out) {
    scan(in, seed(in, initial, true), operator, out);
  }

  /**
   * Scans exclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void exclusiveScan(
      DeviceBuffer<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scan(in, seed(initial, true, out), operator, out);
  }

  /**
   * Scans each run inclusively, from its first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScanByKey(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<T> in,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanByKey(keys, in, work -> Seed.NONE, operator, out);
  }

  /**
   * Scans each run inclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScanByKey(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<T> in,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanByKey(keys, in, seed(in, initial, false), operator, out);
  }

  /**
   * Scans each run inclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void inclusiveScanByKey(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanByKey(keys, in, seed(initial, false, out), operator, out);
  }

  /**
   * Scans each run exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void exclusiveScanByKey(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<T> in,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanByKey(keys, in, seed(in, initial, true), operator, out);
  }

  /**
   * Scans each run exclusively, from a value on the device. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void exclusiveScanByKey(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<T> in,
      DeviceScalar<T> initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanByKey(keys, in, seed(initial, true, out), operator, out);
  }

  /**
   * Scans each segment inclusively, from its first element. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void segmentedInclusiveScan(
      DeviceBuffer<T> in,
      Segments segments,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanSegments(segments, in, work -> Seed.NONE, operator, out);
  }

  /**
   * Scans each segment exclusively, from {@code initial}. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <T extends Ordered> void segmentedExclusiveScan(
      DeviceBuffer<T> in,
      Segments segments,
      Number initial,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    scanSegments(segments, in, seed(in, initial, true), operator, out);
  }

  private static Function<Work, Seed> seed(DeviceBuffer<?> in, Number initial, boolean exclusive) {
    return work -> new Seed(true, 0, Elements.of(in.type().kind(), initial), exclusive);
  }

  /**
   * The scalar may lie in the output, as when a long scan carries its total from piece to piece.
   */
  private static Function<Work, Seed> seed(
      DeviceScalar<?> initial, boolean exclusive, DeviceBuffer<?> out) {
    return work -> {
      Strided value = work.in(initial);
      return new Seed(
          true,
          (Checks.overlap(initial, out) ? work.copyOf(value) : value).address(),
          0,
          exclusive);
    };
  }

  private <T extends Ordered> void scan(
      DeviceBuffer<T> in,
      Function<Work, Seed> seed,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    Checks.inPlaceOrDisjoint("out", out, in);
    Program fold = Lambdas.operator(in, operator);
    try (Work work = new Work(stream())) {
      Strided source = work.in(in);
      Strided target = work.out(out);
      Seed start = seed.apply(work);
      if (in.length() > 0) {
        work.backend.scan(source, fold, start, target);
      }
    }
  }

  private <T extends Ordered> void scanByKey(
      DeviceBuffer<?> keys,
      DeviceBuffer<T> in,
      Function<Work, Seed> seed,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    Checks.length("keys", keys, in.length());
    Checks.disjoint("out", out, keys);
    try (Work work = new Work(stream())) {
      work.reads(in);
      work.writes(out);
      scanRuns(work, work.in(keys), in, seed.apply(work), operator, out);
    }
  }

  private <T extends Ordered> void scanSegments(
      Segments segments,
      DeviceBuffer<T> in,
      Function<Work, Seed> seed,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    Checks.length("in", in, segments.elementCount());
    try (Work work = new Work(stream())) {
      work.reads(in);
      work.writes(out);
      scanRuns(work, segments.ids(work), in, seed.apply(work), operator, out);
    }
  }

  private static <T extends Ordered> void scanRuns(
      Work work,
      Strided keys,
      DeviceBuffer<T> in,
      Seed seed,
      BinaryOperator<Expr<T>> operator,
      DeviceBuffer<T> out) {
    boolean inPlace = Checks.inPlaceOrDisjoint("out", out, in);
    Program fold = Lambdas.operator(in, operator);
    Strided source = inPlace && seed.exclusive() ? work.copyOf(work.in(in)) : work.in(in);
    Strided target = work.out(out);
    if (in.length() > 0) {
      work.backend.scanByKey(keys, source, fold, seed, target);
    }
  }
}
