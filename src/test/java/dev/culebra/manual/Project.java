package dev.culebra.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The manual and the examples, in the checkout or in a test bundle. */
public final class Project {
  static final Path ROOT = Path.of(System.getProperty("culebra.test.project", "."));

  private Project() {}

  /** The files of one folder whose names end so, in order. */
  public static List<Path> files(String folder, String ending) throws IOException {
    try (var files = Files.list(ROOT.resolve(folder))) {
      return files.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }
}
