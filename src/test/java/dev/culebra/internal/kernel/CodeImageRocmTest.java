package dev.culebra.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.load.Toolkit;
import dev.culebra.internal.platform.GpuPlatform;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CodeImageRocmTest {
  @BeforeEach
  void needsRocm() {
    try {
      GpuPlatform.HIP.compiler();
    } catch (DeviceUnavailableException e) {
      abort("needs hipRTC");
    }
  }

  private static List<Integer> parameterSizes(String source, String name) {
    RuntimeCompiler.Code code =
        LoadedKernel.compile(
            Vendor.HIP, GpuPlatform.HIP.compiler(), "gfx90a", source, name, List.of());
    return CodeImage.of(code.image()).amdParameterSizes(code.symbols().getFirst());
  }

  @Test
  void parametersAreReadFromTheCodeObject() {
    String source =
        """
        struct Big { int cells[100]; };
        __global__ void none() {}
        template <class T> __global__ void some(T* x, bool on, short s, Big big, T t) {
          x[blockIdx.x * blockDim.x] = on + s + big.cells[3] + t;
        }
        """;
    assertThat(parameterSizes(source, "some<float>")).containsExactly(8, 1, 2, 400, 4);
    assertThat(parameterSizes(source, "none")).isEmpty();
  }

  @Test
  void blockPrimitivesCanBeIncluded() {
    assumeTrue(
        Toolkit.ROCM.install().includeFolders().stream()
            .anyMatch(folder -> Files.exists(folder.resolve("rocprim"))),
        "needs rocPRIM");
    String source =
        """
        #include <rocprim/block/block_scan.hpp>
        __global__ void scan(int* x) { rocprim::block_scan<int, 64>().inclusive_scan(x[threadIdx.x], x[threadIdx.x]); }
        """;
    assertThat(parameterSizes(source, "scan")).containsExactly(8);
  }
}
