package dev.culebra.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.C64;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The simulated CUDA has neither cuSOLVER nor cuFFT. */
@Tag(Simulator.TAG)
class OptionalLibrariesTest extends DeviceTest {
  @Test
  void aCallAndTheSurveySayWhatToInstall() {
    Simulator.assumeCuda();
    DeviceBuffer<C64> x = stream.zeros(C64.TYPE, 4);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> stream.linalg().lu(x.asRowMajor(2, 2)))
          .isInstanceOf(DeviceUnavailableException.class)
          .hasMessageContainingAll("only linalg() needs", "the package is libcusolver");
      assertThatThrownBy(() -> stream.fft().forward(x, x))
          .isInstanceOf(DeviceUnavailableException.class)
          .hasMessageContainingAll("only fft() needs", "the package is libcufft");
    }
    assertThat(String.join("\n", Device.survey().getFirst().problems()))
        .contains("libcusolver", "libcufft");
    assertThat(stream.download(x)).containsOnly(0);
  }
}
