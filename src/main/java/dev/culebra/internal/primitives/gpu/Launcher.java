package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** One call's way to the portable kernels. */
record Launcher(Call call, GpuStream stream) {
  /** Scratch memory must be had before this, since allocating may launch a kernel. */
  Launch launch(PortableSource source, String kernel) {
    return stream.launch(call, source, kernel);
  }

  /** {@return blocks for a kernel that loops over its elements} */
  int blocks(long count, long perBlock, int mostPerProcessor) {
    long most = (long) mostPerProcessor * stream.device().properties().processors();
    return (int) Math.min(Math.ceilDiv(count, perBlock), most);
  }

  /** {@return the same, where a block counts its elements in 32 bits} */
  int countingBlocks(long count, long perBlock, int mostPerProcessor) {
    return (int) Math.max(blocks(count, perBlock, mostPerProcessor), count >> 30);
  }

  static int tiles(long count, long perTile) {
    return Math.toIntExact(Math.ceilDiv(count, perTile));
  }

  long scratch(long byteSize) {
    return call.scratch(byteSize).address();
  }

  long zeroed(long byteSize) {
    long address = scratch(byteSize);
    stream.fillBytes(address, (byte) 0, byteSize);
    return address;
  }

  static @Nullable ElementKind kindOf(Strided values) {
    return values.isPresent() ? values.kind() : null;
  }
}
