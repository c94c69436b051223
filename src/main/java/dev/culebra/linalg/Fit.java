package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.Numeric;

/**
 * A solution by least squares. The stream or {@link dev.culebra.Scope} that made x owns it.
 *
 * @param <T> the element type
 * @param x a vector or a matrix, as the right-hand side was
 * @param rank that of the matrix
 */
public record Fit<T extends Numeric<?>>(DeviceArray<T> x, long rank) implements AutoCloseable {
  /** Closes x. Closing again does nothing. It does not block. */
  @Override
  public void close() {
    x.close();
  }
}
