package dev.culebra.internal.primitives.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.platform.GpuPlatform;
import dev.culebra.internal.toolchain.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs a vendor's real compilers, which need no GPU, and skips where they are not installed. */
abstract class CompilerTest {
  private final GpuPlatform platform;
  private final String architecture;

  private final List<String> architectures;

  CompilerTest(GpuPlatform platform, String... architectures) {
    this.platform = platform;
    this.architecture = architectures[0];
    this.architectures = List.of(architectures);
  }

  @Test
  void everyAlgorithmOfTheShimCompiles(@TempDir Path folder) throws IOException {
    Toolchain toolchain = Toolchain.of(architecture);
    assumeTrue(toolchain.find().isPresent(), "needs " + toolchain);
    List<UnitSource> units = Samples.units();
    Path file = folder.resolve("shim.jar");
    PrebuiltJar.build(units, List.of(architecture), file);
    Path library = folder.resolve("shim.so");
    try (JarFile jar = new JarFile(file.toFile())) {
      assertThat(jar.size()).isEqualTo(3 + units.size());
      assertThat(jar.getEntry("META-INF/licenses/Prebuilt.txt")).isNotNull();
      JarEntry entry =
          jar.stream().filter(e -> e.getName().endsWith(".so")).findFirst().orElseThrow();
      Files.copy(jar.getInputStream(entry), library);
    }
    SymbolLookup symbols = SymbolLookup.libraryLookup(library, Arena.global());
    assertThat(units).allMatch(unit -> symbols.find(unit.name()).isPresent());
  }

  @TestFactory
  Stream<DynamicTest> everyKernelOfOursCompiles() {
    assumeRuntimeCompiler();
    List<KernelSource> kernels = Samples.kernels();
    // Each source for one of the GPUs in turn, so that each GPU gets some of every family.
    return IntStream.range(0, kernels.size())
        .mapToObj(
            i -> {
              String gpu = architectures.get(i % architectures.size());
              return dynamicTest(
                  kernels.get(i).name() + " for " + gpu,
                  () ->
                      assertThat(platform.compiler().compileCached(kernels.get(i), gpu))
                          .startsWith(0x7f, 'E', 'L', 'F'));
            });
  }

  final void assumeRuntimeCompiler() {
    try {
      platform.compiler();
    } catch (DeviceUnavailableException e) {
      assertThat(System.getProperty("culebra.test.toolkit")).as(e.getMessage()).isNull();
      abort("needs the run-time compiler of " + platform);
    }
  }
}
