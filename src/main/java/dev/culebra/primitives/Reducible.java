package dev.culebra.primitives;

import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Sample;
import dev.culebra.internal.view.Axes;
import org.jspecify.annotations.Nullable;

/**
 * Elements to be reduced: all of an {@link Expr}, or those that {@link Expr#where} or {@link
 * Expr#skippingNaN} leaves. A reduction keeps its axes, with length 1. NaN spreads through each.
 *
 * <p>Naming no axis, or one twice, throws {@link IllegalArgumentException}; so does a statistic
 * that needs a float type, from the mean on, for integers. This is immutable and holds no resource,
 * and any thread may use it. Nothing here blocks.
 *
 * @param <T> the type of the elements
 */
public sealed class Reducible<T extends Ordered> permits Expr {
  final Node node;
  private final @Nullable Node counts;
  private final double correction;

  Reducible(Node node, @Nullable Node counts, double correction) {
    this.node = node;
    this.counts = counts;
    this.correction = correction;
  }

  /**
   * {@return the same elements, whose variance divides by so many fewer than they are} That is
   * NumPy's {@code ddof}: 1 gives a sample's.
   */
  public final Reducible<T> correctedBy(double correction) {
    return new Reducible<>(node, counts, correction);
  }

  /**
   * {@return the sum along some axes} Floats are added as if in double, and integers in 64 bits.
   */
  public final Expr<T> sumAlong(int... axes) {
    return new Expr<>(along(axes).sum());
  }

  /** {@return {@link #sumAlong} all axes} */
  public final Expr<T> sumAll() {
    return new Expr<>(all().sum());
  }

  /** {@return the product along some axes} Integers are multiplied in 64 bits. */
  public final Expr<T> productAlong(int... axes) {
    return new Expr<>(along(axes).product());
  }

  /** {@return {@link #productAlong} all axes} */
  public final Expr<T> productAll() {
    return new Expr<>(all().product());
  }

  /**
   * {@return the minimum along some axes} That of none is the type's greatest value, or ∞; but NaN
   * where all floats were left out.
   */
  public final Expr<T> minAlong(int... axes) {
    return new Expr<>(along(axes).extreme(Op.MIN));
  }

  /** {@return {@link #minAlong} all axes} */
  public final Expr<T> minAll() {
    return new Expr<>(all().extreme(Op.MIN));
  }

  /**
   * {@return the maximum along some axes} That of none is the type's least value, or −∞; but NaN
   * where all floats were left out.
   */
  public final Expr<T> maxAlong(int... axes) {
    return new Expr<>(along(axes).extreme(Op.MAX));
  }

  /** {@return {@link #maxAlong} all axes} */
  public final Expr<T> maxAll() {
    return new Expr<>(all().extreme(Op.MAX));
  }

  /**
   * {@return the first position of the minimum along some axes} It counts row by row, and is -1
   * among none.
   */
  public final Expr<I64> argminAlong(int... axes) {
    return new Expr<>(along(axes).positionOf(false));
  }

  /** {@return {@link #argminAlong} all axes} */
  public final Expr<I64> argminAll() {
    return new Expr<>(all().positionOf(false));
  }

  /**
   * {@return the first position of the maximum along some axes} It counts row by row, and is -1
   * among none.
   */
  public final Expr<I64> argmaxAlong(int... axes) {
    return new Expr<>(along(axes).positionOf(true));
  }

  /** {@return {@link #argmaxAlong} all axes} */
  public final Expr<I64> argmaxAll() {
    return new Expr<>(all().positionOf(true));
  }

  /** {@return the mean along some axes} */
  public final Expr<T> meanAlong(int... axes) {
    return narrowed(real("mean", along(axes)).mean());
  }

  /** {@return {@link #meanAlong} all axes} */
  public final Expr<T> meanAll() {
    return narrowed(real("mean", all()).mean());
  }

  /** {@return the mean square about the mean along some axes} */
  public final Expr<T> varianceAlong(int... axes) {
    return narrowed(real("variance", along(axes)).variance(correction));
  }

  /** {@return {@link #varianceAlong} all axes} */
  public final Expr<T> varianceAll() {
    return narrowed(real("variance", all()).variance(correction));
  }

  /** {@return the root of the variance along some axes} */
  public final Expr<T> standardDeviationAlong(int... axes) {
    return narrowed(real("deviation", along(axes)).variance(correction).apply(Op.SQRT));
  }

  /** {@return {@link #standardDeviationAlong} all axes} */
  public final Expr<T> standardDeviationAll() {
    return narrowed(real("deviation", all()).variance(correction).apply(Op.SQRT));
  }

  /**
   * {@return the logarithm of the sum of the exponentials along some axes} It does not overflow.
   */
  public final Expr<T> logSumExpAlong(int... axes) {
    return new Expr<>(real("logarithm", along(axes)).logSumExp());
  }

  /** {@return {@link #logSumExpAlong} all axes} */
  public final Expr<T> logSumExpAll() {
    return new Expr<>(real("logarithm", all()).logSumExp());
  }

  /**
   * {@return some quantiles along an axis, which then has one element for each} Each lies on the
   * line between the two nearest elements, as by NumPy's default. They take scratch memory.
   *
   * @throws IllegalArgumentException unless there are some shares, each from 0 to 1
   */
  public final Expr<T> quantileAlong(int axis, double... shares) {
    return new Expr<>(Rankings.quantiles(real("quantile", along(axis)), shares));
  }

  private Sample along(int... axes) {
    return new Sample(node, counts, axesOf(node, axes));
  }

  static Axes axesOf(Node value, int... axes) {
    if (axes.length == 0) {
      throw new IllegalArgumentException("a reduction along axes must name one; or reduce all");
    }
    return Axes.of(value.shape(), axes);
  }

  private Sample all() {
    return new Sample(node, counts, Axes.ALL);
  }

  private Sample real(String statistic, Sample sample) {
    if (node.kind().isIntegral()) {
      throw new IllegalArgumentException(
          "a %s of %s is no integer; cast it first".formatted(statistic, node.kind()));
    }
    return sample;
  }

  private Expr<T> narrowed(Node wide) {
    return new Expr<>(wide.cast(node.kind()));
  }
}
