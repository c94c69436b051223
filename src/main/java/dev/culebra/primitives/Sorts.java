package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.Element;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import dev.culebra.primitives.Lambdas.Comparison;
import java.util.function.BiFunction;

/**
 * The {@link Primitives} that sort and merge. All are stable. Those that take an {@link Order} are
 * the fastest, and may write any NaN key as {@link Double#NaN}.
 *
 * <p>A comparator says whether its first argument comes strictly before its second, and should be a
 * consistent order: with another, the result is some permutation of the input. If it leaves NaN
 * unordered, as {@code lessThan} does, or is C++ source, NaNs come last.
 */
public sealed interface Sorts permits Primitives {
  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /** Sorts in place, least first. It does not block. */
  default <K extends Ordered> void sort(DeviceBuffer<K> keys) {
    sort(keys, Order.ASCENDING, keys);
  }

  /**
   * Sorts in place. It does not block.
   *
   * @throws IllegalArgumentException if the keys lack the bits that {@code order} names
   */
  default <K extends Ordered> void sort(DeviceBuffer<K> keys, Order order) {
    sort(keys, order, keys);
  }

  /**
   * Sorts into {@code out}, in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <K extends Ordered> void sort(DeviceBuffer<K> keys, Order order, DeviceBuffer<K> out) {
    Checks.inPlaceOrDisjoint("out", out, keys);
    try (Work work = new Work(stream())) {
      RadixSorts.sort(
          work,
          new Pairs(work.in(keys), Strided.NONE),
          order,
          new Pairs(work.out(out), Strided.NONE));
    }
  }

  /**
   * Sorts keys in place, and moves each value with its key. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <K extends Ordered, V extends Element> void sortPairs(
      DeviceBuffer<K> keys, DeviceBuffer<V> values, Order order) {
    sortPairs(keys, values, order, keys, values);
  }

  /**
   * Sorts keys and their values into the outputs, each in place or not. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or an output overlaps another argument
   *     and is not in place
   */
  default <K extends Ordered, V extends Element> void sortPairs(
      DeviceBuffer<K> keys,
      DeviceBuffer<V> values,
      Order order,
      DeviceBuffer<K> keysOut,
      DeviceBuffer<V> valuesOut) {
    Checks.length("values", values, keys.length());
    Checks.inPlaceOrDisjoint("keysOut", keysOut, keys);
    Checks.inPlaceOrDisjoint("valuesOut", valuesOut, values);
    Checks.disjoint("keysOut", keysOut, values, valuesOut);
    Checks.disjoint("valuesOut", valuesOut, keys);
    try (Work work = new Work(stream())) {
      Pairs in = new Pairs(work.in(keys), work.in(values));
      RadixSorts.sort(work, in, order, new Pairs(work.out(keysOut), work.out(valuesOut)));
    }
  }

  /**
   * Writes the indices of the keys in their sorted order, and leaves the keys alone. It does not
   * block.
   *
   * @throws IllegalArgumentException if the lengths differ, the buffers overlap, or the indices'
   *     type is too narrow
   */
  default void argsort(
      DeviceBuffer<? extends Ordered> keys, Order order, DeviceBuffer<? extends Integral> indices) {
    Checks.length("indices", indices, keys.length());
    Checks.canHold("indices", indices, keys.length() - 1);
    Checks.disjoint("indices", indices, keys);
    try (Work work = new Work(stream())) {
      Strided source = work.in(keys);
      Strided target = work.out(indices);
      Pairs in = new Pairs(source, work.number(work.backend.scratchLike(target)));
      RadixSorts.sort(work, in, order, new Pairs(work.backend.scratchLike(source), target));
    }
  }

  /**
   * Sorts each segment in place. It does not block.
   *
   * @throws IllegalArgumentException if the segments do not cover the keys exactly
   */
  default void segmentedSort(DeviceBuffer<? extends Ordered> keys, Segments segments, Order order) {
    Checks.length("keys", keys, segments.elementCount());
    try (Work work = new Work(stream())) {
      RadixSorts.sortSegments(work, new Pairs(work.out(keys), Strided.NONE), segments, order);
    }
  }

  /**
   * Sorts each segment in place, and moves each value with its key. Its scratch memory is one copy
   * of the keys and values, and under 2% more. It does not block.
   *
   * @throws IllegalArgumentException if the segments do not cover each buffer exactly, or those
   *     overlap
   */
  default void segmentedSortPairs(
      DeviceBuffer<? extends Ordered> keys,
      DeviceBuffer<?> values,
      Segments segments,
      Order order) {
    Checks.length("keys", keys, segments.elementCount());
    try (Work work = new Work(stream())) {
      RadixSorts.sortSegments(work, inPlace(work, keys, values), segments, order);
    }
  }

  /**
   * Sorts in place by a comparator. It does not block.
   *
   * @throws IllegalArgumentException if the comparator breaks a rule of {@link Expr}
   */
  default <K extends Ordered> void mergeSort(
      DeviceBuffer<K> keys, BiFunction<Expr<K>, Expr<K>, Condition> comesBefore) {
    try (Work work = new Work(stream())) {
      mergeSort(
          work, new Pairs(work.out(keys), Strided.NONE), Lambdas.comparator(keys, comesBefore));
    }
  }

