package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.I64;
import dev.culebra.Ordered;

/**
 * The first few of each row in some order, from {@link Primitives#topK}. Its arrays are owned as
 * any buffer is, and any thread may use it.
 *
 * @param <T> the type of the values
 * @param values those elements
 * @param indices their positions in their rows
 */
public record TopK<T extends Ordered>(DeviceArray<T> values, DeviceArray<I64> indices)
    implements AutoCloseable {
  /** Closes its arrays. */
  @Override
  public void close() {
    values.close();
    indices.close();
  }
}
