package dev.culebra.internal.formula.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.view.Memory;

/**
 * What {@link Memory} does, for a constant type, with no call that the JIT could leave in place.
 * See {@link Arithmetic}.
 */
interface Accesses extends Arithmetic.Body {
  /** Loads the element that is an index times a step from an address. */
  @Override
  long apply(long address, long index, long step);

  void store(long address, long bits);

  static Accesses of(ElementKind kind) {
    long mask = Arithmetic.maskOf(kind);
    return switch (kind.byteSize()) {
      case Long.BYTES -> new Longs();
      case Integer.BYTES -> new Ints(mask);
      case Short.BYTES -> new Shorts(mask);
      default -> new Bytes(mask);
    };
  }

  record Longs() implements Accesses {
    @Override
    public long apply(long address, long index, long step) {
      return ALL.get(JAVA_LONG_UNALIGNED, address + index * step);
    }

    @Override
    public void store(long address, long bits) {
      ALL.set(JAVA_LONG_UNALIGNED, address, bits);
    }
  }

  record Ints(long mask) implements Accesses {
    @Override
    public long apply(long address, long index, long step) {
      return ALL.get(JAVA_INT_UNALIGNED, address + index * step) & mask;
    }

    @Override
    public void store(long address, long bits) {
      ALL.set(JAVA_INT_UNALIGNED, address, (int) bits);
    }
  }

  record Shorts(long mask) implements Accesses {
    @Override
    public long apply(long address, long index, long step) {
      return ALL.get(JAVA_SHORT_UNALIGNED, address + index * step) & mask;
    }

    @Override
    public void store(long address, long bits) {
      ALL.set(JAVA_SHORT_UNALIGNED, address, (short) bits);
    }
  }

  record Bytes(long mask) implements Accesses {
    @Override
    public long apply(long address, long index, long step) {
      return ALL.get(JAVA_BYTE, address + index * step) & mask;
    }

    @Override
    public void store(long address, long bits) {
      ALL.set(JAVA_BYTE, address, (byte) bits);
    }
  }
}
