package dev.culebra.blas;

import dev.culebra.ComplexValue;

/**
 * A plane rotation that takes (a, b) to (r, 0). It is immutable. From real numbers, the imaginary
 * parts are 0.
 *
 * @param cosine the cosine
 * @param sine the sine
 * @param r what a becomes
 */
public record Rotation(double cosine, ComplexValue sine, ComplexValue r) {}
