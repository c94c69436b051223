package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.Numeric;

/**
 * The determinants of a stack, in the shape of its batch. The stream or {@link dev.culebra.Scope}
 * that made the arrays owns them.
 *
 * @param <T> the element type
 * @param values which may overflow to an infinity, or underflow to 0
 * @param signs each value over its absolute value, or 0
 * @param logAbs the natural logarithm of each absolute value; minus infinity for 0
 */
public record Determinants<T extends Numeric<?>>(
    DeviceArray<T> values, DeviceArray<T> signs, DeviceArray<F64> logAbs) implements AutoCloseable {
  /** Closes its arrays. Closing again does nothing. It does not block. */
  @Override
  public void close() {
    values.close();
    signs.close();
    logAbs.close();
  }
}
