package dev.culebra.hip;

import dev.culebra.testing.SeparateJvms;
import java.nio.file.Path;
import java.util.List;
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
    return SeparateJvms.run(
        "hip:0", new ForwardingRocm(Path.of(System.getProperty(AMD_LIBRARIES))).build());
  }
}
