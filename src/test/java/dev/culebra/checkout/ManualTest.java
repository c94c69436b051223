package dev.culebra.checkout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.manual.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The manual names every public type, and its links lead somewhere. */
class ManualTest {
  private static final Path SOURCES = Path.of("src/main/java");

  @Test
  void everyExportedTypeIsOnAPage() throws IOException {
    var words = new ArrayList<String>();
    for (Path page : pages()) {
      words.addAll(matches("(\\w+)", page));
    }
    var types = new ArrayList<String>();
    for (String name :
        matches("exports (?!dev.culebra.ffi)(.*);", SOURCES.resolve("module-info.java"))) {
      for (Path file : Project.files(SOURCES + "/" + name.replace('.', '/'), ".java")) {
        types.addAll(matches("(?m)^public .*?(?:class|interface|record|enum) (\\w+)", file));
      }
    }
    assertThat(types)
        .contains("Device", "Expr")
        .filteredOn(type -> !words.contains(type))
        .isEmpty();
  }

  @Test
  void everyLinkReachesAFileAndItsHeading() throws IOException {
    for (Path page : pages()) {
      for (String link : matches("]\\((?!https?:)([^) ]+)\\)", page)) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(matches("(?m)^#+ (.*)", target))
              .as("%s in %s", link, page)
              .map(ManualTest::anchor)
              .contains(parts[1]);
        }
      }
    }
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static List<Path> pages() throws IOException {
    var pages = new ArrayList<>(Project.files("docs", ".md"));
    pages.addAll(Project.files(".", ".md"));
    return pages;
  }

  private static List<String> matches(String regex, Path file) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
