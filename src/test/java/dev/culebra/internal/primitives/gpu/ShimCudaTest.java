package dev.culebra.internal.primitives.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.gpu.GpuPlatform;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShimCudaTest extends CompilerTest {
  ShimCudaTest() {
    super(GpuPlatform.CUDA, "sm_90");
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
