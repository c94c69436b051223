package dev.culebra;

import dev.culebra.internal.array.Planner;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.view.Region;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A stream's fills and copies of arrays. On the host an array is row by row. */
final class ArrayTransfers {
  private ArrayTransfers() {}

  static void fill(DeviceStream stream, DeviceView<?> target, Bits value) {
    if (target instanceof DeviceMemory<?> memory) {
      Transfers.fill(stream, memory, value);
      return;
    }
    try (Call call = Call.begin(stream)) {
      new Planner(call).fill(Region.of(target), value);
    }
  }

  static <T extends Element> void copy(
      DeviceStream stream, DeviceView<T> source, DeviceView<T> target) {
    if (source instanceof DeviceMemory<T> from && target instanceof DeviceMemory<T> to) {
      Transfers.copy(stream, from, to);
      return;
    }
    Region from = source.asArray().region;
    Region to = target.asArray().region;
    if (from.kind() != to.kind() || !Arrays.equals(from.shape(), to.shape())) {
      throw new IllegalArgumentException("source is " + source + ", but target is " + target);
    }
    try (Call call = Call.begin(stream)) {
      new Planner(call).copy(from, to);
    }
  }

  static <T extends Element> void upload(
      DeviceStream stream, MemorySegment source, DeviceView<T> target) {
    DeviceMemory<T> direct = asMemory(target);
    if (direct != null) {
      Transfers.upload(stream, source, direct);
      return;
    }
    DeviceArray<T> array = target.asArray();
    try (Call call = Call.begin(stream)) {
      call.write(array.memory);
      DeviceBuffer<T> packed = call.temporary(array.type(), array.count());
      Transfers.upload(stream, source, packed);
      copy(stream, packed.asArray(array.shape()), array);
    }
  }

  static <T extends Element> void download(
      DeviceStream stream, DeviceView<T> source, MemorySegment target) {
    DeviceMemory<T> direct = asMemory(source);
    if (direct != null) {
      Transfers.download(stream, direct, target);
      return;
    }
    DeviceArray<T> array = source.asArray();
    try (Call call = Call.begin(stream)) {
      call.refuseCapture("download");
      DeviceBuffer<T> packed = call.temporary(array.type(), array.count());
      copy(stream, array, packed.asArray(array.shape()));
      Transfers.download(stream, packed, target);
    }
  }

  private static <T extends Element> @Nullable DeviceMemory<T> asMemory(DeviceView<T> view) {
    if (view instanceof DeviceMemory<T> memory) {
      return memory;
    }
    Region region = view.asArray().region;
    return region.repeats() || region.reshaped(region.count()) == null
        ? null
        : view.asArray().asVector();
  }
}
