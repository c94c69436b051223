package dev.culebra;

/**
 * What a formula takes as an operand: a {@link DeviceArray}, or a {@link
 * dev.culebra.primitives.Expr}. No other class may implement it.
 *
 * @param <T> the element type
 */
public interface ArrayLike<T extends Element> {
  /** {@return a new array with the length of each axis} */
  long[] shape();
}
