package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;

/**
 * Something that multiplies vectors as a matrix would. Whoever makes one owns it, and says which
 * threads may use it.
 *
 * @param <T> the element type
 */
public interface LinearOperator<T extends Numeric<?>> {
  /** {@return the length of an output} */
  long rows();

  /** {@return the length of an input} */
  long cols();

  /**
   * Queues on {@code stream} the work that overwrites {@code y} with this times {@code x}. The two
   * do not overlap, and {@code x} must be left as it is.
   */
  void apply(DeviceStream stream, DeviceVector<T> x, DeviceVector<T> y);

  /**
   * Queues the same for the conjugate transpose. Only LSQR needs it.
   *
   * @throws UnsupportedOperationException unless it is overridden
   */
  default void applyAdjoint(DeviceStream stream, DeviceVector<T> x, DeviceVector<T> y) {
    throw new UnsupportedOperationException(this + " does not implement applyAdjoint");
  }

  /**
   * {@return whether {@link #apply} and {@link #applyAdjoint} may be captured in a graph and
   * replayed} It must then only queue work on its stream, the same each time. It is first called
   * directly, with the same vectors.
   */
  default boolean isCapturable() {
    return false;
  }
}
