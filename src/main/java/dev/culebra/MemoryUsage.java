package dev.culebra;

import java.io.Serializable;

/**
 * A device's memory at one moment. It is immutable.
 *
 * @param usedBytes what open buffers and the library's own workspaces hold
 * @param peakBytes the highest {@code usedBytes} so far
 * @param reservedBytes what the pool has taken from the system, used or kept for reuse
 * @param leakedBytes the part of {@code usedBytes} that the program is known to have dropped
 *     without closing; it is freed when memory is needed, unless its address was handed out
 * @param limitBytes the most that {@code usedBytes} may be
 * @param freeBytes what no process has taken
 */
public record MemoryUsage(
    long usedBytes,
    long peakBytes,
    long reservedBytes,
    long leakedBytes,
    long limitBytes,
    long freeBytes)
    implements Serializable {
  @Override
  public String toString() {
    return "%d bytes in use (%d of them never closed), limit %d, %d reserved, %d free on the device"
        .formatted(usedBytes, leakedBytes, limitBytes, reservedBytes, freeBytes);
  }
}
