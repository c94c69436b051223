package dev.culebra;

/**
 * {@link F32} or {@link F64}.
 *
 * @param <R> the type itself
 */
public sealed interface Real<R extends Real<R>> extends Numeric<R>, Ordered permits F32, F64 {}
