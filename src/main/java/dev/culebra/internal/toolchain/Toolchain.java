package dev.culebra.internal.toolchain;

import static java.util.stream.Collectors.joining;

import dev.culebra.DeviceUnavailableException;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.Toolkit;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A vendor's C++ compiler. */
public enum Toolchain {
  NVCC(
      Toolkit.CUDA,
      "-fmad=false",
      "/usr/local/cuda/bin",
      "the CUDA toolkit's nvcc and a host C++ compiler"),
  HIPCC(Toolkit.ROCM, "-ffp-contract=off", "/opt/rocm/bin", "ROCm's hipcc and rocPRIM");

  /** Java never fuses a product with a sum. */
  final String noContraction;

  private final Toolkit toolkit;
  private final String usualFolder;
  private final String packages;

  Toolchain(Toolkit toolkit, String noContraction, String usualFolder, String packages) {
    this.toolkit = toolkit;
    this.noContraction = noContraction;
    this.usualFolder = usualFolder;
    this.packages = packages;
  }

  /** By the hardware and not the runtime, since HIP also runs on NVIDIA's GPUs. */
  public static Toolchain of(String architecture) {
    return Vendor.isNvidia(architecture) ? NVCC : HIPCC;
  }

  /** {@return a name for the toolkit's major version, such as {@code cuda13}} */
  public String release(int major) {
    return (this == NVCC ? "cuda" : "rocm") + major;
  }

  public Optional<Install> install() {
    try {
      return Optional.of(toolkit.install());
    } catch (DeviceUnavailableException e) {
      return Optional.empty();
    }
  }

  public Optional<Path> find() {
    return candidates().stream().filter(Files::isExecutable).findFirst();
  }

  private List<Path> candidates() {
    String chosen = System.getProperty("culebra." + this, System.getenv("CULEBRA_" + name()));
    if (chosen != null) {
      return List.of(Path.of(chosen));
    }
    List<String> folders = new ArrayList<>();
    install().ifPresent(install -> folders.add(install.root().resolve("bin").toString()));
    folders.addAll(List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)));
    folders.add(usualFolder);
    return folders.stream()
        .map(folder -> Path.of(folder, toString()))
        .filter(Path::isAbsolute)
        .distinct()
        .toList();
  }

  /** {@return the compiler, or else throws an exception that says what {@code purpose} needs} */
  public Compiler require(String purpose) {
    Path program =
        find()
            .orElseThrow(
                () ->
                    new DeviceUnavailableException(
                        purpose
                            + " has to be compiled, and there is no "
                            + this
                            + ". Tried:\n  "
                            + candidates().stream().map(Path::toString).collect(joining("\n  "))
                            + "\nInstall "
                            + packages
                            + ", and if need be name it in CULEBRA_"
                            + name()
                            + "."));
    return Compiler.at(this, program);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
