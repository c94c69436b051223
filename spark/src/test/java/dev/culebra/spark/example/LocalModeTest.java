package dev.culebra.spark.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.spark.TaskDevice;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalModeTest {
  @Test
  void theExampleRunsWithTwoTasksSharingTheConfiguredDevice() {
    String device = System.getProperty("culebra.test.device", "host");
    var settings =
        Map.of("spark.master", "local[2]", "spark.ui.enabled", "false", TaskDevice.DEVICE, device);
    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    try {
      settings.forEach(System::setProperty);
      System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
      LeastSquares.main(new String[0]);
    } finally {
      System.setOut(original);
      settings.keySet().forEach(System::clearProperty);
    }
    // The noise has a deviation of 0.1.
    assertThat(printed.toString(StandardCharsets.UTF_8))
        .containsPattern("root mean square error 0\\.(099|100)");
  }
}
