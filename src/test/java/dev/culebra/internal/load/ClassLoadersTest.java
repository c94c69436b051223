package dev.culebra.internal.load;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.ffi.cblas.Cblas;
import java.io.File;
import java.lang.foreign.Arena;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.Test;

class ClassLoadersTest {
  /** Computes through whichever copy of the library its class loader has. */
  public static final class Dot implements DoubleSupplier {
    @Override
    public double getAsDouble() {
      try (Arena arena = Arena.ofConfined()) {
        return Cblas.cblas_ddot(
            2, arena.allocateFrom(JAVA_DOUBLE, 1, 2), 1, arena.allocateFrom(JAVA_DOUBLE, 3, 4), 1);
      }
    }
  }

  @Test
  void twoClassLoadersBothCompute() throws Exception {
    var classPath = new ArrayList<URL>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    try (var second =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      var other =
          (DoubleSupplier) second.loadClass(Dot.class.getName()).getConstructor().newInstance();

      assertThat(other.getClass()).isNotSameAs(Dot.class);
      assertThat(new Dot().getAsDouble()).isEqualTo(11);
      assertThat(other.getAsDouble()).isEqualTo(11);
    }
  }
}
