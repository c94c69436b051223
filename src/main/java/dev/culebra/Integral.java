package dev.culebra;

/** Signed and unsigned integers of 8 to 64 bits. */
public sealed interface Integral extends Ordered permits I8, I16, I32, I64, U8, U16, U32, U64 {}
