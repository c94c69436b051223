package dev.culebra.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.eclipsesource.json.JsonObject;
import dev.culebra.testing.DeviceTest;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** One run of the command line, in this JVM. */
record Cli(int status, String out, String err) {
  static Cli run(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
    return new Cli(status, out.toString(), err.toString());
  }

  /** Solves on the device under test, and asks for JSON. */
  static Cli solve(Object... arguments) {
    return run(
        Stream.concat(
                Stream.of("solve", "--json", "--device", DeviceTest.DEVICE_ID),
                Arrays.stream(arguments))
            .toArray());
  }

  JsonObject json() {
    assertThat(out).as(err).isNotEmpty();
    return com.eclipsesource.json.Json.parse(out).asObject();
  }

  /** Asserts a solution to the default tolerance. */
  JsonObject solved() {
    assertThat(status).as(out + err).isZero();
    assertThat(err).hasLineCount(json().get("warning") == null ? 0 : 1);
    assertThat(json().get("converged").asBoolean()).isTrue();
    assertThat(json().get("residual").asDouble()).isLessThanOrEqualTo(1e-8);
    assertThat(json().get("device").asString()).isEqualTo(DeviceTest.DEVICE_ID);
    return json();
  }

  /** Asserts one line of complaint and nothing else. */
  void refused(String... words) {
    assertThat(status).as(out + err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("culebra: ").contains(words).hasLineCount(1);
  }
}
