package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Sample;
import dev.culebra.internal.primitives.HashLookup;
import dev.culebra.internal.primitives.RowSort;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** Makes the formulas that need their elements in order. */
final class Rankings {
  private Rankings() {}

  /** {@return keys that ascend in an order, with one axis last} */
  private static Node keys(Node value, int axis, Order order) {
    if (!order.isWhole()) {
      throw new IllegalArgumentException("a formula is sorted by whole keys, not " + order);
    }
    return directed(Keys.of(toLast(value, axis), true), order);
  }

  static Node directed(Node key, Order order) {
    return order.descending ? Keys.reversed(key) : key;
  }

  /** It is its own inverse. */
  private static Node toLast(Node value, int axis) {
    return Layouts.swap(value, axis, value.shape().length - 1);
  }

  static Node sorted(Node value, int axis, Order order) {
    Node keys = RowSort.alone(keys(value, axis, order));
    return toLast(Keys.valueOf(directed(keys, order), value.kind()), axis);
  }

  static Node positions(Node value, int axis, Order order) {
    return toLast(RowSort.of(keys(value, axis, order)).indices(), axis);
  }

  /** The sample is of floats, along one axis. */
  static Node quantiles(Sample sample, double[] shares) {
    if (shares.length == 0
        || !DoubleStream.of(shares).allMatch(share -> share >= 0 && share <= 1)) {
      throw new IllegalArgumentException(
          "quantiles need shares from 0 to 1, not " + Arrays.toString(shares));
    }
    Expr<F64> value = new Expr<>(sample.value());
    int axis = sample.axes().first(value.shape());
    Expr<F64> nan = value.literal(Double.NaN);
    Node counts = sample.counts();
    Node sorted =
        sorted(
            counts == null ? value.node : counts.select(value.node, nan.node),
            axis,
            Order.ASCENDING);
    Expr<F64> size = new Expr<>(sample.size());
    Expr<F64> last = size.minus(size.literal(1)).max(size.literal(0));
    Node each =
        Layouts.concat(
            0,
            DoubleStream.of(shares)
                .mapToObj(share -> size.constant(share).reshape(1).node)
                .toList());
    long[] along = new long[value.shape().length];
    Arrays.setAll(along, k -> k == axis ? shares.length : 1);
    Expr<F64> place = last.times(new Expr<F64>(each).reshape(along));
    Function<Expr<F64>, Expr<F64>> at =
        position -> new Expr<>(Layouts.lookup(sorted, axis, position.cast(I64.TYPE).node));
    Expr<F64> low = at.apply(Maths.floor(place));
    Expr<F64> high = at.apply(Maths.ceil(place));
    Expr<F64> weight = new Expr<>(place.minus(Maths.floor(place)).node.cast(low.node.kind()));
    Expr<F64> rest = weight.literal(1).minus(weight);
    Expr<F64> gap = high.minus(low);
    Expr<F64> between =
        gap.isFinite()
            .select(
                weight
                    .lessThan(rest)
                    .select(low.plus(gap.times(weight)), high.minus(gap.times(rest))),
                low.equalTo(high).select(low, low.times(rest).plus(high.times(weight))));
    Condition isNone = at.apply(last).isNaN().or(size.equalTo(size.literal(0)));
    return isNone
        .select(nan, between)
        .node
        .keeping(shares.length == 1 ? value.node.kept().or(sample.axes()) : value.node.kept());
  }

  /** {@return keys in which the two zeros are one} */
  static Node equalityKeys(Node value) {
    return Keys.of(value.kind().isIntegral() ? value : value.apply(Op.ADD, value.literal(0)), true);
  }

  static Node positionIn(Node value, Node table) {
    if (value.count() == 0 || table.count() == 0) {
      return Layouts.broadcast(Node.literal(ElementKind.I64, -1), value.shape());
    }
    Node found =
        HashLookup.of(
            Layouts.reshape(equalityKeys(value), value.count()),
            Layouts.reshape(equalityKeys(table), table.count()));
    return Layouts.reshape(found, value.shape()).keeping(value.kept());
  }
}
