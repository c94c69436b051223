package dev.culebra;

import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.SeparateJvms;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs the conformance suite under a command, such as an emulator's or a sanitizer's. */
@EnabledIfSystemProperty(named = Command.PREFIX, matches = ".+")
class PrefixedSuiteTest {
  @TestFactory
  List<DynamicTest> conformance() throws Exception {
    return SeparateJvms.run(DeviceTest.DEVICE_ID, Map.of());
  }
}
