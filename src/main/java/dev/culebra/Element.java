package dev.culebra;

/**
 * What a buffer holds. Element types are markers with no instances: they exist so that javac can
 * refuse a wrong mix of types, and each has a {@code TYPE} constant that stands for it at run time.
 */
public sealed interface Element permits Numeric, Ordered, CarriedBy {}
