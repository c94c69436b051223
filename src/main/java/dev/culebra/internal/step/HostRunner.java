package dev.culebra.internal.step;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Steps, and strided fills and copies, on the host. */
record HostRunner(HostStream stream) implements Runner {
  @Override
  public void run(Call call, Precision precision, long count, Step step) {
    Chunks.Range range =
        (from, to) -> {
          for (long i = from; i < to; i++) {
            step.at(i);
          }
        };
    stream.run(() -> Chunks.share(count, 4 * count, range));
  }

  @Override
  public int chunk() {
    return 64;
  }

  @Override
  public void move(Call call, @Nullable Strided source, Strided target, Bits bits) {
    stream.run(
        () -> {
          for (long col = 0; col < target.cols(); col++) {
            moveColumn(
                source == null ? null : source.columns(col, 1), target.columns(col, 1), bits);
          }
        });
  }

  private static void moveColumn(@Nullable Strided source, Strided target, Bits bits) {
    int width = target.width();
    if (source != null
        && source.isContiguous()
        && target.isContiguous()
        && bits.equals(Bits.ZERO)) {
      MemorySegment.copy(ALL, source.address(), ALL, target.address(), target.byteSize());
      return;
    }
    for (long row = 0; row < target.rows(); row++) {
      long low = source == null ? 0 : load(source.addressOf(row), width);
      long high = source == null || width < 16 ? 0 : load(source.addressOf(row) + 8, 8);
      store(target.addressOf(row), width, low ^ bits.low(), high ^ bits.high());
    }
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
