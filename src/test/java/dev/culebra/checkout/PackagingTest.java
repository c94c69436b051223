package dev.culebra.checkout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.manual.Project;
import dev.culebra.testing.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A newcomer's path, from a clone of the last commit to a project that depends on it. It takes
 * minutes and installs into the local Maven repository, so it runs only when its tag is asked for.
 */
@Tag("packaging")
class PackagingTest {
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";

  @TempDir static Path outside;

  private static Path clone;
  private static Path consumer;
  private static Path library;
  private static String firstSolve;

  @BeforeAll
  static void cloneInstallAndDepend() throws Exception {
    clone = outside.resolve("my clone");
    consumer = outside.resolve("my project");
    run(
        outside,
        "git",
        "clone",
        "--quiet",
        "file://" + Path.of("").toAbsolutePath(),
        clone.toString());
    firstSolve = run(clone, "./culebra", "solve", "poisson3d:40");

    String maven = clone.resolve("mvnw").toString();
    run(clone, maven, "--batch-mode", "--quiet", "install", "-DskipTests");
    run(outside, "cp", "-r", clone.resolve("src/test/consumer").toString(), consumer.toString());
    run(consumer, maven, "--batch-mode", "--quiet", "compile", "dependency:copy-dependencies");
    try (var jars = Files.list(consumer.resolve("target/dependency"))) {
      List<Path> all = jars.toList();
      assertThat(all).as("everything that the one dependency brings").hasSize(1);
      library = all.getFirst();
    }
  }

  @Test
  void bothReadmeCommandsWorkInTheClone() throws Exception {
    assertThat(firstSolve).contains("64000 x 64000", "converged");
    // The whole suite has run in this checkout, so by default the clone runs a part of it.
    String tests =
        "-Dtest="
            + System.getProperty(
                "culebra.test.inClone", "Launcher*,Architecture*,TwoClassLoaders*");
    assertThat(run(clone, "./mvnw", "test", tests)).contains("BUILD SUCCESS");
  }

