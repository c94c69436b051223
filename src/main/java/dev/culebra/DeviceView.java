package dev.culebra;

/**
 * Elements on a device in any shape: a scalar, a vector, a matrix or a {@link DeviceArray}. Nothing
 * here blocks.
 *
 * @param <T> the element type
 */
public sealed interface DeviceView<T extends Element> permits DeviceMemory, DeviceArray {
  /** {@return the element type} */
  ElementType<T> type();

  /**
   * {@return a view of the same elements, with no axis for a scalar, one for a vector and two for a
   * matrix}
   *
   * @throws IllegalStateException if this is a conjugated view, which an array cannot be
   */
  DeviceArray<T> asArray();
}
