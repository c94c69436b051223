package dev.culebra.internal.view;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Cpp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** An array of 32-bit integers on a device, or 64-bit if wide. Only the host can get and set. */
@Cpp(
    """
    METHOD index_t operator[](index_t i) const {
      return wide ? ((const index_t*)address)[i] : ((const int*)address)[i];
    }
    METHOD void set(index_t i, index_t value) const {
      if (wide) ((index_t*)address)[i] = value;
      else ((int*)address)[i] = (int)value;
    }
    METHOD void lower(index_t i, index_t value) const {
      if (value < (*this)[i]) atomicMin((unsigned long long*)address + i, (unsigned long long)value);
    }
    METHOD index_t exchange(index_t i, index_t expected, index_t value) const {
      typedef unsigned long long word;
      return wide ? (index_t)atomicCAS((word*)address + i, (word)expected, (word)value)
                  : atomicCAS((int*)address + i, (int)expected, (int)value);
    }
    METHOD index_t lower_bound(index_t low, index_t high, index_t value) const {
      while (low < high) {
        index_t middle = (low + high) / 2;
        if ((*this)[middle] < value) low = middle + 1;
        else high = middle;
      }
      return low;
    }
    """)
public record Indices(long address, boolean wide) {
  private static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
  private static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();

  /** Stands for an operand that is left out. */
  public static final Indices NONE = new Indices(0, false);

  /** {@return whether numbers up to {@code largest}, and one that is too large, need 64 bits} */
  public static boolean needsWide(long largest) {
    return largest >= Integer.MAX_VALUE;
  }

  public boolean isPresent() {
    return address != 0;
  }

  public MemorySegment pointer() {
    return MemorySegment.ofAddress(address);
  }

  public int width() {
    return wide ? Long.BYTES : Integer.BYTES;
  }

  public ElementKind kind() {
    return wide ? ElementKind.I64 : ElementKind.I32;
  }

  public Strided vector(long length) {
    return Strided.vector(kind(), address, length, 1);
  }

  public Indices from(long first) {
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

  /** Lowers a wide element to {@code value}, which is not negative, while other items do so too. */
  public void lower(long i, long value) {
    for (long seen = get(i); value < seen; ) {
      long found = exchange(i, seen, value);
      seen = found == seen ? value : found;
    }
  }

  /** {@return what an element was} If that is as expected, it is set, in one atomic step. */
  public long exchange(long i, long expected, long value) {
    long at = address + i * width();
    return wide
        ? (long) LONGS.compareAndExchange(ALL, at, expected, value)
        : (int) INTS.compareAndExchange(ALL, at, (int) expected, (int) value);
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
