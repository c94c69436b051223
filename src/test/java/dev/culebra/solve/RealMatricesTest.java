package dev.culebra.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.io.MatrixMarket;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.SharedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every run that converged in the reference results. The longest count as large tests. */
class RealMatricesTest extends DeviceTest {
  private static final int LONG_RUN = 2000;

  @TestFactory
  Stream<DynamicTest> listedRunsConverge() {
    return SharedFiles.testsOf("matrices", this::tests);
  }

  private List<DynamicTest> tests(Path file, JsonObject expected) {
    JsonValue runs = expected.get("solves");
    return (runs == null ? Json.array() : runs.asArray())
        .values().stream()
            .map(JsonValue::asObject)
            .filter(run -> run.getBoolean("converged", false))
            .map(
                run -> {
                  String name =
                      file.getFileName()
                          + " "
                          + run.get("method").asString()
                          + " "
                          + run.get("precond").asString();
                  return dynamicTest(name, () -> check(name, MatrixMarket.read(file), run));
                })
            .toList();
  }

  private <T extends Numeric<?>> void check(String name, HostCsr<T> a, JsonObject run) {
    int listed = run.get("iterations").asInt();
    if (listed > LONG_RUN) {
      assumeLarge();
    }
    assumeWithinLimit((long) listed * a.nnz() / 40);
    String method = run.get("method").asString();
    Solver<Numeric<?>> solver =
        switch (method) {
          case "cg" -> Solver.cg();
          case "bicgstab" -> Solver.bicgstab();
          default -> Solver.gmres();
        };
    try (Scope _ = stream.scope()) {
      TestSystem<T> system = TestSystem.solvedByOnes(stream, a);
      SolveResult result =
          switch (run.get("precond").asString()) {
            case "jacobi" -> system.solve(solver.preconditioner(Jacobi.of(stream, system.a)));
            case "ilu0" -> system.solve(solver.preconditioner(stream.sparse().ilu0(system.a)));
            case "ic0" -> system.solve(solver.preconditioner(stream.sparse().ic0(system.a)));
            default -> system.solve(solver);
          };
      if (isLarge()) {
        System.out.println(name + " (listed " + listed + "): " + result);
      }
      assertThat(result.reason()).isEqualTo(StopReason.CONVERGED);
      assertThat(system.residual()).isLessThan(1.0001e-8);
      if (method.equals("cg")) {
        // The listed count is of the plain test, after which a badly scaled system may go on.
        int steps = (int) DoubleStream.of(result.history()).takeWhile(r -> r > 1e-8).count();
        assertThat(steps).isCloseTo(listed, within(Math.max(5, listed / 10)));
      }
    }
  }
}
