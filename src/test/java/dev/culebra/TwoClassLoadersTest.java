package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.testing.DeviceTest;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** An application server or Spark may load the library more than once in one JVM. */
class TwoClassLoadersTest {
  public static final class Norm implements ToDoubleFunction<String> {
    @Override
    public double applyAsDouble(String deviceId) {
      try (Device device = Device.open(deviceId);
          DeviceStream stream = device.newStream()) {
        return stream.blas().nrm2(stream.upload(new double[] {3, 4}));
      }
    }
  }

  @Test
  void bothCompute() throws Exception {
    try (URLClassLoader first = isolatedLoader();
        URLClassLoader second = isolatedLoader()) {
      assertThat(first.loadClass(Device.class.getName()))
          .isNotSameAs(second.loadClass(Device.class.getName()));
      for (ClassLoader loader : new ClassLoader[] {first, second, first}) {
        @SuppressWarnings("unchecked") // Norm, as another loader sees it
        var norm =
            (ToDoubleFunction<String>)
                loader.loadClass(Norm.class.getName()).getConstructor().newInstance();
        assertThat(norm.applyAsDouble(DeviceTest.DEVICE_ID)).isCloseTo(5, within(1e-14));
      }
    }
  }

  private static URLClassLoader isolatedLoader() throws Exception {
    var urls = new ArrayList<URL>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }
}
