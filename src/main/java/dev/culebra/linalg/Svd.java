package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.Numeric;
import dev.culebra.Real;

/**
 * The thin SVD, a = u diag(values) vh, of a matrix or of each of a stack. The stream or {@link
 * dev.culebra.Scope} that made the arrays owns them.
 *
 * @param <R> the real type
 * @param <T> the element type
 * @param u a left singular vector in each column
 * @param values descending along the last axis
 * @param vh the adjoint of a right singular vector in each row
 */
public record Svd<R extends Real<R>, T extends Numeric<R>>(
    DeviceArray<T> u, DeviceArray<R> values, DeviceArray<T> vh) implements AutoCloseable {
  /** Closes its arrays. Closing again does nothing. It does not block. */
  @Override
  public void close() {
    u.close();
    values.close();
    vh.close();
  }
}
