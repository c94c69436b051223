package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.F64;
import dev.culebra.I64;

/**
 * Counts in bins, from {@link Primitives#histogram(ArrayLike, int)}. Its arrays are owned as any
 * buffer is, and any thread may use it.
 *
 * @param counts how many samples each bin has
 * @param edges one more than there are bins
 */
public record Histogram(DeviceBuffer<I64> counts, DeviceBuffer<F64> edges)
    implements AutoCloseable {
  /** Closes its arrays. */
  @Override
  public void close() {
    counts.close();
    edges.close();
  }
}
