package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.view.Axes;
import org.jspecify.annotations.Nullable;

/**
 * The elements of a value along some axes, and their statistics.
 *
 * @param counts the truth value, of the same shape, of whether each element counts; null for all
 */
public record Sample(Node value, @Nullable Node counts, Axes axes) {
  /** {@return some values, with a number for each element that does not count} */
  private Node orElse(Node own, long bits) {
    return counts == null ? own : counts.select(own, own.literal(bits));
  }

  /** {@return how many elements count, as F64} */
  public Node size() {
    return counts == null
        ? Node.constant(ElementKind.F64, Elements.of(ElementKind.F64, axes.count(value.shape())))
        : Folds.wideSum(counts, axes).cast(ElementKind.F64);
  }

  private Node unlessEmpty(Node result, Number otherwise) {
    return counts == null
        ? result
        : Folds.fold(counts, axes, Op.OR)
            .select(result, result.literal(Elements.of(result.kind(), otherwise)));
  }

  public Node sum() {
    return Folds.sum(orElse(value, 0), axes);
  }

  /** Integers are multiplied in 64 bits. */
  public Node product() {
    ElementKind kind = value.kind();
    Node factors = orElse(value, Op.MULTIPLY.identity(kind));
    return kind.isIntegral() && kind.byteSize() < Long.BYTES
        ? RuntimeChecks.narrowed(
            QueuedError.PRODUCT,
            Folds.fold(RuntimeChecks.widened(factors).cast(ElementKind.I64), axes, Op.MULTIPLY),
            kind)
        : Folds.fold(factors, axes, Op.MULTIPLY);
  }

  /** {@return the minimum or the maximum} */
  public Node extreme(Op op) {
    Node found = Folds.fold(orElse(value, op.identity(value.kind())), axes, op);
    return value.kind().isIntegral() ? found : unlessEmpty(found, Double.NaN);
  }

  public Node positionOf(boolean greatest) {
    if (counts == null) {
      return Folds.positionOf(value, axes, greatest);
    }
    // Any stand-in could tie with an element that counts, so the extreme is found first.
    Node best = extreme(greatest ? Op.MAX : Op.MIN);
    Node isBest = value.compare(Op.EQUAL, best).apply(Op.OR, value.compare(Op.EQUAL, value).not());
    return unlessEmpty(Folds.positionOf(isBest.apply(Op.AND, counts), axes, true), -1);
  }

  /** {@return the mean of floats, as F64} */
  public Node mean() {
    return Folds.wideSum(orElse(value, 0), axes).apply(Op.DIVIDE, size());
  }

  /** {@return the variance of floats, as F64, with {@code correction} taken from their number} */
  public Node variance(double correction) {
    Node size = size();
    Node fewer = size.apply(Op.SUBTRACT, size.constant(Double.doubleToRawLongBits(correction)));
    return squaredDeviations().apply(Op.DIVIDE, fewer.apply(Op.MAX, size.literal(0)));
  }

  private Node squaredDeviations() {
    if (value.kind() == ElementKind.F64 || value.count() == 0) {
      return Folds.sumOfSquares(
          orElse(value.cast(ElementKind.F64).apply(Op.SUBTRACT, mean()), 0), axes);
    }
    // Floats take one pass. About an element of their own, no more than log2(count) bits cancel,
    // and the sums have 24 to spare.
    Node centre =
        counts == null
            ? Layouts.corner(value, axes.reduce(value.shape()))
            : mean().cast(value.kind());
    Node shifted = orElse(value.apply(Op.SUBTRACT, centre), 0);
    Node sum = Folds.wideSum(shifted, axes);
    return Folds.sumOfSquares(shifted, axes)
        .apply(Op.SUBTRACT, sum.apply(Op.DIVIDE, size()).apply(Op.MULTIPLY, sum))
        .apply(Op.MAX, sum.literal(0));
  }

  /** {@return the logarithm of the sum of floats' exponentials} */
  public Node logSumExp() {
    Node own = orElse(value, Elements.least(value.kind()));
    Node top = Folds.fold(own, axes, Op.MAX);
    Node zero = top.literal(0);
    Node shift = top.apply(Op.SUBTRACT, top).compare(Op.EQUAL, zero).select(top, zero);
    return Folds.sum(own.apply(Op.SUBTRACT, shift).apply(Op.EXP), axes)
        .apply(Op.LOG)
        .apply(Op.ADD, shift);
  }
}
