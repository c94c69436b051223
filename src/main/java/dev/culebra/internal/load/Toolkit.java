package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A vendor's set of libraries. All of them come from one {@link Install}, chosen once. */
@SuppressWarnings("ImmutableEnumChecker") // holds the memoised choice
public enum Toolkit {
  CUDA(
      "CUDA",
      List.of(13, 12),
      List.of(Component.CUDART, Component.CUBLAS, Component.CUSPARSE, Component.NVRTC),
      "Install CUDA 12 or 13, for example with `conda install -c conda-forge cuda-cudart libcublas"
          + " libcusparse cuda-nvrtc`"),
  ROCM(
      "ROCm",
      List.of(7, 6),
      List.of(Component.AMDHIP, Component.HIPBLAS, Component.HIPSPARSE, Component.HIPRTC),
      "Install ROCm 6 or 7 with hipBLAS and hipSPARSE (AMD's package rocm-hip-libraries)");

  private final String title;
  private final List<Integer> majors;
  private final List<Component> components;
  private final String howToInstall;
  private final Once<Install> install = new Once<>(() -> new Discovery(this).choose());

  Toolkit(String title, List<Integer> majors, List<Component> components, String howToInstall) {
    this.title = title;
    this.majors = majors;
    this.components = components;
    this.howToInstall = howToInstall;
  }

  /**
   * {@return the chosen install} This reads folders, and opens none of the toolkit's libraries.
   *
   * @throws DeviceUnavailableException if there is none; the message lists the places tried
   */
  public Install install() {
    return install.get();
  }

  /** Throws if a setting names an install or a driver that is missing, partial or damaged. */
  public void checkSettings() {
    if (home().value().isPresent()) {
      List<String> missing = install().missingFiles();
      if (!missing.isEmpty()) {
        throw new DeviceUnavailableException(
            install() + " has no " + String.join(" or ", missing) + ".\n" + advice());
      }
      (this == CUDA ? NativeLibrary.CUDA_RUNTIME : NativeLibrary.HIP_RUNTIME).load();
    }
    if (this == CUDA && GpuLibraries.DRIVER.value().isPresent()) {
      NativeLibrary.CUDA_DRIVER.load();
    }
  }

  /** {@return whether the kernel has this vendor's GPU driver, whatever libraries are installed} */
  public boolean gpuSeemsPresent() {
    Stream<String> signs =
        this == CUDA
            ? Stream.of("/dev/nvidiactl", "/usr/lib/wsl/lib/libcuda.so.1", system32("nvcuda.dll"))
            : Stream.of("/dev/kfd", system32("amdhip64_6.dll"), system32("amdhip64_7.dll"));
    return signs.map(Path::of).anyMatch(Files::exists);
  }

  /** The supported major versions, newest first. */
  List<Integer> majors() {
    return majors;
  }

  /** What makes an install whole, the runtime first. An optional library is not listed here. */
  List<Component> components() {
    return components;
  }

  Setting home() {
    return new Setting("culebra." + name().toLowerCase(Locale.ROOT) + ".home");
  }

  String advice() {
    return howToInstall + ", or name an install's folder with " + home() + ".";
  }

  @Override
  public String toString() {
    return title;
  }

  private static String system32(String file) {
    return System.getenv().getOrDefault("SystemRoot", "/Windows") + "/System32/" + file;
  }
}
