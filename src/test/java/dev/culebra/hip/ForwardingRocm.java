package dev.culebra.hip;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.Toolkit;
import dev.culebra.testing.CCompiler;
import java.io.File;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Builds a folder that passes for ROCm 6 and runs on an NVIDIA GPU. */
final class ForwardingRocm {
  private final Install cuda = Toolkit.CUDA.install();
  private final Path amd;
  private final Path root;

  /**
   * @param amd holds ROCm 6's headers in {@code include}, and the NVIDIA builds of hipBLAS,
   *     hipSPARSE, hipSOLVER and hipFFT
   */
  ForwardingRocm(Path amd) {
    this.amd = amd.toAbsolutePath();
    // Always the same place, because the path is part of the key of each compiled kernel.
    this.root = this.amd.resolve("forwarding");
  }

  /** Returns the environment that makes a process use the folder. */
  Map<String, String> build() throws Exception {
    // An empty stand-in at link time, since the driver's folder differs between machines.
    Path driver = CCompiler.library(root.resolve("link/libcuda.so.1"), "");
    compile("runtime.c", "libamdhip64.so.6", "-l:libcudart.so." + cuda.major(), driver.toString());
    compile("rtc.c", "libhiprtc.so.6", "-l:libnvrtc.so." + cuda.major());
    compile(
        "batches.c",
        "libhipblas.so.2",
        amd.resolve("libhipblas.so.2").toString(),
        "-Wl,-rpath," + amd,
        root.resolve("libamdhip64.so.6").toString());
    for (String library : List.of("libhipsparse.so.1", "libhipsolver.so.0", "libhipfft.so.0")) {
      Files.copy(amd.resolve(library), root.resolve(library), StandardCopyOption.REPLACE_EXISTING);
    }
    // Users' kernels may include the toolkit's headers, which on this hardware are CUDA's.
    Files.deleteIfExists(root.resolve("include"));
    Files.createSymbolicLink(root.resolve("include"), cuda.includeFolders().getFirst());
    String loaderPath =
        cuda.libraryFolders().stream()
            .map(folder -> folder + File.pathSeparator)
            .collect(
                Collectors.joining("", "", System.getenv().getOrDefault("LD_LIBRARY_PATH", "/")));
    return Map.of("CULEBRA_ROCM_HOME", root.toString(), "LD_LIBRARY_PATH", loaderPath);
  }

  private void compile(String source, String library, String... links) throws Exception {
    var flags =
        new ArrayList<>(
            List.of(
                "-shared", "-fPIC", "-O2", "-Wl,--no-as-needed", "-I" + amd.resolve("include")));
    cuda.includeFolders().forEach(folder -> flags.add("-I" + folder));
    cuda.libraryFolders().forEach(folder -> flags.add("-L" + folder));
    flags.addAll(List.of(links));
    try (InputStream text = ForwardingRocm.class.getResourceAsStream(source)) {
      CCompiler.compile(root.resolve(library), new String(text.readAllBytes(), UTF_8), flags);
    }
  }
}
