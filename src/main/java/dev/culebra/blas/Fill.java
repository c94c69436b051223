package dev.culebra.blas;

/** The triangle of a matrix that is stored. Routines neither read nor change the other. */
public enum Fill {
  /** The main diagonal, and what is above it. */
  UPPER,
  /** The main diagonal, and what is below it. */
  LOWER;

  Fill opposite() {
    return this == UPPER ? LOWER : UPPER;
  }
}
