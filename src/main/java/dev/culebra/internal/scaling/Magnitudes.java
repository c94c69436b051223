package dev.culebra.internal.scaling;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Real;
import dev.culebra.primitives.ComplexExpr;
import dev.culebra.primitives.Expr;

/** The sizes of a view's elements as a formula of doubles, whatever its precision. */
public final class Magnitudes {
  private Magnitudes() {}

  /** {@return the size of each element: that of its larger part, if it is complex} */
  @SuppressWarnings("unchecked") // the kind names the type
  public static Expr<F64> of(DeviceArray<?> view) {
    return switch (view.type().kind()) {
      case F32 -> Expr.of((DeviceArray<F32>) view).abs().cast(F64.TYPE);
      case C64 -> larger(ComplexExpr.of((DeviceArray<C64>) view));
      case C128 -> larger(ComplexExpr.of((DeviceArray<C128>) view));
      default -> Expr.of((DeviceArray<F64>) view).abs();
    };
  }

  private static <R extends Real<R>> Expr<F64> larger(ComplexExpr<R> z) {
    return z.re().abs().max(z.im().abs()).cast(F64.TYPE);
  }

  /** {@return the least of some sizes that is not 0, or the greatest double} */
  public static Expr<F64> leastPositive(Expr<F64> sizes) {
    return sizes.greaterThan(0).select(sizes, Double.MAX_VALUE).minAll();
  }
}
