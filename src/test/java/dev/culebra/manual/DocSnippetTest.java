package dev.culebra.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.testing.DeviceTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs every Java block of the README and of docs/. */
class DocSnippetTest extends DeviceTest {
  @TempDir Path folder;

  static List<Snippet> snippets() throws IOException {
    var snippets = new ArrayList<Snippet>();
    for (String place : List.of(".", "docs")) {
      for (Path page : Project.files(place, ".md")) {
        snippets.addAll(Snippet.allIn(page));
      }
    }
    return snippets;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("snippets")
  void compilesAndPrintsWhatItSays(Snippet snippet) throws Exception {
    boolean neighbours = snippet.needs().equals("neighbours");
    assumeTrue(
        !neighbours || getClass().getResource("/org/ejml") != null,
        "needs Arrow and EJML, which the test bundle leaves out");
    Path source =
        Files.writeString(folder.resolve(snippet.className() + ".java"), snippet.source());
    var errors = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", classPath, source.toString());
    assertThat(status).as(errors.toString(UTF_8)).isZero();

    assumeTrue(
        neighbours
            || (snippet.needs().equals("gpu")
                ? device.isGpu()
                : device.id().startsWith(snippet.needs())),
        "needs " + snippet.needs());
    List<String> printed = run(snippet).lines().map(String::strip).toList();
    if (!snippet.expectedOutput().isEmpty()) {
      assertThat(printed).containsSubsequence(snippet.expectedOutput());
    }
  }

  private String run(Snippet snippet) throws Exception {
    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> compiled = loader.loadClass(snippet.className());
      compiled.getField("device").set(null, device);
      compiled.getField("stream").set(null, stream);
      System.setOut(new PrintStream(printed, true, UTF_8));
      compiled.getMethod("run").invoke(null);
    } finally {
      System.setOut(original);
      device.pool().setLimit(device.properties().memoryBytes()); // a snippet may have lowered it
      device.pool().trackLeaks(false);
    }
    return printed.toString(UTF_8);
  }
}
