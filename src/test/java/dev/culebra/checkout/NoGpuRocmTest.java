package dev.culebra.checkout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.culebra.Device;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.PlatformReport;
import dev.culebra.internal.load.Toolkit;
import dev.culebra.internal.platform.Platforms;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What a user sees who has ROCm's real libraries and no AMD card. */
@EnabledIfSystemProperty(named = ToolkitAbiTest.TOOLKIT, matches = "rocm.*")
class NoGpuRocmTest {
  @BeforeEach
  void needsNoCard() {
    assumeFalse(Toolkit.ROCM.gpuSeemsPresent(), "this machine has an AMD GPU");
  }

  @RepeatedTest(2)
  void openingSaysThatThereIsNoAmdGpu() {
    assertThatThrownBy(() -> Device.open("hip:0"))
        .isInstanceOf(DeviceUnavailableException.class)
        .hasMessageContainingAll("no AMD GPU", "hipErrorNoDevice");
  }

  @Test
  void theSurveyListsEveryLibrary() {
    PlatformReport hip = Platforms.survey().get(1);

    assertThat(hip.devices()).isEmpty();
    assertThat(hip.libraries())
        .hasSize(6)
        .anyMatch(line -> line.startsWith("HIP runtime " + Toolkit.ROCM.install().major()));
    assertThat(hip.problems()).singleElement().asString().contains("no AMD GPU");
  }
}
