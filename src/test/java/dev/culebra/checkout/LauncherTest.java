package dev.culebra.checkout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How the launchers choose a JDK, on a made-up machine whose default is 17. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @TempDir Path machine;
  private Path old;

  @BeforeEach
  void installOldJdk() throws IOException {
    old = install("17.0.15");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./culebra", "./mvnw"})
  void saysHowToGetAJdkWhenThereIsNone(String launcher) throws Exception {
    Command result = run(old, launcher);
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("JDK 22 or later", "https://adoptium.net", "JAVA_HOME");
  }

  @Test
  void prefersJavaHomeAndThenTheNewest() throws Exception {
    Path chosen = install("22");
    Path newest = install("25.0.1");
    String script = ". scripts/find-jdk.sh; printf %s \"$JAVA_HOME\"";
    assertThat(run(old, "sh", "-euc", script).succeeded()).isEqualTo(newest.toString());
    assertThat(run(chosen, "sh", "-euc", script).succeeded()).isEqualTo(chosen.toString());
  }

  private Path install(String version) throws IOException {
    Path home = machine.resolve("jdk " + version);
    Files.createDirectories(home.resolve("bin"));
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    Files.createFile(
        home.resolve("bin/javac"),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    return home;
  }

  private Command run(Path javaHome, String... command) throws Exception {
    var process = new ProcessBuilder(command);
    process.environment().put("JAVA_HOME", javaHome.toString());
    process.environment().put("PATH", old.resolve("bin") + ":" + System.getenv("PATH"));
    process.environment().put("CULEBRA_JDK_FOLDERS", machine.toString());
    return Command.run(process);
  }
}
