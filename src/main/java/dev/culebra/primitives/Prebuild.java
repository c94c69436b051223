package dev.culebra.primitives;

import dev.culebra.internal.primitives.PrimitiveFamily;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Compiles primitives ahead of time, on all cores, into a jar. With that on its class path, a
 * program has the vendor's tuned code from its first call, with no C++ compiler. Building needs
 * nvcc or hipcc, but no GPU.
 */
public final class Prebuild {
  private Prebuild() {}

  /**
   * Builds a jar, and blocks until it is written.
   *
   * @param args the jar; the architectures from the oldest on, such as {@code sm_80,sm_90}; and
   *     optionally the folder that a run with {@code -Dculebra.primitives.record=FOLDER} filled.
   *     Without it, the jar has the built-in operators on int, long, float and double.
   * @throws IllegalArgumentException if the arguments are not as above
   * @throws dev.culebra.CompilationException if there is no compiler, or it fails
   * @throws IOException if a file cannot be read or written
   */
  public static void main(String... args) throws IOException {
    if (args.length < 2 || args.length > 3) {
      throw new IllegalArgumentException(
          "the arguments are: JAR ARCHITECTURE[,...] [RECORDED_FOLDER]");
    }
    List<String> architectures = List.of(args[1].split(",", -1));
    PrimitiveFamily.prebuild(
        args.length == 2 ? null : Path.of(args[2]), architectures, Path.of(args[0]));
  }
}
