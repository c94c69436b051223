package dev.culebra.blas;

/** What a triangular matrix has on its main diagonal. */
public enum Diagonal {
  /** The stored elements. */
  NON_UNIT,
  /** Ones. The stored elements are not read. */
  UNIT
}
