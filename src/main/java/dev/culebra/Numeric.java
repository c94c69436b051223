package dev.culebra;

/**
 * The four precisions of BLAS and the sparse routines.
 *
 * @param <R> the real type of the same precision, which a norm has
 */
public sealed interface Numeric<R extends Real<R>> extends Element permits Real, Complex {}
