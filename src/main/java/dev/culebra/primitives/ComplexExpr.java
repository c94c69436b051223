package dev.culebra.primitives;

import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceView;
import dev.culebra.ElementKind;
import dev.culebra.Real;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;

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
  public static <R extends Real<R>> ComplexExpr<R> of(DeviceView<? extends Complex<R>> view) {
    ComplexExpr<R> stored =
        new ComplexExpr<>(
            new Expr<R>(Formulas.view(part(view, 0))), new Expr<R>(Formulas.view(part(view, 1))));
    return stored.asStoredIn(view);
  }

  /** {@return the number with this magnitude and angle} */
  public static <R extends Real<R>> ComplexExpr<R> polar(Expr<R> magnitude, Expr<R> angle) {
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
  public ComplexExpr<R> times(Expr<R> factor) {
    return new ComplexExpr<>(re.times(factor), im.times(factor));
  }

  /** {@return {@code this * factor}} */
  public ComplexExpr<R> times(ComplexValue factor) {
    return times(new ComplexExpr<>(re.constant(factor.re()), re.constant(factor.im())));
  }

  /** {@return {@code this / other}, even where the squares of the parts would overflow} */
  public ComplexExpr<R> dividedBy(ComplexExpr<R> other) {
    Expr<R> scale = other.re.abs().max(other.im.abs());
    ComplexExpr<R> unit = other.over(scale);
    return over(scale)
        .times(unit.conjugate())
        .over(unit.re.times(unit.re).plus(unit.im.times(unit.im)));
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
    return polar(Maths.exp(re), im);
  }

  /**
   * {@return the sums along an axis, which keeps a length of 1}
   *
   * @throws IndexOutOfBoundsException if there is no such axis
   */
  public ComplexExpr<R> sumAlong(int axis) {
    long[] shape = Shapes.broadcast(re.node.shape(), im.node.shape());
    return new ComplexExpr<>(
        new Expr<R>(Formulas.broadcast(re.node, shape)).sumAlong(axis),
        new Expr<R>(Formulas.broadcast(im.node, shape)).sumAlong(axis));
  }

  /**
   * {@return an assignment of this to {@code out}}
   *
   * @throws IllegalArgumentException as {@link Expr#into} does
   */
  public Assignment into(DeviceView<? extends Complex<R>> out) {
    return new Assignment(
        Planner.Output.fitted(re.node, part(out, 0)),
        Planner.Output.fitted(asStoredIn(out).im.node, part(out, 1)));
  }

  private ComplexExpr<R> over(Expr<R> divisor) {
    return new ComplexExpr<>(re.dividedBy(divisor), im.dividedBy(divisor));
  }

  private ComplexExpr<R> asStoredIn(DeviceView<?> view) {
    return view instanceof DeviceMatrix<?> matrix && matrix.isConjugated() ? conjugate() : this;
  }

  private static Region part(DeviceView<?> view, int number) {
    return Region.of(view)
        .part(view.type().kind() == ElementKind.C64 ? ElementKind.F32 : ElementKind.F64, number);
  }
}
