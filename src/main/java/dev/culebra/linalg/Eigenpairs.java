package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.Numeric;

/**
 * The eigenvalues and eigenvectors of a matrix, or of each of a stack. The stream or {@link
 * dev.culebra.Scope} that made the arrays owns them.
 *
 * @param <V> the type of the values
 * @param <T> the type of the vectors
 * @param values along the last axis
 * @param vectors one in each column, in the order of the values
 */
public record Eigenpairs<V extends Numeric<?>, T extends Numeric<?>>(
    DeviceArray<V> values, DeviceArray<T> vectors) implements AutoCloseable {
  /** Closes its arrays. Closing again does nothing. It does not block. */
  @Override
  public void close() {
    values.close();
    vectors.close();
  }
}
