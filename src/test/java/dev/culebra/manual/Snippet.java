package dev.culebra.manual;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Java block of the manual. It runs as the body of a method, with {@code device} and {@code
 * stream} open.
 *
 * @param needs "gpu", "cuda", "nccl" or "neighbours" if an HTML comment above the block says so,
 *     and otherwise ""
 */
record Snippet(String page, int line, String needs, List<String> code) {
  private static final Pattern PRINTS = Pattern.compile("// prints: (.*)");
  private static final String IN_PROJECT =
      "Path.of(System.getProperty(\"culebra.test.project\", \".\"), \"examples/";
  private static final String IMPORTS =
      Stream.concat(
              Stream.of(
                      "",
                      ".blas",
                      ".ffi.cblas",
                      ".ffi.cuda",
                      ".ffi.hip",
                      ".fft",
                      ".io",
                      ".linalg",
                      ".kernel",
                      ".primitives",
                      ".solve",
                      ".sparse")
                  .map(name -> "dev.culebra" + name)
                  .filter(name -> Snippet.class.getResource("/" + name.replace('.', '/')) != null),
              Stream.of("java.lang.foreign", "java.nio.file", "java.util", "java.util.concurrent"))
          .map(name -> "import " + name + ".*;")
          .collect(joining());

  static List<Snippet> allIn(Path page) throws IOException {
    List<String> lines = Files.readAllLines(page);
    var snippets = new ArrayList<Snippet>();
    for (int at = 1; at < lines.size(); at++) {
      if (lines.get(at).strip().equals("```java")) {
        var code =
            lines.stream().skip(at + 1L).takeWhile(line -> !line.strip().equals("```")).toList();
        var marker =
            Pattern.compile("<!-- (gpu|cuda|nccl|neighbours) -->").matcher(lines.get(at - 1));
        snippets.add(
            new Snippet(
                page.getFileName().toString(), at + 1, marker.find() ? marker.group(1) : "", code));
      }
    }
    return snippets;
  }

  String className() {
    return "Snippet_" + page.replaceAll("\\W", "_") + "_" + line;
  }

  /** Its lines have the numbers that they have in the page. */
  String source() {
    return IMPORTS
        + code.stream().filter(Snippet::isImport).collect(joining())
        + "public class "
        + className()
        + " { public static Device device; public static DeviceStream stream;"
        + "public static void run() throws Exception {"
        + "\n".repeat(line)
        + code.stream()
            .map(text -> isImport(text) ? "" : text.replace("Path.of(\"examples/", IN_PROJECT))
            .collect(joining("\n"))
        + "\n}}";
  }

  List<String> expectedOutput() {
    return code.stream()
        .flatMap(text -> PRINTS.matcher(text).results())
        .map(match -> match.group(1).strip())
        .toList();
  }

  private static boolean isImport(String text) {
    return text.strip().startsWith("import ");
  }

  @Override
  public String toString() {
    return page + ":" + line;
  }
}
