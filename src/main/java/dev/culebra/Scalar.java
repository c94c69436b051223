package dev.culebra;

/**
 * A routine's coefficient, such as alpha: a {@link DeviceScalar}, a {@link ComplexValue}, or a real
 * number from {@link #of}. Routines take a {@code Scalar<? super T>}, so a complex value does not
 * compile with real data. A value on the host is immutable, and any thread may use it.
 *
 * @param <T> the element types that it suits
 */
public sealed interface Scalar<T extends Element> permits DeviceScalar, ComplexValue, RealValue {
  /** {@return a real number, for a call whose other coefficient is not a plain double} */
  static Scalar<Numeric<?>> of(double value) {
    return new RealValue(value);
  }
}
