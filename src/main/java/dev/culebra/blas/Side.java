package dev.culebra.blas;

/** On which side of the other matrix a square or diagonal factor stands. */
public enum Side {
  /** The product is {@code a b}. */
  LEFT,
  /** The product is {@code b a}. */
  RIGHT
}
