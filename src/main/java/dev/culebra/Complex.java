package dev.culebra;

/**
 * {@link C64} or {@link C128}, stored as the real part followed by the imaginary part.
 *
 * @param <R> the type of each part
 */
public sealed interface Complex<R extends Real<R>> extends Numeric<R> permits C64, C128 {}
