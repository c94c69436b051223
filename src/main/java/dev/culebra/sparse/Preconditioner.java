package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;

/**
 * A cheap stand-in for a matrix's inverse. Whoever makes one owns it, and says which threads may
 * use it.
 *
 * @param <T> the element type
 */
@FunctionalInterface
public interface Preconditioner<T extends Numeric<?>> {
  /**
   * Queues on {@code stream} the work that overwrites {@code z} with an approximate solution of A z
   * = r. The two do not overlap, and {@code r} must be left as it is.
   */
  void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z);

  /**
   * {@return whether {@link #apply} may be captured in a graph and replayed} It must then only
   * queue work on its stream, the same each time. It is first called directly, with the same
   * vectors.
   */
  default boolean isCapturable() {
    return false;
  }
}
