package dev.culebra.internal.krylov;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.Precision;
import dev.culebra.internal.gpu.GpuPlatform;
import dev.culebra.solve.Recurrences;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfSystemProperty(named = "culebra.test.toolkit", matches = "rocm.*")
class FusedProgramRocmTest {
  @ParameterizedTest
  @CsvSource({"D, gfx90a", "C, gfx1100"})
  void hiprtcCompilesEachMethod(Precision precision, String architecture) {
    assertThat(Recurrences.preconditioned())
        .allSatisfy(
            recurrence -> {
              byte[] image =
                  FusedProgram.of(recurrence, true, true)
                      .compile(GpuPlatform.HIP.compiler(), precision, architecture);
              assertThat(new String(image, ISO_8859_1))
                  .contains("amdgcn-amd-amdhsa--" + architecture, "iterate");
            });
  }
}
