package dev.culebra;

import dev.culebra.internal.core.Backing;

/**
 * One element on a device. A routine can write it and the next can read it while the host waits for
 * neither, so such a sequence can be captured in a graph. {@link DeviceArray} says who owns it and
 * which threads may use it.
 *
 * @param <T> the element type
 */
public final class DeviceScalar<T extends Element> extends DeviceArray<T> implements Scalar<T> {
  DeviceScalar(Backing backing, ElementType<T> type, long address) {
    super(backing, type, address);
  }

  @Override
  public String toString() {
    return type + " scalar on " + allocation.device();
  }
}
