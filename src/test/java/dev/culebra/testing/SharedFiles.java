package dev.culebra.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Reference data kept outside the repository. A test that asks for it is skipped without it. */
public final class SharedFiles {
  private SharedFiles() {}

  /** Returns a file or folder such as "matrices/1138_bus.mtx.gz". */
  public static Path path(String name) {
    Path path = Path.of(System.getProperty("culebra.test.shared", "../shared"), name);
    assumeTrue(Files.exists(path), () -> path + " is absent: set -Dculebra.test.shared");
    return path;
  }

  /** Returns the expected results of "matrices" or "formats", by file name. */
  public static JsonObject expected(String folder) {
    try {
      return Json.parse(Files.readString(path(folder + "/expected.json"))).asObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes tests from each file of a folder and its expected results, for a test factory. */
  public static Stream<DynamicTest> testsOf(
      String folder, BiFunction<Path, JsonObject, List<DynamicTest>> tests) {
    JsonObject all = expected(folder);
    return all.names().stream()
        .flatMap(name -> tests.apply(path(folder + "/" + name), all.get(name).asObject()).stream());
  }
}
