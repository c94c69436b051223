package dev.culebra;

/**
 * A real number on the host, in every precision. It is immutable.
 *
 * @param value the number
 */
public record RealValue(double value) implements Scalar<Numeric<?>> {}
