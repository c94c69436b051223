package dev.culebra.sparse;

import dev.culebra.CulebraException;
import dev.culebra.OutOfDeviceMemoryException;

/**
 * A sparse matrix's factors would not fit in the device or in Java's heap, so they were not
 * computed.
 */
public final class FactorsTooLargeException extends CulebraException {
  private static final long serialVersionUID = 1;

  /** Makes an exception for a heap of so many bytes. */
  public FactorsTooLargeException(long heapBytes) {
    super(
        "the factors of this matrix would not fit in Java's heap of %d MiB; raise -Xmx, or use an iterative solver"
            .formatted(heapBytes >> 20));
  }

  /** Makes an exception for a device that refused their memory. */
  public FactorsTooLargeException(OutOfDeviceMemoryException refusal) {
    super(
        "the factors of this matrix would not fit; use an iterative solver: "
            + refusal.getMessage(),
        refusal);
  }
}
