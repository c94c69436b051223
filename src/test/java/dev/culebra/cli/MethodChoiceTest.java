package dev.culebra.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.eclipsesource.json.JsonValue;
import dev.culebra.io.MatrixMarket;
import dev.culebra.testing.Command;
import dev.culebra.testing.SharedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MethodChoiceTest {
  @TempDir Path folder;

  private Path file(String name, String lines) throws IOException {
    return Files.writeString(
        folder.resolve(name), "%%MatrixMarket matrix array " + lines.replace('/', '\n'));
  }

  private static List<String> tried(Cli run) {
    return run.json().get("attempts").asArray().values().stream()
        .map(JsonValue::asObject)
        .map(attempt -> attempt.get("method").asString() + " " + attempt.get("precond").asString())
        .toList();
  }

  @Test
  void autoTurnsToMultigridOnlyWhereJacobiIsSlow() {
    assertThat(tried(Cli.solve("poisson3d:30"))).containsExactly("cg jacobi");
    Cli large = Cli.solve("poisson2d:400");
    assertThat(tried(large)).containsExactly("cg jacobi", "cg amg");
    assertThat(large.solved().get("iterations").asInt()).isLessThan(20);
    assertThat(large.json().get("error").asDouble()).isLessThan(1e-6);
  }

  @Test
  void aGivenMethodAndRestartAreKept() {
    assertThat(tried(Cli.solve("poisson2d:10", "--method", "cg"))).containsExactly("cg jacobi");
    Cli cut = Cli.solve("poisson2d:30", "--precond", "jacobi", "--restart", 4, "--max-iter", 5);
    assertThat(tried(cut))
        .containsExactly("cg jacobi", "minres jacobi", "bicgstab jacobi", "gmres jacobi");
    assertThat(cut.json().get("attempts").asArray().get(3).asObject().get("restart").asInt())
        .isEqualTo(4);
  }

  @Test
  void autoTriesTheDirectMethodUnlessAPreconditionerIsGiven() {
    Path west = SharedFiles.path("matrices/west0479.mtx.gz");
    assertThat(tried(Cli.solve(west))).containsExactly("direct lu");
    Cli.solve(west, "--prune", 1).solved();
    Cli plain = Cli.solve(west, "--precond", "none");
    assertThat(tried(plain)).containsExactly("bicgstab none", "gmres none", "gmres none");
    assertThat(plain.solved().get("restart").asInt()).isEqualTo(479);
    Cli.solve(west, "--method", "direct", "--precond", "ilu0").refused("no preconditioner");
  }

  @Test
  void theDirectMethodIsLimitedOnlyByTheHeap() throws Exception {
    assertThat(Cli.solve("poisson2d:250", "--method", "direct").solved().get("error").asDouble())
        .isLessThan(1e-9);
    Command small =
        Command.run(
            Command.java(
                "-Xmx128m",
                Main.class.getName(),
                "solve",
                "poisson3d:40",
                "--method",
                "direct",
                "--device",
                "host"));
    assertThat(small.err()).contains("raise -Xmx").hasLineCount(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"minres", "lsqr", "direct"})
  void solvesAnIndefiniteSystem(String method) throws IOException {
    for (String lines :
        List.of("real symmetric/2 2/1/2/-1", "complex hermitian/2 2/1 0/2 1/-1 0")) {
      assertThat(
              Cli.solve(file("a.mtx", lines), "--method", method).solved().get("error").asDouble())
          .isLessThan(1e-12);
    }
  }

  @Test
  void theDirectMethodNamesASingularMatrix() throws IOException {
    Cli run = Cli.solve(file("a.mtx", "real general/2 2/1/2/2/4"), "--method", "direct");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("singular").hasLineCount(1);
  }

  /** The line nearest to (0, 1), (1, 0) and (2, 5) is y = 2x. */
  @Test
  void lsqrFitsALine() throws IOException {
    Path tall = file("a.mtx", "real general/3 2/1/1/1/0/1/2");
    Path out = folder.resolve("x.mtx");
    Cli run =
        Cli.solve(
            tall,
            "--method",
            "lsqr",
            "--rhs",
            file("b.mtx", "real general/3 1/1/0/5"),
            "--out",
            out);
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.json().get("normal_residual").asDouble()).isLessThan(1e-8);
    assertThat(run.json().get("residual").asDouble()).isCloseTo(Math.sqrt(6 / 26.0), within(1e-12));
    assertThat(run.json().get("error")).as("with no known solution").isNull();
    assertThat(MatrixMarket.read(out).values()).containsExactly(new double[] {0, 2}, within(1e-12));
    Cli.solve(tall).refused("square", "lsqr");
  }

  @Test
  void aPenaltyRowHidesNothing(@TempDir Path folder) throws IOException {
    Path a = file("a.mtx", "real symmetric/3 3/1000000000001/-1/0/2/-1/1");
    Path b = file("b.mtx", "real general/3 1/3e14/0/0");
    Path x = folder.resolve("x.mtx");
    assertThat(Cli.solve(a, "--rhs", b, "--precond", "jacobi", "--out", x).solved().get("warning"))
        .isNull();
    assertThat(MatrixMarket.read(x).values()).containsOnly(new double[] {300}, within(1e-4));

    Cli cut = Cli.solve(a, "--rhs", b, "--method", "cg", "--precond", "jacobi", "--max-iter", 1);
    assertThat(cut.status()).isEqualTo(1);
    assertThat(cut.err()).startsWith("culebra: warning: ").contains("scale");
  }
}
