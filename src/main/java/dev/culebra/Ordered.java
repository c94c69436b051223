package dev.culebra;

/** The types that the parallel primitives sort and compute with: integers, float and double. */
public sealed interface Ordered extends Element permits Integral, Real {}
