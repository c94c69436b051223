package dev.culebra.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.Device;
import dev.culebra.DeviceUnavailableException;
import java.io.File;
import java.util.List;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;

class TaskDeviceTest {
  private static ResourceInformation gpus(String... addresses) {
    return new ResourceInformation("gpu", addresses);
  }

  @Test
  void theAssignedAddressWinsAndThereIsNoSilentHost() {
    assertThat(TaskDevice.deviceId(gpus("3"), "host")).isEqualTo("cuda:3");
    assertThat(TaskDevice.deviceId(gpus("hip:1", "hip:2"), "")).isEqualTo("hip:1");
    assertThat(TaskDevice.deviceId(null, "host")).isEqualTo("host");
    assertThatThrownBy(() -> TaskDevice.deviceId(null, ""))
        .isInstanceOf(DeviceUnavailableException.class)
        .hasMessageContaining("spark.task.resource.gpu.amount");
  }

  @Test
  void needsATask() {
    assertThatIllegalStateException()
        .isThrownBy(TaskDevice::stream)
        .withMessageContaining("Spark task");
  }

  @Test
  void sparkReadsWhatDiscoveryPrints() throws Exception {
    assertThat(ResourceInformation.parseJson(Discovery.resource(Device.survey())).addresses())
        .contains("host");

    var script =
        new ProcessBuilder("./discover-gpus").redirectError(ProcessBuilder.Redirect.DISCARD);
    script.environment().put("CLASSPATH", new File("target/classes").getAbsolutePath());
    script.environment().put("JAVA_HOME", System.getProperty("java.home"));
    // This makes the JVM warn, as a container's limits may.
    script
        .environment()
        .put("JAVA_TOOL_OPTIONS", "-XX:+UseSerialGC -Xms16m -Xmx32m -XX:NewSize=64m");
    List<String> printed = script.start().inputReader().lines().toList();
    assertThat(printed).hasSize(1);
    ResourceInformation found = ResourceInformation.parseJson(printed.getFirst());
    assertThat(found.name()).isEqualTo("gpu");
    assertThat(found.addresses()).doesNotContain("host");
  }
}
