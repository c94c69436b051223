package dev.culebra.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each example checks its own answer, and fails if it is wrong. */
class ExamplesTest {
  static List<Path> examples() throws IOException {
    return Project.files("examples", ".java");
  }

  @ParameterizedTest
  @MethodSource("examples")
  void runsFromSource(Path example) throws Exception {
    String printed =
        Command.run(Command.java(example.toString(), DeviceTest.DEVICE_ID)).succeeded();
    assertThat(printed).contains(DeviceTest.DEVICE_ID, "Checked");
  }
}
