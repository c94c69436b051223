package dev.culebra.blas;

/**
 * A modified Givens transformation H, which takes (x, y) to (h11 x + h12 y, h21 x + h22 y), and
 * what {@link Blas#rotmg(double, double, double, double)} made of its arguments. It is immutable.
 *
 * @param h11 H's upper left element
 * @param h12 its upper right one
 * @param h21 its lower left one
 * @param h22 its lower right one
 * @param d1 the new first scale factor
 * @param d2 the new second one
 * @param x1 the new first component; the second is 0
 */
public record ModifiedRotation(
    double h11, double h12, double h21, double h22, double d1, double d2, double x1) {}
