package dev.culebra.internal.sparse;

import static dev.culebra.internal.host.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** An array of 32-bit integers on a device, or 64-bit if wide. Only the host can get and set. */
public record Indices(long address, boolean wide) {
  /** {@return whether numbers up to {@code largest}, and one that is too large, need 64 bits} */
  static boolean needsWide(long largest) {
    return largest >= Integer.MAX_VALUE;
  }

  public MemorySegment pointer() {
    return MemorySegment.ofAddress(address);
  }

  int width() {
    return wide ? Long.BYTES : Integer.BYTES;
  }

  Indices from(long first) {
    return new Indices(address + first * width(), wide);
  }

  public long get(long i) {
    return wide
        ? ALL.get(JAVA_LONG_UNALIGNED, address + i * Long.BYTES)
        : ALL.get(JAVA_INT_UNALIGNED, address + i * Integer.BYTES);
  }

  public void set(long i, long value) {
    if (wide) {
      ALL.set(JAVA_LONG_UNALIGNED, address + i * Long.BYTES, value);
    } else {
      ALL.set(JAVA_INT_UNALIGNED, address + i * Integer.BYTES, (int) value);
    }
  }

  /** {@return the first position in an ascending range that holds at least {@code value}} */
  public long lowerBound(long from, long to, long value) {
    long low = from;
    long high = to;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (get(middle) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
