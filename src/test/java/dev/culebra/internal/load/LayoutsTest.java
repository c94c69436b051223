package dev.culebra.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Finds empty files that have CUDA's names, in the folders of this system and processor. */
class LayoutsTest {
  private static final Map<Component, String> FILES =
      Platform.WINDOWS
          ? Map.of(
              Component.CUDART, "cudart64_13.dll",
              Component.CUBLAS, "cublas64_13.dll",
              Component.CUSPARSE, "cusparse64_12.dll",
              Component.NVRTC, "nvrtc64_130_0.dll",
              Component.NVRTC_BUILTINS, "nvrtc-builtins64_131.dll",
              Component.CUSOLVER, "cusolver64_12.dll",
              Component.CUFFT, "cufft64_12.dll")
          : Map.of(
              Component.CUDART, "libcudart.so.13",
              Component.CUBLAS, "libcublas.so.13",
              Component.CUSPARSE, "libcusparse.so.12",
              Component.NVRTC, "libnvrtc.so.13",
              Component.NVRTC_BUILTINS, "libnvrtc-builtins.so.13.1",
              Component.CUSOLVER, "libcusolver.so.12",
              Component.CUFFT, "libcufft.so.12");

  /** The toolkit's, conda's and pip's. */
  static List<String> folders() {
    if (Platform.WINDOWS) {
      return List.of("v13/bin/x64", "env/Library/bin/x64", "nvidia/cu13/bin/x86_64");
    }
    String target = Platform.ARCH.equals("aarch64") ? "sbsa" : "x86_64";
    return List.of("cuda/targets/" + target + "-linux/lib", "env/lib", "nvidia/cu13/lib");
  }

  @ParameterizedTest
  @MethodSource("folders")
  void everyLibraryIsFound(String layout, @TempDir Path parent) throws IOException {
    Path folder = Files.createDirectories(parent.resolve(layout));
    for (String name : FILES.values()) {
      Files.createFile(folder.resolve(name));
    }

    Install install = discover(parent.resolve(Path.of(layout).getName(0)));

    assertThat(install.major()).isEqualTo(13);
    FILES.forEach(
        (component, name) -> assertThat(install.find(component)).contains(folder.resolve(name)));
  }

  private static Install discover(Path root) {
    String setting = Toolkit.CUDA.home().property();
    String before = System.setProperty(setting, root.toString());
    try {
      return new Discovery(Toolkit.CUDA).choose();
    } finally {
      System.getProperties().compute(setting, (_, _) -> before);
    }
  }
}
