package dev.culebra.spark;

import dev.culebra.ArrayLike;
import dev.culebra.I32;
import dev.culebra.Ordered;
import dev.culebra.primitives.Condition;
import dev.culebra.primitives.Expr;

/**
 * A column of numbers that may be null, as formulas. It holds no memory of its own, and any thread
 * may use it.
 *
 * @param values what they are where they are present. An uploaded column has 0 under each null.
 * @param present where they are not null
 * @param <T> the element type
 */
public record DeviceColumn<T extends Ordered>(Expr<T> values, Condition present) {
  /** {@return a column with no nulls} */
  public static <T extends Ordered> DeviceColumn<T> of(ArrayLike<T> values) {
    return new DeviceColumn<>(Expr.of(values), Expr.constant(I32.TYPE, 1).equalTo(1));
  }
}
