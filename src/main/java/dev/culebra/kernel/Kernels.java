package dev.culebra.kernel;

import dev.culebra.CompilationException;
import dev.culebra.DeviceStream;
import dev.culebra.internal.kernel.LoadedKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * Makes {@link Kernel}s for a stream's device. This needs NVRTC or hipRTC, and no C++ compiler,
 * except that source which includes rocPRIM or hipCUB needs hipcc. Each method blocks while it
 * works, and throws {@link UnsupportedOperationException} on the host. This object owns nothing,
 * and any thread may use it.
 */
public final class Kernels {
  private final DeviceStream stream;

  Kernels(DeviceStream stream) {
    this.stream = Objects.requireNonNull(stream, "stream");
  }

  /** {@return the stream that these routines run on} */
  public DeviceStream stream() {
    return stream;
  }

  /**
   * {@return a kernel compiled from CUDA or HIP C++} The toolkit's headers can be included, and so
   * the vendor's block and warp primitives. The result is cached on disk, unless an option or a
   * quoted {@code #include} may bring in files of your own. It blocks while it compiles.
   *
   * @param name a {@code __global__} function as C++ names it, such as {@code scale<float>}
   * @param options for the compiler, such as {@code -DTILE=32}
   * @throws CompilationException with the compiler's message
   */
  public Kernel compile(String source, String name, String... options) {
    return new Kernel(LoadedKernel.compile(stream, source, name, List.of(options)));
  }

  /**
   * {@return a kernel from a PTX, cubin or AMD code object file} It blocks while it reads.
   *
   * @param symbol its name in the file, which for {@code extern "C"} is its name in the source
   * @throws IOException if the file cannot be read
   * @throws IllegalArgumentException if the file is cut short
   * @throws dev.culebra.VendorException if the driver refuses the file, or it has no such kernel
   */
  public Kernel load(Path file, String symbol) throws IOException {
    return new Kernel(
        LoadedKernel.load(stream, Files.readAllBytes(file), symbol, symbol, List.of()));
  }
}
