package dev.culebra.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.culebra.testing.SharedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real matrices and files through the command line, against results computed with SciPy. */
class ReferenceMatricesTest {
  private static final int SHORT_RUN = 2000;

  @TestFactory
  Stream<DynamicTest> info() {
    return Stream.of("matrices", "formats")
        .flatMap(
            folder ->
                SharedFiles.testsOf(
                    folder,
                    (file, expected) ->
                        List.of(dynamicTest(name(file), () -> checkInfo(file, expected)))));
  }

  @TestFactory
  Stream<DynamicTest> listedRuns() {
    return SharedFiles.testsOf(
        "matrices",
        (file, expected) ->
            convergedRuns(expected)
                .map(
                    run ->
                        dynamicTest(
                            name(file) + " " + run.get("method") + " " + run.get("precond"),
                            () -> checkRun(file, run)))
                .toList());
  }

  @TestFactory
  Stream<DynamicTest> zeroPivots() {
    return SharedFiles.testsOf(
        "matrices",
        (file, expected) ->
            Stream.of("ilu0", "ic0")
                .filter(
                    precond ->
                        expected.get(precond) instanceof JsonObject factors
                            && factors.get("zero_pivot_row") != null)
                .map(
                    precond ->
                        dynamicTest(
                            name(file) + " " + precond,
                            () -> checkPivot(file, precond, expected.get(precond).asObject())))
                .toList());
  }

  @TestFactory
  Stream<DynamicTest> noOptions() {
    return SharedFiles.testsOf(
        "matrices",
        (file, expected) ->
            convergedRuns(expected)
                .limit(1)
                .map(_ -> dynamicTest(name(file), () -> Cli.solve(file).solved()))
                .toList());
  }

  /** No plain method and preconditioner is listed as solving these. */
  @ParameterizedTest
  @ValueSource(
      strings = {"matrices/west0479", "matrices/zenios", "jobs/activsg10k", "jobs/pegase9241"})
  void autoTakesFactorsAtOnce(String name) {
    JsonObject result = Cli.solve(SharedFiles.path(name + ".mtx.gz")).solved();
    assertThat(result.get("attempts").asArray())
        .allMatch(attempt -> attempt.asObject().get("method").asString().equals("direct"));
  }

  /** Ragusa16, bcspwr10, plsk1919 and zenios are singular, and lp_e226 is not square. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "1138_bus",
        "bcsstk08",
        "bcsstk13",
        "bcsstk28",
        "e05r0000",
        "jpwh_991",
        "lap2D_5pt_n100",
        "memplus",
        "orsirr_1",
        "sherman5",
        "west0479",
        "young1c"
      })
  void autoComesNearTheSolutionOfEveryNonsingularMatrix(String name) {
    JsonObject result = Cli.solve(SharedFiles.path("matrices/" + name + ".mtx.gz")).solved();
    assertThat(result.get("error").asDouble()).isLessThan(name.equals("west0479") ? 1e-6 : 1e-2);
  }

  private static void checkInfo(Path file, JsonObject expected) {
    Cli run = Cli.run("info", file, "--json");
    if (expected.get("invalid") != null) {
      run.refused(name(file), ": line ");
      return;
    }
    for (String size : List.of("rows", "cols", "nnz")) {
      assertThat(run.json().get(size)).as(size).isEqualTo(expected.get(size));
    }
    double scale = expected.get("frobenius").isNull() ? 1 : expected.get("frobenius").asDouble();
    for (String sum : List.of("frobenius", "sum_re", "sum_im")) {
      if (expected.get(sum).isNull()) {
        assertThat(run.json().get(sum).isNull()).as(sum + " is null").isTrue();
      } else {
        assertThat(run.json().get(sum).asDouble())
            .as(sum)
            .isCloseTo(expected.get(sum).asDouble(), within(1e-12 * scale));
      }
    }
  }

  private static void checkRun(Path file, JsonObject listed) {
    int iterations = listed.get("iterations").asInt();
    String method = listed.get("method").asString();
    assumeTrue(
        iterations <= SHORT_RUN || Boolean.getBoolean("culebra.test.large"),
        "needs -Dculebra.test.large=true");
    Cli run = Cli.solve(file, "--method", method, "--precond", listed.get("precond").asString());
    if (iterations > SHORT_RUN) {
      // Rounding decides how so long a run goes, so it is reported, and need only be truthful.
      System.out.println(name(file) + " listed " + listed + ", ours " + run.json().get("attempts"));
      assertThat(run.status()).isEqualTo(run.json().get("residual").asDouble() <= 1e-8 ? 0 : 1);
      return;
    }
    JsonObject result = run.solved();
    assertThat(result.get("attempts").asArray()).hasSize(1);
    if (method.equals("cg")) {
      // The listed count is of the plain test, after which badly scaled bcsstk08 may go on.
      int slack = Math.max(5, iterations / 10);
      assertThat(result.get("iterations").asInt())
          .isBetween(
              iterations - slack,
              name(file).startsWith("bcsstk08") ? 2 * iterations : iterations + slack);
    }
  }

  private static void checkPivot(Path file, String precond, JsonObject listed) {
    Cli run = Cli.solve(file, "--precond", precond);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.json().get("zero_pivot_row")).isEqualTo(listed.get("zero_pivot_row"));
    assertThat(run.err())
        .containsPattern("row " + listed.get("zero_pivot_row") + "\\b")
        .hasLineCount(1);
  }

  private static Stream<JsonObject> convergedRuns(JsonObject expected) {
    return Stream.ofNullable(expected.get("solves"))
        .flatMap(runs -> runs.asArray().values().stream())
        .map(JsonValue::asObject)
        .filter(run -> run.get("converged").asBoolean());
  }

  private static String name(Path file) {
    return file.getFileName().toString();
  }
}
