package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.testing.CCompiler;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class ProfilerRangeTest extends DeviceTest {
  /** NVTX's and rocTX's two functions, which print what they are told. */
  private static final String PROFILER =
      """
      #include <stdio.h>
      static long last = 1L << 40;
      long nvtxRangeStartA(const char *name) { return printf("start %s\\n", name), fflush(0), ++last; }
      void nvtxRangeEnd(long range) { printf("end %ld\\n", range - (1L << 40)), fflush(0); }
      long roctxRangeStartA(const char *name) { return nvtxRangeStartA(name); }
      void roctxRangeStop(long range) { nvtxRangeEnd(range); }
      """;

  @TempDir Path home;

  @Test
  void workInsideARangeRunsWhetherOrNotThereIsAProfiler() {
    try (ProfilerRange _ = device.range("upload")) {
      assertThat(stream.download(stream.upload(new int[] {3}))).containsExactly(3);
    }
    assertThatThrownBy(() -> device.range(null)).isInstanceOf(NullPointerException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theVendorsLibraryHearsOfEachRangeOnce(boolean olderName) throws Exception {
    Simulator.assume();
    boolean cuda = DEVICE_ID.startsWith("cuda");
    String setting = cuda ? "culebra.cuda.home" : "culebra.rocm.home";
    try (var files = Files.newDirectoryStream(Path.of(System.getProperty(setting)), "lib*")) {
      for (Path file : files) {
        Files.createSymbolicLink(home.resolve(file.getFileName()), file);
      }
    }
    ProcessBuilder child =
        Command.java("-D" + setting + "=" + home, Child.class.getName(), DEVICE_ID);
    assertThat(Command.run(child).succeeded()).as("with no such library").isEmpty();

    List<String> names =
        cuda
            ? List.of("libnvtx3interop.so.1", "libnvToolsExt.so.1")
            : List.of("librocprofiler-sdk-roctx.so.1", "libroctx64.so.4");
    CCompiler.library(home.resolve(names.get(olderName ? 1 : 0)), PROFILER);

    assertThat(Command.run(child).succeeded().lines())
        .containsExactly("start outer", "start größe %s", "end 1", "end 2");
  }

  static final class Child {
    public static void main(String[] args) throws InterruptedException {
      try (Device device = Device.open(args[0]);
          ProfilerRange outer = device.range("outer");
          ProfilerRange _ = device.range("größe %s")) {
        Thread.startVirtualThread(outer::close).join();
      }
    }
  }
}
