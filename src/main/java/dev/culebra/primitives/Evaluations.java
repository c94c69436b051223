package dev.culebra.primitives;

import dev.culebra.CarriedBy;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceView;
import dev.culebra.F32;
import dev.culebra.Integral;
import dev.culebra.Ordered;
import dev.culebra.internal.array.Evaluation;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Groups;
import dev.culebra.internal.array.Keys;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.array.Ranks;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The {@link Primitives} that compute {@linkplain Expr formulas} over whole arrays.
 *
 * {@snippet :
 * Expr<F32> x = Expr.of(logits);
 * Expr<F32> e = Maths.exp(x.minus(x.maxAlong(1)));
 * p.evaluate(e.dividedBy(e.sumAlong(1)), probabilities); // one kernel
 * }
 *
 * <p>A result is broadcast to its output, or else must have its shape but for axes of length 1. An
 * output may overlap anything: the result is as if all values had been computed before any is
 * stored.
 */
public sealed interface Evaluations permits Primitives {
  /** {@return the stream on which the work is queued} */
  DeviceStream stream();

  /**
   * Stores a formula's values. It does not block.
   *
   * @throws IllegalArgumentException if the shapes do not fit, or {@code out} is a broadcast view
   */
  default <T extends Ordered> void evaluate(Expr<T> formula, DeviceView<T> out) {
    evaluate(formula.into(out));
  }

  /**
   * Stores a formula's values as {@code F16} or {@code BF16}, rounded to nearest even. It does not
   * block.
   *
   * @throws IllegalArgumentException if {@code out} is of another type, or as {@link Expr#into}
   *     does
   */
  default void evaluateRounded(Expr<F32> formula, DeviceView<? extends CarriedBy<short[]>> out) {
    evaluate(new Assignment(Halves.write(formula.node, Region.of(out))));
  }

  /**
   * Stores several formulas, in one pass where their shapes allow it, and computes once what they
   * share. It does not block.
   *
   * @throws IllegalArgumentException if together they pass the limits of an {@link Expr}
   */
  default void evaluate(Assignment... assignments) {
    try (Call call = Call.begin(stream())) {
      (assignments.length == 1
              ? assignments[0].evaluation
              : new Evaluation(Assignment.outputsOf(assignments)))
          .run(call);
    }
  }

  /**
   * {@return how {@link #evaluate} would run on this device: a line for each pass over memory,
   * which on a GPU is a kernel, and for each temporary} It runs nothing, and does not block.
   */
  default String explain(Assignment... assignments) {
    List<String> lines = new ArrayList<>();
    try (Call call = Call.begin(stream())) {
      new Planner(call, lines).assign(Assignment.outputsOf(assignments));
    }
    return String.join("\n", lines);
  }

  /**
   * {@return the one value of a formula, as a {@link Long} or a {@link Double}} It blocks.
   *
   * @throws IllegalArgumentException if it has more or fewer
   * @throws IllegalStateException if the stream is capturing
   */
  default Number value(Expr<?> formula) {
    try (Work work = new Work(stream())) {
      work.call.refuseCapture("a formula's value on the host");
      Strided result = work.backend.scratch(formula.node.kind(), 1);
      new Planner(work.call).assign(formula.node, Region.of(result));
      return Elements.toNumber(result.kind(), work.read(result));
    }
  }

  /**
   * {@return the sum of all of a formula's values} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  default Number sum(Expr<?> formula) {
    return value(formula.sumAll());
  }

  /**
   * {@return for how many elements a condition holds} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  default long count(Condition condition) {
    return value(condition.countAll()).longValue();
  }

  /**
   * Finds the first {@code k} of each row in an order, and their positions. A row runs along the
   * last axis, and of equal values the earlier comes first. Up to 256 are found in one pass; more
   * sort each row in scratch memory. It does not block.
   *
   * @throws IllegalArgumentException if {@code k} is negative or more than a row has, the order is
   *     of some bits only, an output does not have {@code k} for each row, or the indices' type is
   *     too narrow
   */
  default <T extends Ordered> void topK(
      Expr<T> formula,
      long k,
      Order order,
      DeviceView<T> values,
      DeviceView<? extends Integral> indices) {
    long[] shape = formula.node.shape();
    long length = Shapes.fromEnd(shape, 0);
    if (shape.length == 0 || k < 0 || k > length || !order.isWhole()) {
      throw new IllegalArgumentException(
          "the shape %s has no top %d %s".formatted(Arrays.toString(shape), k, order));
    }
    Checks.canHold("indices", indices, length - 1);
    long[] wanted = Shapes.with(shape, shape.length - 1, k);
    Region valuesOut = exactly(wanted, "values", values);
    Region indicesOut = exactly(wanted, "indices", indices);
    UnaryOperator<Node> ordered = order.descending ? Keys::reversed : key -> key;
    try (Call call = Call.begin(stream())) {
      Planner planner = new Planner(call);
      planner.admit(List.of(formula.node), List.of(valuesOut, indicesOut));
      if (valuesOut.count() > 0) {
        Ranks.Ranked top =
            RowSorts.least(planner, ordered.apply(Keys.of(formula.node, true)), k).first(k);
        Node found = Keys.valueOf(ordered.apply(Formulas.view(top.keys())), formula.node.kind());
        planner.assign(
            List.of(
                Planner.Output.fitted(found, valuesOut),
                Planner.Output.fitted(
                    Formulas.view(top.indices()).cast(indicesOut.kind()), indicesOut)));
      }
    }
  }

  /**
   * Overwrites each group's sum, as {@link #aggregateByIndex} does with {@link Aggregate#sum}. It
   * does not block.
   *
   * @throws IllegalArgumentException if the shapes do not fit
   */
  default <T extends Ordered> void sumByIndex(
      Expr<? extends Integral> index, Expr<T> values, DeviceView<T> out) {
    aggregateByIndex(index, Aggregate.sum(values, out));
  }

  /**
   * Groups rows by an index, and overwrites each aggregate's output, in one pass. An index that is
   * no position in an output is skipped. On a GPU, the last bits of a sum of floats may differ
   * between runs. It does not block.
   *
   * @throws IllegalArgumentException if the index is no vector, or an aggregate's shapes do not fit
   */
  default void aggregateByIndex(Expr<? extends Integral> index, Aggregate... aggregates) {
    try (Call call = Call.begin(stream())) {
      Groups.aggregate(
          new Planner(call), index.node, Stream.of(aggregates).map(each -> each.column).toList());
    }
  }

  private static Region exactly(long[] shape, String name, DeviceView<?> out) {
    Region region = Region.of(out);
    if (!Arrays.equals(Shapes.squeezed(shape), Shapes.squeezed(region.shape()))) {
      throw new IllegalArgumentException(
          name + " is " + out + ", but must have the shape " + Arrays.toString(shape));
    }
    return region;
  }
}
