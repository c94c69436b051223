package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.view.Axes;

/** Makes reductions. Each keeps its axes, with length 1. */
public final class Folds {
  private static final Reducer SUM = new Reducer.Sum(false);

  private Folds() {}

  /** The operands have one shape, in which some of the axes are longer than 1. */
  private static Node reduce(Reducer reducer, ElementKind kind, Axes axes, Node... operands) {
    long[] shape = operands[0].shape();
    Operation operation = new Operation.Reduce(axes.and(Axes.longerThanOne(shape)), reducer);
    return Node.shaped(operation, kind, axes.reduce(shape), keptBy(operands[0], axes), operands);
  }

  private static Axes keptBy(Node value, Axes axes) {
    return value.kept().or(axes.and(Axes.allOf(value.shape())));
  }

  private static Node ofNone(Node value, Axes axes, Node result) {
    return Layouts.broadcast(result, axes.reduce(value.shape())).keeping(keptBy(value, axes));
  }

  /**
   * {@return the fold by a reducer whose result for one element is that, as the identity's type}
   */
  private static Node fold(Node value, Axes axes, Reducer reducer, Node identity) {
    if (value.count() == 0) {
      return ofNone(value, axes, identity);
    }
    Node staged =
        Windows.tryFold(value, axes, reducer, part -> fold(part, Axes.LAST, reducer, identity));
    if (staged != null) {
      return staged.keeping(keptBy(value, axes));
    }
    return axes.count(value.shape()) == 1
        ? value.cast(identity.kind()).keeping(keptBy(value, axes))
        : reduce(reducer, identity.kind(), axes, value);
  }

  /** {@return the fold by an associative operation, in the value's own arithmetic} */
  public static Node fold(Node value, Axes axes, Op op) {
    return fold(value, axes, new Reducer.Builtin(op), value.literal(op.identity(value.kind())));
  }

  /** {@return the fold by a user's operator, starting from {@code initial}} */
  public static Node fold(Node value, Axes axes, Node initial, Program operator) {
    Op op = operator.code().builtin();
    if (op == Op.ADD && !value.kind().isIntegral()) {
      return initial.cast(ElementKind.F64).apply(op, wideSum(value, axes)).cast(value.kind());
    }
    Node folded =
        fold(
            value,
            axes,
            op != null ? new Reducer.Builtin(op) : new Reducer.Custom(operator),
            initial);
    return value.count() == 0 ? folded : operator.apply(initial, folded);
  }

  /** {@return the sum as F64, or of integers as I64 or U64} */
  public static Node wideSum(Node value, Axes axes) {
    if (!value.kind().isIntegral()) {
      return fold(value, axes, SUM, Node.literal(ElementKind.F64, 0));
    }
    return fold(
        value.kind() == ElementKind.U64
            ? value
            : RuntimeChecks.widened(value).cast(ElementKind.I64),
        axes,
        Op.ADD);
  }

  public static Node sum(Node value, Axes axes) {
    if (value.kind() == ElementKind.F32 && axes.count(value.shape()) < Windows.LONG) {
      // With so few terms, a double for each sum would be nearly one for each element.
      return fold(value, axes, SUM, value.literal(0));
    }
    Node wide = wideSum(value, axes);
    return value.kind().isIntegral()
        ? RuntimeChecks.narrowed(wide, value.kind())
        : wide.cast(value.kind());
  }

  /** {@return the sum of the squares of floats, as F64} */
  static Node sumOfSquares(Node value, Axes axes) {
    return value.kind() == ElementKind.F64 || axes.count(value.shape()) < 2 || value.count() == 0
        ? wideSum(value.cast(ElementKind.F64).apply(Op.MULTIPLY, value.cast(ElementKind.F64)), axes)
        : reduce(new Reducer.Sum(true), ElementKind.F64, axes, value);
  }

  /**
   * {@return the first position of the least or the greatest, where NaN beats all; or -1 among
   * none}
   */
  public static Node positionOf(Node given, Axes axes, boolean greatest) {
    Node value = RuntimeChecks.widened(given);
    if (value.count() == 0) {
      return ofNone(value, axes, Node.literal(ElementKind.I64, -1));
    }
    Node key = greatest ? Keys.reversed(Keys.of(value, true)) : Keys.of(value, false);
    Node position = Layouts.broadcast(Layouts.positions(value.shape(), axes), value.shape());
    return axes.count(value.shape()) == 1
        ? ofNone(value, axes, position.literal(0))
        : reduce(new Reducer.FirstLeast(), ElementKind.I64, axes, key, position);
  }
}