  /**
   * Sorts keys in place by a comparator, and moves each value with its key. It does not block.
   *
   * @throws IllegalArgumentException if the lengths differ, or the buffers overlap
   */
  default <K extends Ordered> void mergeSortPairs(
      DeviceBuffer<K> keys,
      DeviceBuffer<?> values,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore) {
    try (Work work = new Work(stream())) {
      mergeSort(work, inPlace(work, keys, values), Lambdas.comparator(keys, comesBefore));
    }
  }

  /**
   * Merges two ascending buffers. Among equal keys, those of {@code a} come first. Like every
   * merge, it checks its input. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered> void merge(
      DeviceBuffer<K> a, DeviceBuffer<K> b, DeviceBuffer<K> out) {
    mergeKeys(a, b, Lambdas.naturalOrder(a), out);
  }

  /**
   * Merges two buffers that are sorted by a comparator, and checks that they are. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered> void merge(
      DeviceBuffer<K> a,
      DeviceBuffer<K> b,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore,
      DeviceBuffer<K> out) {
    mergeKeys(a, b, Lambdas.comparator(a, comesBefore), out);
  }

  /**
   * Merges ascending keys, checks that they are, and moves each value with its key. It blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered, V extends Element> void mergePairs(
      DeviceBuffer<K> a,
      DeviceBuffer<V> aValues,
      DeviceBuffer<K> b,
      DeviceBuffer<V> bValues,
      DeviceBuffer<K> out,
      DeviceBuffer<V> valuesOut) {
    mergeWithValues(a, aValues, b, bValues, Lambdas.naturalOrder(a), out, valuesOut);
  }

  /**
   * Merges keys sorted by a comparator, checks that they are, and moves each value with its key. It
   * blocks.
   *
   * @throws IllegalArgumentException if an input is not sorted, a length is wrong, or an output
   *     overlaps another argument
   * @throws IllegalStateException if the stream is capturing
   */
  default <K extends Ordered, V extends Element> void mergePairs(
      DeviceBuffer<K> a,
      DeviceBuffer<V> aValues,
      DeviceBuffer<K> b,
      DeviceBuffer<V> bValues,
      BiFunction<Expr<K>, Expr<K>, Condition> comesBefore,
      DeviceBuffer<K> out,
      DeviceBuffer<V> valuesOut) {
    mergeWithValues(a, aValues, b, bValues, Lambdas.comparator(a, comesBefore), out, valuesOut);
  }

  private static Pairs inPlace(Work work, DeviceBuffer<?> keys, DeviceBuffer<?> values) {
    Checks.length("values", values, keys.length());
    Checks.disjoint("values", values, keys);
    return new Pairs(work.out(keys), Elements.bits(work.out(values)));
  }

  private static void mergeSort(Work work, Pairs data, Comparison order) {
    if (data.keys().length() > 1) {
      work.backend.mergeSort(data, order.program(), null);
    }
  }

  private void mergeKeys(
      DeviceBuffer<?> a, DeviceBuffer<?> b, Comparison order, DeviceBuffer<?> out) {
    Checks.length("out", out, a.length() + b.length());
    Checks.disjoint("out", out, a, b);
    try (Work work = new Work(stream())) {
      Pairs first = new Pairs(work.in(a), Strided.NONE);
      merge(
          work,
          first,
          new Pairs(work.in(b), Strided.NONE),
          order,
          new Pairs(work.out(out), Strided.NONE));
    }
  }

  private void mergeWithValues(
      DeviceBuffer<?> a,
      DeviceBuffer<?> aValues,
      DeviceBuffer<?> b,
      DeviceBuffer<?> bValues,
      Comparison order,
      DeviceBuffer<?> out,
      DeviceBuffer<?> valuesOut) {
    Checks.length("aValues", aValues, a.length());
    Checks.length("bValues", bValues, b.length());
    Checks.length("out", out, a.length() + b.length());
    Checks.disjoint("out", out, a, b, aValues, bValues);
    Checks.disjoint("valuesOut", valuesOut, a, b, aValues, bValues);
    try (Work work = new Work(stream())) {
      Pairs first = new Pairs(work.in(a), Elements.bits(work.in(aValues)));
      merge(
          work,
          first,
          new Pairs(work.in(b), Elements.bits(work.in(bValues))),
          order,
          inPlace(work, out, valuesOut));
    }
  }

  private static void merge(Work work, Pairs a, Pairs b, Comparison order, Pairs out) {
    checkSorted(work, "a", a.keys(), order);
    checkSorted(work, "b", b.keys(), order);
    if (a.keys().length() > 0 && b.keys().length() > 0) {
      work.backend.merge(a, b, order.program(), out);
    } else {
      Pairs only = a.keys().length() > 0 ? a : b;
      work.copy(only.keys(), out.keys());
      work.copy(only.values(), out.values());
    }
  }

  private static void checkSorted(Work work, String name, Strided keys, Comparison order) {
    long pairs = keys.length() - 1;
    Node[] parameters = {order.a(), order.b()};
    long at =
        work.findFirst(
            "merge", order.test(), parameters, keys.slice(1, pairs), keys.slice(0, pairs));
    if (at >= 0) {
      throw new IllegalArgumentException(
          name + " is not sorted: element " + (at + 1) + " comes before element " + at);
    }
  }
}
