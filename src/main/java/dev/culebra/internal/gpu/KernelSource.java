package dev.culebra.internal.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.internal.element.Precision;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Device code for NVRTC and hipRTC, and the only route to a kernel of the library's. It is the key
 * of a cache, so make it a small record, and leave the work to {@link #text}.
 */
public interface KernelSource {
  /** {@return a name for logs and messages} */
  String name();

  /** {@return all the code, with its defines} It must include no file. */
  String text();

  /** {@return whether a product may be fused with a sum, which Java never does} */
  default boolean contracts() {
    return true;
  }

  /** {@return the text of a file under {@code dev/culebra/kernels}} */
  static String file(String path) {
    try (InputStream in = KernelSource.class.getResourceAsStream("/dev/culebra/kernels/" + path)) {
      return "#line 1 \"%s\"\n%s"
          .formatted(path, new String(Objects.requireNonNull(in, path).readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String define(String name, Object value) {
    return "#define " + name + " " + value + "\n";
  }

  /** {@return {@code common.cuh}, whose {@code scalar_t} is of this precision} */
  static String common(Precision precision) {
    return define("REAL", precision.isSingle() ? "float" : "double")
        + define("IS_COMPLEX", precision.isComplex() ? 1 : 0)
        + file("common.cuh");
  }

  /** A file that is compiled behind {@code common.cuh}. */
  record InPrecision(String name, Precision precision) implements KernelSource {
    public static List<KernelSource> all(String name) {
      return Stream.of(Precision.values())
          .<KernelSource>map(precision -> new InPrecision(name, precision))
          .toList();
    }

    @Override
    public String text() {
      return common(precision) + file(name);
    }
  }
}
