package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.Ranked;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.RadixSorts;
import dev.culebra.internal.primitives.RowSort;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The primitives that sort and merge. Where there are no values, keys move alone. */
record Sorts(DeviceStream stream) {
  /** So many keys take one register of a warp. */
  private static final int FEW_KEPT = 32;

  /** Some keys, and any values. */
  record Keyed(DeviceVector<?> keys, @Nullable DeviceVector<?> values) {
    Keyed {
      if (values != null) {
        Checks.length("values", values, keys.length());
      }
    }

    static Keyed of(DeviceVector<?> keys) {
      return new Keyed(keys, null);
    }

    static Keyed of(DeviceVector<?> keys, DeviceVector<?> values) {
      return new Keyed(keys, Objects.requireNonNull(values, "values"));
    }

    private List<DeviceArray<?>> views() {
      return Operands.of(keys, values);
    }

    private List<DeviceArray<?>> outputs() {
      if (values != null) {
        Checks.disjoint("values", values, keys);
      }
      return views();
    }

    private Pairs in(Operands on) {
      return on.pairs(keys, values);
    }
  }

  void byOrder(Keyed in, Order order, Keyed out) {
    Checks.inPlaceOrDisjoint(in.values == null ? "out" : "keysOut", out.keys, in.keys);
    if (in.values != null && out.values != null) {
      Checks.inPlaceOrDisjoint("valuesOut", out.values, in.values);
      Checks.disjoint("keysOut", out.keys, in.values);
      Checks.disjoint("valuesOut", out.values, in.keys);
    }
    RadixSorts.Digits digits = order.digits(in.keys.type().kind());
    Operands.run(
        stream,
        in.views(),
        out.outputs(),
        on -> RadixSorts.sort(on.call, in.in(on), digits, out.in(on)));
  }

  void argsort(DeviceVector<?> keys, Order order, DeviceVector<?> indices) {
    Checks.length("indices", indices, keys.length());
    Checks.canHold("indices", indices, keys.length() - 1);
    Checks.disjoint("indices", indices, keys);
    RadixSorts.Digits digits = order.digits(keys.type().kind());
    Operands.run(
        stream,
        Operands.of(keys),
        Operands.of(indices),
        on -> {
          Pairs given = on.pairs(keys, indices);
          Strided positions =
              on.stored(
                  Layouts.positions(keys.shape(), Axes.ALL).cast(given.values().kind()),
                  keys.length());
          RadixSorts.sort(
              on.call,
              new Pairs(given.keys(), positions),
              digits,
              new Pairs(on.backend.scratchLike(given.keys()), given.values()));
        });
  }

  /**
   * Merges need one spare copy of the data, where a radix sort would need each key's segment too.
   */
  void bySegment(Keyed data, Segments segments, Order order) {
    Checks.length("keys", data.keys, segments.elementCount());
    Program less = order.digits(data.keys.type().kind()).comparator(data.keys.type().kind());
    Operands.run(
        stream,
        Operands.of(segments.bounds),
        data.outputs(),
        on -> {
          Pairs pairs = data.in(on);
          if (segments.offsets().longest() > 1) {
            on.backend.mergeSort(pairs, less, segments.offsets());
          }
        });
  }

  void byComparator(Keyed data, Program less) {
    Operands.run(
        stream,
        List.of(),
        data.outputs(),
        on -> {
          Pairs pairs = data.in(on);
          if (data.keys.length() > 1) {
            on.backend.mergeSort(pairs, less.reportingTo(on.call), null);
          }
        });
  }

  void merge(Keyed a, Keyed b, Program less, Keyed out) {
    Checks.length("out", out.keys, a.keys.length() + b.keys.length());
    DeviceArray<?>[] inputs =
        Stream.concat(a.views().stream(), b.views().stream()).toArray(DeviceArray<?>[]::new);
    out.views()
        .forEach(
            output -> Checks.disjoint(output == out.keys ? "out" : "valuesOut", output, inputs));
    Operands.run(
        stream,
        List.of(inputs),
        out.outputs(),
        on -> {
          checkSorted(on, "a", a.keys, less);
          checkSorted(on, "b", b.keys, less);
          Pairs target = out.in(on);
          if (a.keys.length() > 0 && b.keys.length() > 0) {
            on.backend.merge(a.in(on), b.in(on), less.reportingTo(on.call), target);
          } else {
            Pairs only = (a.keys.length() > 0 ? a : b).in(on);
            Moves.copy(on.call, only.keys(), target.keys());
            Moves.copy(on.call, only.values(), target.values());
          }
        });
  }

  private static void checkSorted(Operands on, String name, DeviceVector<?> keys, Program less) {
    long at =
        on.findFirst(
            "merge", less.apply(Operands.shifted(keys, true), Operands.shifted(keys, false)));
    if (at >= 0) {
      throw new IllegalArgumentException(
          name + " is not sorted: element " + (at + 1) + " comes before element " + at);
    }
  }

  void topK(Node formula, long k, Order order, DeviceArray<?> values, DeviceArray<?> indices) {
    long[] wanted = shapeOfTop(formula.shape(), k, order);
    Checks.canHold("indices", indices, Shapes.fromEnd(formula.shape(), 0) - 1);
    Node keys = Rankings.directed(Keys.of(formula, true), order);
    try (Call call = Call.begin(stream)) {
      boolean areFew = k <= Ranked.MOST_KEPT && Shapes.count(wanted) > 0;
      Ranked top =
          areFew
              ? candidates(keys, k).least((int) k, Evaluation.BACKEND.on(call))
              : RowSort.of(keys).first(k);
      new Evaluation(
              List.of(
                  exactly(
                      "values",
                      Keys.valueOf(Rankings.directed(top.keys(), order), formula.kind()),
                      values),
                  exactly("indices", top.indices().cast(indices.type().kind()), indices)))
          .run(call);
    }
  }

  /**
   * Keeping many keys in order is slow, so a first pass bounds them. It deals a row out to 2k
   * hands, and k keys are at most the k-th least of those hands' least.
   */
  private static Ranked candidates(Node keys, long k) {
    int last = keys.shape().length - 1;
    long hands = Math.ceilDiv(2 * k, FEW_KEPT) * FEW_KEPT;
    long held = keys.shape()[last] / hands;
    if (k <= FEW_KEPT || held < FEW_KEPT) {
      return Ranked.unsorted(keys);
    }
    Node dealt =
        Layouts.reshape(
            Layouts.slice(keys, last, 0, held * hands, 1),
            keys.count() / keys.shape()[last],
            held,
            hands);
    Node least =
        Layouts.reshape(
            Folds.fold(dealt, Axes.of(dealt.shape(), 1), Op.MIN),
            Shapes.with(keys.shape(), last, hands));
    return Ranked.unsorted(keys).upTo(Layouts.slice(RowSort.alone(least), last, k - 1, 1, 1));
  }

  static long[] shapeOfTop(long[] shape, long k, Order order) {
    if (shape.length == 0 || k < 0 || k > Shapes.fromEnd(shape, 0) || !order.isWhole()) {
      throw new IllegalArgumentException(
          "the shape %s has no top %d %s".formatted(Arrays.toString(shape), k, order));
    }
    return Shapes.with(shape, shape.length - 1, k);
  }

  private static Output exactly(String name, Node value, DeviceArray<?> out) {
    if (!Shapes.sameSqueezed(value.shape(), out.shape())) {
      throw new IllegalArgumentException(
          name + " is " + out + ", but must have the shape " + Arrays.toString(value.shape()));
    }
    return Output.fitted(value, Region.of(out));
  }
}
