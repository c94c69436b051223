package dev.culebra.internal.primitives.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.platform.GpuPlatform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShimCudaTest extends CompilerTest {
  ShimCudaTest() {
    super(GpuPlatform.CUDA, "sm_90", "sm_75", "sm_86");
  }

  @Test
  void aGpuNewerThanTheCompilerGetsPtxAndAnOlderOneARemedy() {
    assumeRuntimeCompiler();
    KernelSource source = Samples.kernels().getFirst();
    assertThat(new String(GpuPlatform.CUDA.compiler().compileCached(source, "sm_990"), UTF_8))
        .contains(".target sm_", ".entry run");
    assertThatThrownBy(() -> GpuPlatform.CUDA.compiler().compileCached(source, "sm_35"))
        .isInstanceOf(DeviceUnavailableException.class)
        .hasMessageContaining("sm_35");
  }

  @Test
  void theSamplesCoverEveryKernelFile() throws IOException {
    String all = Samples.kernels().stream().map(KernelSource::text).collect(Collectors.joining());
    Path folder = Path.of("src/main/resources/dev/culebra/kernels");
    assumeTrue(Files.exists(folder), "needs the checkout");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.map(file -> folder.relativize(file).toString().replace('\\', '/')))
          .filteredOn(name -> name.contains(".") && !name.startsWith("shim"))
          .isNotEmpty()
          .allMatch(name -> all.contains("#line 1 \"" + name + "\""));
    }
  }

  @Test
  void prebuiltCodeIsTakenOnlyWhereItRuns() {
    List<String> built = List.of("sm_80", "sm_90");
    assertThat(
            Stream.of("sm_75", "sm_80", "sm_89", "sm_90", "sm_120")
                .filter(gpu -> PrebuiltJar.runsOn(built, gpu)))
        .containsExactly("sm_80", "sm_89", "sm_90", "sm_120");
    assertThat(PrebuiltJar.runsOn(List.of("sm_86", "sm_90"), "sm_80")).isFalse();
  }
}
