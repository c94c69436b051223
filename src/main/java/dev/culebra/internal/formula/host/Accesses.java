package dev.culebra.internal.formula.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.view.Memory;

/**
 * What {@link Memory} does, with a body for each width. The JIT does not inline the arm of a shared
 * method that its profile has seldom seen, even where it is the only one left.
 */
final class Accesses {
  private Accesses() {}

  /** Writes an element. */
  interface Store {
    void set(long address, long bits);
  }

  /** {@return the load from an address, plus an index times a step} */
  static Arithmetic.Body load(ElementKind kind) {
    long mask = kind.isUnsigned() ? Elements.greatest(kind) : -1;
    return switch (kind.byteSize()) {
      case Long.BYTES -> (at, i, step) -> ALL.get(JAVA_LONG_UNALIGNED, at + i * step);
      case Integer.BYTES -> (at, i, step) -> ALL.get(JAVA_INT_UNALIGNED, at + i * step) & mask;
      case Short.BYTES -> (at, i, step) -> ALL.get(JAVA_SHORT_UNALIGNED, at + i * step) & mask;
      default -> (at, i, step) -> ALL.get(JAVA_BYTE, at + i * step) & mask;
    };
  }

  static Store store(ElementKind kind) {
    return switch (kind.byteSize()) {
      case Long.BYTES -> (at, bits) -> ALL.set(JAVA_LONG_UNALIGNED, at, bits);
      case Integer.BYTES -> (at, bits) -> ALL.set(JAVA_INT_UNALIGNED, at, (int) bits);
      case Short.BYTES -> (at, bits) -> ALL.set(JAVA_SHORT_UNALIGNED, at, (short) bits);
      default -> (at, bits) -> ALL.set(JAVA_BYTE, at, (byte) bits);
    };
  }
}
