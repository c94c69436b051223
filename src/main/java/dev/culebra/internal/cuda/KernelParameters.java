package dev.culebra.internal.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.CulebraException;
import dev.culebra.ffi.cuda.CudaDriverCore;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the driver, from CUDA 12.4 on, what a kernel takes. */
public final class KernelParameters {
  private KernelParameters() {}

  /**
   * {@return the size in bytes of each parameter, or null if the driver cannot tell} It refuses the
   * index after the last.
   */
  public static @Nullable List<Integer> sizes(MemorySegment function) {
    if (!NativeLibrary.CUDA_DRIVER.has("cuFuncGetParamInfo")) {
      return null;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment offset = arena.allocate(JAVA_LONG);
      MemorySegment size = arena.allocate(JAVA_LONG);
      List<Integer> sizes = new ArrayList<>();
      int status;
      while ((status = CudaDriverCore.cuFuncGetParamInfo(function, sizes.size(), offset, size))
          == 0) {
        sizes.add((int) size.get(JAVA_LONG, 0));
      }
      if (status != CudaDriverCore.CUDA_ERROR_INVALID_VALUE()) {
        throw new CulebraException("cuFuncGetParamInfo failed with status " + status);
      }
      return List.copyOf(sizes);
    }
  }
}
