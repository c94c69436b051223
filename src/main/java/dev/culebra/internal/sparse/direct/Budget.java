package dev.culebra.internal.sparse.direct;

import dev.culebra.sparse.FactorsTooLargeException;

/**
 * Refuses factors that Java's heap cannot hold.
 *
 * @param triangles how many the factors have: one for Cholesky's, and two for an LU
 */
record Budget(int parts, int triangles) {
  /** The rest is for the fronts, the matrix and the program. */
  private static final double SHARE = 0.6;

  private static final double HEAP_BYTES = (double) Runtime.getRuntime().maxMemory();

  void requireTriangle(long entries) {
    require((double) triangles * (double) entries);
  }

  /** A front is there beside its children, and then beside its factors. */
  void requireFront(int order) {
    require(2.0 * order * order);
  }

  private void require(double numbers) {
    if (numbers * parts * Double.BYTES > SHARE * HEAP_BYTES) {
      throw new FactorsTooLargeException((long) HEAP_BYTES);
    }
  }
}
