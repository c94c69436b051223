package dev.culebra.sparse;

import dev.culebra.CulebraException;

/** Java's heap could not hold a sparse matrix's factors, so they were not computed. */
public final class FactorsTooLargeException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** Makes an exception for a heap of so many bytes. */
  public FactorsTooLargeException(long heapBytes) {
    super(
        "the factors of this matrix would not fit in Java's heap of %d MiB; raise -Xmx, or use an iterative solver"
            .formatted(heapBytes >> 20));
  }
}
