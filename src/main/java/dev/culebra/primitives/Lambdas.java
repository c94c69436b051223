package dev.culebra.primitives;

import dev.culebra.DeviceMemory;
import dev.culebra.ElementKind;
import dev.culebra.Ordered;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Interpreter;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Region;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Runs users' lambdas, once, to make programs of them. */
final class Lambdas {
  private Lambdas() {}

  static <T extends Ordered> Expr<T> parameter(int number, DeviceMemory<T> view) {
    return new Expr<>(Formulas.parameter(number, Region.of(view)));
  }

  static <A extends Ordered, R extends Ordered> Lambda function(
      DeviceMemory<A> in, Function<Expr<A>, Expr<R>> function) {
    Expr<A> a = parameter(0, in);
    return new Lambda(function.apply(a).node, a.node);
  }

  static <A extends Ordered, B extends Ordered, R extends Ordered> Lambda function(
      DeviceMemory<A> first,
      DeviceMemory<B> second,
      BiFunction<Expr<A>, Expr<B>, Expr<R>> function) {
    Expr<A> a = parameter(0, first);
    Expr<B> b = parameter(1, second);
    return new Lambda(function.apply(a, b).node, a.node, b.node);
  }

  static <T extends Ordered> Program operator(
      DeviceMemory<T> in, BinaryOperator<Expr<T>> operator) {
    return function(in, in, operator).program();
  }

  static <T extends Ordered> Lambda predicate(
      DeviceMemory<T> in, Function<Expr<T>, Condition> predicate) {
    Expr<T> a = parameter(0, in);
    return new Lambda(predicate.apply(a).node, a.node);
  }

  /**
   * {@return a comparator, cured of the two usual ways of being no strict order} With either, the
   * vendors' merges may read out of bounds.
   */
  static <T extends Ordered> Comparison comparator(
      DeviceMemory<T> keys, BiFunction<Expr<T>, Expr<T>, Condition> comesBefore) {
    Expr<T> a = parameter(0, keys);
    Expr<T> b = parameter(1, keys);
    Condition test = comesBefore.apply(a, b);
    Program given = Program.of(test.node, a.node, b.node);
    ElementKind kind = keys.type().kind();
    long one = Elements.of(kind, 1);
    boolean readable = !given.code().hasSource();
    if (readable && Interpreter.evaluate(given, one, one) != 0) {
      throw new IllegalArgumentException(
          "the comparator says that 1 comes before 1: use lessThan or greaterThan, not atMost or atLeast");
    }
    if (!kind.isIntegral()) {
      long nan = Elements.of(kind, Double.NaN);
      if (!readable
          || Interpreter.evaluate(given, nan, one) == Interpreter.evaluate(given, one, nan)) {
        test = a.isNaN().not().and(b.isNaN().or(test));
      }
    }
    return new Comparison(test.node, a.node, b.node);
  }

  static Comparison naturalOrder(DeviceMemory<?> keys) {
    Node a = Node.input(0, keys.type().kind());
    Node b = Node.input(1, a.kind());
    return new Comparison(a.compare(Op.SORTS_BEFORE, b), a, b);
  }

  /** Whether {@code a} comes before {@code b}. */
  record Comparison(Node test, Node a, Node b) {
    Program program() {
      return Program.of(test, a, b);
    }
  }
}
