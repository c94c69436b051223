package dev.culebra.internal.host;

import static dev.culebra.internal.host.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.culebra.internal.Bits;
import dev.culebra.internal.Block;
import java.lang.foreign.MemorySegment;

/** Strided fills and copies on the host. */
final class HostBlocks {
  private HostBlocks() {}

  static void fill(Block target, Bits value) {
    int width = target.width();
    if (target.isContiguous() && value.isOneByte(width)) {
      ALL.asSlice(target.address(), target.byteSize()).fill((byte) value.low());
      return;
    }
    for (long column = 0; column < target.columns(); column++) {
      long start = target.address() + column * target.columnStep();
      for (long row = 0; row < target.rows(); row++) {
        store(start + row * target.rowStep(), width, value.low(), value.high());
      }
    }
  }

  static void copy(Block source, Block target, Bits flip) {
    int width = target.width();
    boolean byColumn =
        flip.equals(Bits.ZERO) && source.rowStep() == width && target.rowStep() == width;
    for (long column = 0; column < target.columns(); column++) {
      long from = source.address() + column * source.columnStep();
      long to = target.address() + column * target.columnStep();
      if (byColumn) {
        copyBytes(from, to, target.rows() * width);
        continue;
      }
      for (long row = 0; row < target.rows(); row++) {
        long element = from + row * source.rowStep();
        long high = width == 16 ? ALL.get(JAVA_LONG_UNALIGNED, element + 8) : 0;
        store(
            to + row * target.rowStep(),
            width,
            load(element, width) ^ flip.low(),
            high ^ flip.high());
      }
    }
  }

  static void copyBytes(long source, long target, long byteSize) {
    MemorySegment.copy(ALL, source, ALL, target, byteSize);
  }

  private static long load(long address, int width) {
    return switch (width) {
      case 1 -> ALL.get(JAVA_BYTE, address);
      case 2 -> ALL.get(JAVA_SHORT_UNALIGNED, address);
      case 4 -> ALL.get(JAVA_INT_UNALIGNED, address);
      default -> ALL.get(JAVA_LONG_UNALIGNED, address);
    };
  }

  private static void store(long address, int width, long low, long high) {
    switch (width) {
      case 1 -> ALL.set(JAVA_BYTE, address, (byte) low);
      case 2 -> ALL.set(JAVA_SHORT_UNALIGNED, address, (short) low);
      case 4 -> ALL.set(JAVA_INT_UNALIGNED, address, (int) low);
      case 8 -> ALL.set(JAVA_LONG_UNALIGNED, address, low);
      default -> {
        ALL.set(JAVA_LONG_UNALIGNED, address, low);
        ALL.set(JAVA_LONG_UNALIGNED, address + 8, high);
      }
    }
  }
}
