package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What separate JVMs compile, on a GPU. Each has an empty cache and no prebuilt code for its
 * operator.
 */
class CompileCacheTest extends DeviceTest {
  private static final String TUNED = "-Dculebra.primitives.form=tuned";

  @TempDir Path folder;

  @BeforeEach
  void needsAGpu() {
    assumeGpu();
    assumeLarge();
  }

  static final class Scan {
    public static void main(String[] args) {
      try (Device device = Device.open(args[0]);
          DeviceStream stream = device.newStream()) {
        int[] input = Arrays.copyOf(new int[] {1, 2, 4}, Integer.getInteger("length", 3));
        DeviceBuffer<I32> x = stream.upload(input);
        stream.primitives().inclusiveScan(x, (a, b) -> a.or(b), x);
        System.out.print(Arrays.toString(Arrays.copyOf(stream.download(x), 3)));
      }
    }
  }

  private ProcessBuilder scan(String... options) {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(
        List.of("-Dculebra.cache=" + folder.resolve("cache"), Scan.class.getName(), DEVICE_ID));
    return Command.java(arguments.toArray(String[]::new));
  }

  private static boolean compiles(ProcessBuilder scan) throws Exception {
    Command run = Command.run(scan);
    assertThat(run.succeeded()).isEqualTo("[1, 3, 7]");
    return run.err().contains("Compiling scan of I32");
  }

  @Test
  void twoJvmsCompileAtOnceAThirdDoesNotAndADamagedFileIsRebuilt() throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<Boolean> other = threads.submit(() -> compiles(scan(TUNED)));
      assertThat(List.of(compiles(scan(TUNED)), other.get())).containsOnly(true);
    }
    assertThat(compiles(scan(TUNED))).isFalse();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
      }
    }
    assertThat(compiles(scan(TUNED))).isTrue();
  }

  @Test
  void noCallWaitsForACompilerThatHangs() throws Exception {
    Path compiler = Files.writeString(folder.resolve("compiler"), "#!/bin/sh\nexec sleep 1000\n");
    assertThat(compiler.toFile().setExecutable(true)).isTrue();
    ProcessBuilder scan =
        scan("-Dlength=10000000", "-Dculebra.nvcc=" + compiler, "-Dculebra.hipcc=" + compiler);
    assertThat(Command.run(scan).succeeded()).isEqualTo("[1, 3, 7]");
  }

  @Test
  void withNoCompilerThePortableFormRunsAndAPrebuiltJarGivesTheTunedOne() throws Exception {
    String[] noCompiler = {
      "-Dculebra.nvcc=absent",
      "-Dculebra.hipcc=absent",
      "-Dculebra.primitives.record=" + folder.resolve("used")
    };
    assertThat(compiles(scan(noCompiler))).isFalse();
    assertThat(Command.run(scan(TUNED, noCompiler[0], noCompiler[1])).err())
        .contains("scan of I32 has to be compiled", "Install");
    String jar = folder.resolve("own.jar").toString();
    Prebuild.main(
        jar,
        device.properties().architecture().split(":", -1)[0],
        folder.resolve("used").toString());
    assertThat(
            compiles(
                scan(
                    TUNED,
                    noCompiler[0],
                    noCompiler[1],
                    "-cp",
                    System.getProperty("java.class.path") + File.pathSeparator + jar)))
        .isFalse();
  }
}
