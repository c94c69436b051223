package dev.culebra.internal.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.culebra.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
  @TempDir Path folder;

  @Test
  void aFailedWriteLeavesTheOldFileAndNoOther() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    for (Path target : List.of(file, folder.resolve("new"))) {
      assertThatIOException()
          .isThrownBy(
              () ->
                  WholeFile.write(
                      target,
                      out -> {
                        out.write('x');
                        throw new IOException("the disk is full");
                      }));
    }
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("a");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLinkStaysALinkAndItsFileKeepsItsPermissions() throws IOException {
    Path file = Files.writeString(folder.resolve("a"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a"));
    WholeFile.write(link, out -> out.write('x'));
    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("x");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aPipeIsWrittenAndNotReplaced() throws Exception {
    Path pipe = folder.resolve("pipe");
    Command.run(new ProcessBuilder("mkfifo", pipe.toString())).succeeded();
    Process reader = new ProcessBuilder("cat", pipe.toString()).start();
    try {
      WholeFile.write(pipe, out -> out.write('x'));
      assertThat(Files.isRegularFile(pipe)).isFalse();
      assertThat(reader.getInputStream()).hasContent("x");
    } finally {
      reader.destroy();
    }
  }
}
