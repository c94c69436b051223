package dev.culebra.primitives;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.I64;
import dev.culebra.Ordered;

/**
 * The distinct keys of an array, from {@link Primitives#distinct}. Its arrays are owned as any
 * buffer is, and any thread may use it.
 *
 * @param <T> the type of the keys
 * @param keys each key once, ascending
 * @param codes for each element of the array, the position of its key in those
 * @param counts how often each key occurs
 */
public record Distinct<T extends Ordered>(
    DeviceBuffer<T> keys, DeviceArray<I64> codes, DeviceBuffer<I64> counts)
    implements AutoCloseable {
  /** Closes its arrays. */
  @Override
  public void close() {
    keys.close();
    codes.close();
    counts.close();
  }
}
