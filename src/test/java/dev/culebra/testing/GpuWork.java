package dev.culebra.testing;

import dev.culebra.DeviceStream;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;

/** Kernels that put a GPU in a state that a test needs. On the host they do nothing. */
public final class GpuWork {
  private static final String SOURCE =
      """
      #ifdef __HIP_DEVICE_COMPILE__
      // RDNA 3 counts cycles in 20 bits. This clock runs at 100 MHz.
      #define clock64() (20 * wall_clock64())
      #endif
      extern "C" __global__ void spin(long long cycles) {
        for (long long start = clock64(); clock64() - start < cycles;) {}
      }
      extern "C" __global__ void store(int* address) { *address = 1; }
      """;

  private GpuWork() {}

  /** Keeps the stream busy for about 50 ms, so that what follows is still queued. */
  public static void stall(DeviceStream stream) {
    launch(stream, "spin", 1000L * DeviceTest.limited(100_000));
  }

  /** Kills the context. */
  public static void fault(DeviceStream stream) {
    launch(stream, "store", 8);
  }

  private record Source() implements KernelSource {
    @Override
    public String name() {
      return "test.cu";
    }

    @Override
    public String text() {
      return SOURCE;
    }
  }

  private static void launch(DeviceStream stream, String name, long argument) {
    try (Call call = Call.begin(stream)) {
      if (call.backend() instanceof GpuStream gpu) {
        gpu.launch(call, new Source(), name).arg(argument).run(1, 1);
      }
    }
  }
}
