package dev.culebra.cli;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * What {@code java -jar} runs. The jar keeps picocli in a folder of its own, so that it never
 * clashes with a user's copy, and only a new class loader can see it.
 */
public final class JarMain {
  private JarMain() {}

  /** Runs {@link Main}, which exits. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    URL jar = JarMain.class.getProtectionDomain().getCodeSource().getLocation();
    URL[] path = {jar, URI.create("jar:" + jar + "!/META-INF/cli/").toURL()};
    try (var loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass("dev.culebra.cli.Main")
          .getMethod("main", String[].class)
          .invoke(null, (Object) arguments);
    }
  }
}
