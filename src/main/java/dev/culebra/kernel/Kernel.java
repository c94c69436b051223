package dev.culebra.kernel;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.PinnedBuffer;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.kernel.LoadedKernel;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of your own, made by {@link Kernels}. The device owns its code until the device closes.
 * Any thread may launch it, on any stream of that device.
 */
public final class Kernel {
  private final LoadedKernel loaded;

  Kernel(LoadedKernel loaded) {
    this.loaded = loaded;
  }

  /**
   * Queues the kernel, and does not block.
   *
   * <p>A view of device memory or a pinned buffer is passed as a pointer to its lowest address, and
   * is taken to be written. A boxed number or {@code Boolean} is passed as its Java type, so a
   * {@code long long} needs {@code 5L} and a {@code float} needs {@code 2f}. A {@link
   * MemorySegment}'s bytes are passed as a struct, by value.
   *
   * @throws IllegalArgumentException if the number of arguments or the size or kind of one is not
   *     the kernel's, or the stream or a view is of another device
   * @throws dev.culebra.VendorException if the GPU cannot run such a grid
   */
  public void launch(DeviceStream stream, Grid grid, Object... arguments) {
    List<Integer> sizes = loaded.parameterSizes();
    if (sizes != null && arguments.length != sizes.size()) {
      throw new IllegalArgumentException(
          this + " takes " + sizes.size() + " arguments, not " + arguments.length);
    }
    try (Call call = Call.begin(stream)) {
      List<MemorySegment> values = new ArrayList<>(arguments.length);
      for (int i = 0; i < arguments.length; i++) {
        MemorySegment value = bytes(call, i, arguments[i]);
        if (sizes != null && value.byteSize() != sizes.get(i)) {
          throw new IllegalArgumentException(
              "argument "
                  + i
                  + " of "
                  + this
                  + " must have "
                  + sizes.get(i)
                  + " bytes, but a "
                  + arguments[i].getClass().getSimpleName()
                  + " has "
                  + value.byteSize());
        }
        if (i < loaded.parameters().size() && !loaded.parameters().get(i).takes(arguments[i])) {
          throw new IllegalArgumentException(
              "argument %d of %s must be %s, not %s"
                  .formatted(i, this, loaded.parameters().get(i), arguments[i]));
        }
        values.add(value);
      }
      loaded.launch(call, grid, values);
    }
  }

  private MemorySegment bytes(Call call, int position, @Nullable Object argument) {
    return switch (argument) {
      case DeviceArray<?> view -> MemorySegment.ofArray(new long[] {call.lend(view).address()});
      case PinnedBuffer<?> pinned ->
          MemorySegment.ofArray(new long[] {call.pinned(pinned, true).address()});
      case Boolean value -> MemorySegment.ofArray(new byte[] {(byte) (value ? 1 : 0)});
      case Byte value -> MemorySegment.ofArray(new byte[] {value});
      case Short value -> MemorySegment.ofArray(new short[] {value});
      case Integer value -> MemorySegment.ofArray(new int[] {value});
      case Long value -> MemorySegment.ofArray(new long[] {value});
      case Float value -> MemorySegment.ofArray(new float[] {value});
      case Double value -> MemorySegment.ofArray(new double[] {value});
      case MemorySegment struct -> struct;
      case null, default ->
          throw new IllegalArgumentException(
              "argument "
                  + position
                  + " of "
                  + this
                  + " is "
                  + (argument == null ? "null" : "a " + argument.getClass().getSimpleName())
                  + ", and not a device view, a pinned buffer, a number or a MemorySegment");
    };
  }

  /** {@return the kernel's name} */
  @Override
  public String toString() {
    return loaded.name();
  }
}