  @Test
  void theJarsHoldNoticesSourcesAndJavadoc() throws IOException {
    assertThat(entries(built("")))
        .contains(
            "module-info.class",
            "META-INF/LICENSE",
            "META-INF/NOTICE",
            "META-INF/licenses/ROCm.txt",
            "META-INF/licenses/OpenBLAS.txt",
            "META-INF/licenses/MinGW-w64.txt",
            "META-INF/licenses/winpthreads.txt");
    assertThat(entries(built("-sources")))
        .contains("dev/culebra/Device.java", "dev/culebra/ffi/cuda/Cublas.java")
        .noneMatch(name -> name.contains("/native/") && !name.endsWith("/"));
    assertThat(entries(built("-javadoc")))
        .contains("dev.culebra/dev/culebra/Device.html")
        .noneMatch(name -> name.contains("/internal/") || name.endsWith("Cublas.html"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"pom.xml", "spark/pom.xml"})
  void aPomHasWhatCentralRequires(String pom) throws Exception {
    for (String path :
        List.of(
            "name",
            "description",
            "url",
            "licenses/license/url",
            "developers/developer/name",
            "scm/connection",
            "build/plugins/plugin[artifactId='maven-source-plugin']//goal",
            "build/plugins/plugin[artifactId='maven-javadoc-plugin']//goal",
            "profiles/profile[id='release']//plugin[artifactId='maven-gpg-plugin']//goal")) {
      assertThat(inPom(pom, "/project/" + path)).as(path).isNotBlank();
    }
  }

  @Test
  void aReleaseFitsCentralsMonthlyLimit() throws Exception {
    long bytes = 0;
    for (String classifier :
        List.of(
            "",
            "sources",
            "javadoc",
            "linux-x86_64",
            "linux-arm64",
            "windows-x86_64",
            "macosx-arm64")) {
      if (!inPom("pom.xml", "//profile[id='release']//execution[id='" + classifier + "']/phase")
          .equals("none")) {
        bytes += Files.size(Path.of(built(classifier.isEmpty() ? "" : "-" + classifier)));
      }
    }
    assertThat(bytes).isLessThan(80_000_000);
  }

  private static String inPom(String pom, String path) throws Exception {
    var document =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(clone.resolve(pom).toFile());
    return XPathFactory.newInstance().newXPath().evaluate(path, document);
  }

  /** Each property names a JDK: this one, and the oldest that is supported. */
  @ParameterizedTest
  @ValueSource(strings = {"java.home", "culebra.test.jdk22"})
  void theConsumerRunsOnTheClassPathAndTheModulePath(String property) throws Exception {
    String home = System.getProperty(property, "");
    assumeTrue(!home.isEmpty(), "needs -D" + property);
    String java = home + "/bin/java";
    String path = library + File.pathSeparator + "target/classes";
    assertThat(
            run(consumer, java, "--enable-native-access=ALL-UNNAMED", "-cp", path, "consumer.Main"))
        .isEqualToIgnoringNewLines("module null: 11.0 [1, 2, 3] 7.0");
    assertThat(
            run(
                consumer,
                java,
                "--enable-native-access=dev.culebra",
                "-p",
                path,
                "-m",
                "consumer/consumer.Main"))
        .isEqualToIgnoringNewLines("module dev.culebra: 11.0 [1, 2, 3] 7.0");
  }

  @Test
  void theConsumerSurvivesBeingMinimised() throws Exception {
    String maven = clone.resolve("mvnw").toString();
    run(consumer, maven, "--batch-mode", "--quiet", "-Pminimised", "package", "shade:shade");
    String jar = consumer.resolve("target/minimised.jar").toString();
    assertThat(entries(jar)).doesNotContain("dev/culebra/cli/Main.class");
    assertThat(
            run(consumer, JAVA, "--enable-native-access=ALL-UNNAMED", "-cp", jar, "consumer.Main"))
        .isEqualToIgnoringNewLines("module null: 11.0 [1, 2, 3] 7.0");
  }

  @Test
  void theJarIsTheCommandLine() throws Exception {
    Command solve =
        Command.run(
            new ProcessBuilder(
                JAVA, "-jar", built("-linux-x86_64"), "solve", "poisson2d:9", "--device", "host"));
    assertThat(solve.succeeded()).contains("81 x 81", "converged");
    assertThat(solve.err()).isEmpty();
    assertThat(Command.run(new ProcessBuilder(JAVA, "-jar", built(""), "info", "none")).status())
        .isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"linux-x86_64", "linux-arm64", "windows-x86_64", "macosx-arm64"})
  void aPlatformsJarLacksOnlyTheOthersLibraries(String platform) throws IOException {
    String natives = "dev/culebra/native/";
    assertThat(entries(built("-" + platform)))
        .anyMatch(name -> name.startsWith(natives + platform + "/libopenblas."))
        .filteredOn(name -> !name.endsWith("/"))
        .containsExactlyInAnyOrderElementsOf(
            entries(built("")).stream()
                .filter(name -> !name.endsWith("/"))
                .filter(name -> !name.startsWith(natives) || name.contains(platform))
                .toList());
  }

  @Test
  void theExamplesRunOutsideTheCheckout() throws Exception {
    for (Path example : Project.files("examples", ".java")) {
      Path copy = Files.copy(example, outside.resolve(example.getFileName()));
      assertThat(
              run(
                  outside,
                  JAVA,
                  "--enable-native-access=ALL-UNNAMED",
                  "-cp",
                  library.toString(),
                  copy.toString()))
          .contains("Checked");
    }
  }

  private static String built(String suffix) {
    String name = library.getFileName().toString().replace(".jar", suffix + ".jar");
    return clone.resolve("target").resolve(name).toString();
  }

  private static List<String> entries(String jar) throws IOException {
    try (var zip = new ZipFile(jar)) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  private static String run(Path folder, String... command) throws Exception {
    return Command.run(new ProcessBuilder(command).directory(folder.toFile())).succeeded();
  }
}
