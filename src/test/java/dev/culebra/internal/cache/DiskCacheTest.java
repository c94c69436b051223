package dev.culebra.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  @TempDir Path folder;
  private int produced;

  private Path fetch(String key) {
    return find(key).file();
  }

  private DiskCache.Found find(String key) {
    return new DiskCache(folder.resolve("cache"), 100)
        .fetch(
            key,
            () -> {
              produced++;
              return ("code of " + key).getBytes(UTF_8);
            });
  }

  @Test
  void whatWasUsedLongestAgoGoesFirstAndNothingElseDoes() throws IOException {
    Path first = fetch("a");
    Path foreign = Files.writeString(folder.resolve("cache/notes"), "mine");
    for (int i = 10; i < 40; i++) {
      Files.setLastModifiedTime(fetch("k" + i).getParent(), FileTime.fromMillis(1000L * i));
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum())
          .isLessThanOrEqualTo(100 + Files.size(foreign));
    }
    assertThat(first).exists();
    assertThat(foreign).exists();
  }

  @Test
  void aFolderThatCannotBeMadeOnlyCostsTime() throws IOException {
    Files.createFile(folder.resolve("cache"));
    assertThat(find("a").bytes()).asString(UTF_8).isEqualTo("code of a");
    assertThat(fetch("a")).isNull();
  }

  @Test
  void eachKeyIsProducedOnce() {
    assertThat(fetch("a")).hasContent("code of a");
    assertThat(fetch("../b")).hasContent("code of ../b").startsWith(folder.resolve("cache"));
    assertThat(fetch("a")).hasContent("code of a");
    assertThat(produced).isEqualTo(2);
  }

  @Test
  void aDamagedFileIsRebuilt() throws IOException {
    for (String damage : new String[] {"code", "", "code of b"}) {
      Files.writeString(fetch("a"), damage);
      assertThat(fetch("a")).hasContent("code of a");
    }
    assertThat(produced).isEqualTo(4);
  }

  @Test
  void aFailedProducerLeavesNoFile() throws IOException {
    DiskCache cache = new DiskCache(folder, 100);
    assertThatThrownBy(
            () ->
                cache.fetch(
                    "a",
                    () -> {
                      throw new IllegalStateException("syntax error");
                    }))
        .hasMessage("syntax error");
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(Files::isRegularFile)).isEmpty();
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void theFolderIsPrivate() throws IOException {
    fetch("a");
    Path root = folder.resolve("cache");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(root)))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(fetch("a")).as("a file that others could have written").isNull();
    assertThat(produced).isEqualTo(2);
  }

  @Test
  void twoJvmsProducingAtOnceBothSucceedAndAThirdProducesNothing() throws Exception {
    Process first = start("first", "second");
    Process second = start("second", "first");
    assertThat(output(first)).isEqualTo("produced first");
    assertThat(output(second)).isEqualTo("produced second");
    assertThat(output(start("third", "third"))).isIn("first", "second");
  }

  private Process start(String name, String peer) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            "-Dculebra.cache=" + folder.resolve("cache"),
            Racer.class.getName(),
            folder.resolve(name).toString(),
            folder.resolve(peer).toString())
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  private static String output(Process process) throws Exception {
    String line = process.inputReader().readLine();
    assertThat(process.waitFor()).isZero();
    return line;
  }

  /** Stays inside its producer until its peer is inside too. */
  static final class Racer {
    public static void main(String[] args) throws IOException {
      Path own = Path.of(args[0]);
      Path file =
          DiskCache.getFile(
              "key",
              () -> {
                System.out.print("produced ");
                own.toFile().mkdir();
                long deadline = System.nanoTime() + 60_000_000_000L;
                while (!Files.exists(Path.of(args[1])) && System.nanoTime() < deadline) {
                  LockSupport.parkNanos(10_000_000);
                }
                return own.getFileName().toString().getBytes(UTF_8);
              });
      System.out.println(Files.readString(file));
    }
  }
}
