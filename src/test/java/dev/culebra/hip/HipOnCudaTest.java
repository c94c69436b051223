package dev.culebra.hip;

import dev.culebra.testing.SeparateJvms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs the conformance suite on {@code hip:0} with an NVIDIA GPU behind it: our HIP bindings and
 * tables call AMD's own NVIDIA back ends of its math libraries. Run it from the test bundle.
 */
@EnabledIfSystemProperty(named = HipOnCudaTest.AMD_LIBRARIES, matches = ".+")
class HipOnCudaTest {
  static final String AMD_LIBRARIES = "culebra.test.amdLibraries";
  /** A process loads one ROCm for good. */
  @TestFactory
  List<DynamicTest> conformance() throws Exception {
    return SeparateJvms.run("hip:0", new ForwardingRocm(Path.of(System.getProperty(AMD_LIBRARIES))).build());
  }
}
