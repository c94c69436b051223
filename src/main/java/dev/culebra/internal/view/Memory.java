package dev.culebra.internal.view;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import java.lang.foreign.MemorySegment;

/** Reads and writes elements as {@link Elements}. The call in progress keeps the memory alive. */
public final class Memory {
  private Memory() {}

  public static long get(Strided span, long index) {
    return load(span.kind(), span.addressOf(index));
  }

  public static void set(Strided span, long index, long bits) {
    store(span.kind(), span.addressOf(index), bits);
  }

  /** Copies element {@code from} of one span to element {@code to} of another, if they exist. */
  public static void move(Strided source, long from, Strided target, long to) {
    if (source.isPresent()) {
      set(target, to, get(source, from));
    }
  }

  /** Copies a contiguous span, if it exists. */
  public static void copy(Strided source, Strided target) {
    if (source.isPresent() && source.address() != target.address()) {
      long bytes = source.byteSize();
      MemorySegment.copy(ALL, source.address(), ALL, target.address(), bytes);
    }
  }

  // The JIT folds these tests for a constant kind, which it cannot do with a switch on an enum.
  public static long load(ElementKind kind, long address) {
    if (isLong(kind)) {
      return ALL.get(JAVA_LONG_UNALIGNED, address);
    }
    if (isInt(kind)) {
      return ALL.get(JAVA_INT_UNALIGNED, address) & (kind == ElementKind.U32 ? 0xffffffffL : -1);
    }
    if (isShort(kind)) {
      return ALL.get(JAVA_SHORT_UNALIGNED, address) & (kind == ElementKind.U16 ? 0xffff : -1);
    }
    return ALL.get(JAVA_BYTE, address) & (kind == ElementKind.U8 ? 0xff : -1);
  }

  public static void store(ElementKind kind, long address, long bits) {
    if (isLong(kind)) {
      ALL.set(JAVA_LONG_UNALIGNED, address, bits);
    } else if (isInt(kind)) {
      ALL.set(JAVA_INT_UNALIGNED, address, (int) bits);
    } else if (isShort(kind)) {
      ALL.set(JAVA_SHORT_UNALIGNED, address, (short) bits);
    } else {
      ALL.set(JAVA_BYTE, address, (byte) bits);
    }
  }

  private static boolean isLong(ElementKind kind) {
    return kind == ElementKind.F64 || kind == ElementKind.I64 || kind == ElementKind.U64;
  }

  private static boolean isInt(ElementKind kind) {
    return kind == ElementKind.I32 || kind == ElementKind.F32 || kind == ElementKind.U32;
  }

  private static boolean isShort(ElementKind kind) {
    return kind == ElementKind.I16 || kind == ElementKind.U16;
  }
}
