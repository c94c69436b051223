package dev.culebra.checkout;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuPlatform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@EnabledIfSystemProperty(named = ToolkitAbiTest.TOOLKIT, matches = "rocm.*")
class KernelsRocmTest {
  static List<String> kernelFiles() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("src/main/resources/dev/culebra/kernels"))) {
      return files.map(f -> f.getFileName().toString()).filter(f -> f.endsWith(".cu")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("kernelFiles")
  void hiprtcCompilesEveryPrecisionForWarpsOf64(String file) {
    for (Precision precision : Precision.values()) {
      // Written as a real card reports it.
      assertCompiles(file, precision, "gfx90a:sramecc+:xnack-");
    }
  }

  @ParameterizedTest
  @MethodSource("kernelFiles")
  void hiprtcCompilesForWarpsOf32(String file) {
    assertCompiles(file, Precision.D, "gfx1100");
  }

  private static void assertCompiles(String file, Precision precision, String architecture) {
    byte[] image = GpuPlatform.HIP.compiler().compileOwn(file, precision, architecture);

    assertThat(new String(image, ISO_8859_1).contains("amdgcn-amd-amdhsa--" + architecture))
        .as("%s in %s is code for %s", file, precision, architecture)
        .isTrue();
  }
}
