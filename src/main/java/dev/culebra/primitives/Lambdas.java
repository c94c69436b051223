package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.scalar.Interpreter;
import dev.culebra.internal.formula.simplify.Guards;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;

/** Runs users' lambdas, once, to make programs of them. */
final class Lambdas {
  private Lambdas() {}

  static <T extends Ordered> Program operator(ElementKind kind, BinaryOperator<Expr<T>> operator) {
    return Program.binary(
        kind, (a, b) -> Guards.resolve(operator.apply(new Expr<>(a), new Expr<>(b)).node));
  }

  static <T extends Ordered> Program operator(
      DeviceArray<T> elements, BinaryOperator<Expr<T>> operator) {
    return operator(elements.type().kind(), operator);
  }

  /**
   * {@return a comparator, cured of the two usual ways of being no strict order} With either, the
   * vendors' merges may read out of bounds.
   */
  static <T extends Ordered> Program comparator(
      DeviceArray<T> keys, BiFunction<Expr<T>, Expr<T>, Condition> comesBefore) {
    ElementKind kind = keys.type().kind();
    Program given =
        Program.binary(
            kind, (a, b) -> Guards.resolve(comesBefore.apply(new Expr<>(a), new Expr<>(b)).node));
    Node one = Node.constant(kind, Elements.of(kind, 1));
    if (Objects.equals(Interpreter.tryEvaluate(given.apply(one, one)), 1L)) {
      throw new IllegalArgumentException(
          "the comparator says that 1 comes before 1: use lessThan or greaterThan, not atMost or atLeast");
    } else if (kind.isIntegral()) {
      return given;
    }
    Node nan = one.constant(Elements.of(kind, Double.NaN));
    if (!Objects.equals(
        Interpreter.tryEvaluate(given.apply(nan, one)),
        Interpreter.tryEvaluate(given.apply(one, nan)))) {
      return given;
    }
    return Program.binary(
        kind,
        (a, b) ->
            a.compare(Op.EQUAL, a)
                .apply(Op.AND, b.compare(Op.EQUAL, b).not().apply(Op.OR, given.apply(a, b))));
  }
}
