package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceArray;
import dev.culebra.ElementKind;
import dev.culebra.Real;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.function.UnaryOperator;

/**
 * A complex formula, as a pair of real ones. It is immutable and holds no resource, and any thread
 * may use it. Nothing here blocks. Shapes that do not broadcast throw {@link
 * IllegalArgumentException}.
 *
 * @param <R> the type of the parts
 * @param re the real part
 * @param im the imaginary part
 */
public record ComplexExpr<R extends Real<R>>(Expr<R> re, Expr<R> im) {
  /** {@return the elements of a view, which are read when the formula is evaluated} */
  public static <R extends Real<R>> ComplexExpr<R> of(DeviceArray<? extends Complex<R>> view) {
    ComplexExpr<R> stored =
        new ComplexExpr<>(
            new Expr<R>(Layouts.view(part(view, 0))), new Expr<R>(Layouts.view(part(view, 1))));
    return stored.asStoredIn(view);
  }

  /** {@return the number with this magnitude and angle} */
  public static <R extends Real<R>> ComplexExpr<R> polar(
      ArrayLike<R> magnitude, ArrayLike<R> angle) {
    return new ComplexExpr<>(Maths.cos(angle), Maths.sin(angle)).times(magnitude);
  }

  /** {@return {@code this + other}} */
  public ComplexExpr<R> plus(ComplexExpr<R> other) {
    return new ComplexExpr<>(re.plus(other.re), im.plus(other.im));
  }

  /** {@return {@code this - other}} */
  public ComplexExpr<R> minus(ComplexExpr<R> other) {
    return new ComplexExpr<>(re.minus(other.re), im.minus(other.im));
  }

  /** {@return {@code this * other}} */
  public ComplexExpr<R> times(ComplexExpr<R> other) {
    return new ComplexExpr<>(
        re.times(other.re).minus(im.times(other.im)), re.times(other.im).plus(im.times(other.re)));
  }

  /** {@return both parts times a real number} */
  public ComplexExpr<R> times(ArrayLike<R> factor) {
    return new ComplexExpr<>(re.times(factor), im.times(factor));
  }

  /** {@return {@code this * factor}} */
  public ComplexExpr<R> times(ComplexValue factor) {
    return times(new ComplexExpr<>(re.constant(factor.re()), re.constant(factor.im())));
  }

  /** {@return {@code this / other}, even where the squares of the parts would overflow} */
  public ComplexExpr<R> dividedBy(ComplexExpr<R> other) {
    // Smith's method, as NumPy has it, with both sides halved where their sums might overflow.
    Condition isFlat = other.re.abs().atLeast(other.im.abs());
    Expr<R> larger = isFlat.select(other.re, other.im);
    Expr<R> smaller = isFlat.select(other.im, other.re);
    Condition isZero = larger.equalTo(re.literal(0)).and(smaller.equalTo(larger));
    Expr<R> ratio = smaller.dividedBy(larger);
    Expr<R> scale = larger.abs().greaterThan(re.literal(2)).select(re.literal(0.5), re.literal(1));
    Expr<R> divisor =
        isZero.select(re.literal(0), larger.times(scale).plus(smaller.times(scale).times(ratio)));
    ComplexExpr<R> own = times(scale);
    ComplexExpr<R> turned = own.times(ratio);
    return new ComplexExpr<>(
        isZero
            .select(re, isFlat.select(own.re.plus(turned.im), turned.re.plus(own.im)))
            .dividedBy(divisor),
        isZero
            .select(im, isFlat.select(own.im.minus(turned.re), turned.im.minus(own.re)))
            .dividedBy(divisor));
  }

  /** {@return {@code -this}} */
  public ComplexExpr<R> negate() {
    return new ComplexExpr<>(re.negate(), im.negate());
  }

  /** {@return the complex conjugate} */
  public ComplexExpr<R> conjugate() {
    return new ComplexExpr<>(re, im.negate());
  }

  /** {@return the magnitude} */
  public Expr<R> abs() {
    return Maths.hypot(re, im);
  }

  /** {@return the angle from the positive real axis, from -π to π} */
  public Expr<R> argument() {
    return Maths.atan2(im, re);
  }

  /** {@return e to the power of this} */
  public ComplexExpr<R> exp() {
    // The magnitude may overflow where a part does not, so a large one is applied in two halves.
    Condition isLarge = re.greaterThan(re.literal(re.node.kind() == ElementKind.F32 ? 88 : 709));
    Expr<R> first = Maths.exp(isLarge.select(re.times(re.literal(0.5)), re));
    Expr<R> infinity = re.literal(Double.POSITIVE_INFINITY);
    Condition hasNoAngle = im.isFinite().not();
    Expr<R> angle = hasNoAngle.and(re.equalTo(infinity.negate())).select(re.literal(0), im);
    ComplexExpr<R> result = polar(first, angle).times(isLarge.select(first, re.literal(1)));
    return new ComplexExpr<>(
        hasNoAngle.and(re.equalTo(infinity)).select(re, result.re),
        im.equalTo(re.literal(0)).select(im, result.im));
  }

  /**
   * {@return the sums along some axes, which keep a length of 1}
   *
   * @throws IndexOutOfBoundsException if there is no such axis
   */
  public ComplexExpr<R> sumAlong(int... axes) {
    return map(part -> part.sumAlong(axes));
  }

  /** {@return the matrix product, as {@link Expr#matmul} has it} */
  public ComplexExpr<R> matmul(ComplexExpr<R> other) {
    ComplexExpr<R> right = other.map(UnaryOperator.identity());
    ComplexExpr<R> byRe = map(part -> part.matmul(right.re));
    ComplexExpr<R> byIm = map(part -> part.matmul(right.im));
    return new ComplexExpr<>(byRe.re.minus(byIm.im), byRe.im.plus(byIm.re));
  }

  /**
   * {@return what a linear function makes of each part} This is how a complex formula is reshaped,
   * sliced or scanned: {@code z.map(part -> part.roll(0, 1))}.
   */
  public ComplexExpr<R> map(UnaryOperator<Expr<R>> function) {
    long[] shape = shape();
    return new ComplexExpr<>(
        function.apply(re.broadcast(shape)), function.apply(im.broadcast(shape)));
  }

  /** {@return a new array with the length of each axis} */
  public long[] shape() {
    return Shapes.broadcast(re.shape(), im.shape());
  }

  /**
   * {@return an assignment of this to {@code out}}
   *
   * @throws IllegalArgumentException as {@link Expr#into} does
   */
  public Assignment into(DeviceArray<? extends Complex<R>> out) {
    return new Assignment(
        Output.fitted(re.node, part(out, 0)), Output.fitted(asStoredIn(out).im.node, part(out, 1)));
  }

  private ComplexExpr<R> asStoredIn(DeviceArray<?> view) {
    return Region.of(view).conjugated() ? conjugate() : this;
  }

  private static Region part(DeviceArray<?> view, int number) {
    return Region.of(view)
        .part(view.type().kind() == ElementKind.C64 ? ElementKind.F32 : ElementKind.F64, number);
  }
}
