package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.CUPY;
import static dev.culebra.benchmarks.Peers.Kind.SOLVERS;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The rows of time to solution. */
final class SolverRows {
  private static final String JACOBI = "Jacobi";
  private static final String EXACT = "exact ILU(0)";

  private final Path file;

  private SolverRows(Path scratch) {
    file = scratch.resolve("model.bin");
  }

  static Stream<Row> all(Path scratch) {
    return new SolverRows(scratch).rows();
  }

  private Stream<Row> rows() {
    return Stream.of(
        multigrid("poisson2d:300").rehearsed(60, "poisson2d:100", "amg"),
        multigrid("poisson2d:1000"),
        besideJacobi(solve("whole", "poisson2d:1000", "multicolour", "CG with multicolour ILU(0)"))
            .against(EXACT, SOLVERS, "whole", "poisson2d:1000", "ilu0"),
        multigrid("poisson2d:3000"),
        multigrid("poisson3d:200"),
        further("poisson3d:200"),
        solve("refreshed", "poisson3d:200", "amg", "new values and a solve")
            .against("a new Amg", SOLVERS, "whole", "poisson3d:200", "amg"),
        besideLimit(solve("whole", "inclusions:100", "amg", "CG with multigrid")),
        multigrid("beam:35"),
        further("beam:35"),
        besideJacobi(levels("anisotropy0:500")).rehearsed(20, "anisotropy0:100", "amg"),
        besideJacobi(levels("anisotropy22:500")),
        besideJacobi(levels("anisotropy45:500")),
        besideTwin(besideJacobi(levels("units:80")), "in one unit", "tetrahedra:80")
            .rehearsed(20, "units:20", "amg"),
        besideLimit(levels("resistors:1000")),
        besideJacobi(levels("elastic:40"))
            .against("with no rigid motions", SOLVERS, "whole", "elastic:40", "bare-amg")
            .rehearsed(20, "elastic:12", "amg"),
        besideJacobi(levels("powerlaw:1000000")),
        withCuPy(solve("whole", "powerlaw:1000000", "jacobi", "CG with Jacobi"), true),
        besideTwin(besideLimit(levels("floating:1000000")), "grounded", "grounded:1000000"),
        besideJacobi(
                solve("whole", "convection:100", "8-colours", "BiCGSTAB with ILU(0) in 8 colours"))
            .against("2 colours", SOLVERS, "whole", "convection:100", "multicolour")
            .against("2 sweeps", SOLVERS, "whole", "convection:100", "2")
            .against(EXACT, SOLVERS, "whole", "convection:100", "ilu0"),
        new Row(
                "sparse-prepared",
                "3 steps of a prepared solver, poisson2d:100",
                SOLVERS,
                "prepared-steps",
                "poisson2d:100")
            .against("unprepared", SOLVERS, "steps", "poisson2d:100")
            .timed(100, 21, 100),
        withCuPy(
                new Row(
                    "sparse-square", "poisson3d:200 squared", SOLVERS, "square", "poisson3d:200"),
                true)
            .against("in its old pattern", SOLVERS, "square-again", "poisson3d:200")
            .noting(() -> "peak " + megabytes(List.of("square", "poisson3d:200")))
            .timed(1, 3, 1),
        new Row(
                "sparse-assemble",
                "112 million triplets assembled again",
                SOLVERS,
                "reassemble",
                "poisson3d:200")
            .against("from nothing", SOLVERS, "assemble", "poisson3d:200")
            .timed(1, 5, 1));
  }

  private static Row solve(String what, String problem, String preconditioner, String title) {
    String id = String.join("-", "sparse", what, preconditioner, problem);
    Row row = new Row(id, problem + ", " + title, SOLVERS, what, problem, preconditioner);
    return row.timed(1, 3, 0).noting(() -> facts(work(row)).steps() + " steps");
  }

  private Row multigrid(String problem) {
    Row row = solve("whole", problem, "amg", "CG with multigrid");
    return besideJacobi(row).noting(() -> megabytes(work(row)));
  }

  private static Row levels(String problem) {
    Row row = solve("whole", problem, "amg", "CG with multigrid");
    return row.noting(
        () -> String.format(Locale.ROOT, "%.2f times the entries", facts(work(row)).entries()));
  }

  /** The twin is an easier problem, which should take as many steps. */
  private static Row besideTwin(Row row, String label, String twin) {
    return row.against(label, SOLVERS, "whole", twin, "amg")
        .noting(() -> facts(List.of("whole", twin, "amg")).steps() + " steps " + label);
  }

  /** For a problem that Jacobi does not finish. */
  private Row besideLimit(Row row) {
    return withCuPy(row, false)
        .yardstick("20,000 steps with Jacobi", SOLVERS, "whole", work(row).get(1), "jacobi");
  }

  private static Row further(String problem) {
    return solve("again", problem, "amg", "each further solve")
        .against(JACOBI, SOLVERS, "again", problem, "jacobi");
  }

  private Row besideJacobi(Row row) {
    return withCuPy(row, true).against(JACOBI, SOLVERS, "whole", work(row).get(1), "jacobi");
  }

  private Row withCuPy(Row row, boolean sameResult) {
    String problem = work(row).get(1);
    String routine =
        work(row).size() == 2
            ? "square"
            : problem.startsWith("convection") ? "model-bicgstab" : "model-cg";
    row.after(() -> Model.named(problem).write(file));
    return sameResult
        ? row.against(CUPY.label, CUPY, routine, file.toString())
        : row.yardstick(CUPY.label, CUPY, routine, file.toString());
  }

  private static List<String> work(Row row) {
    return row.entries.getFirst().work();
  }

  private static SolverPeer.Facts facts(List<String> work) {
    return Objects.requireNonNull(SolverPeer.FACTS.get(work));
  }

  private static String megabytes(List<String> work) {
    return facts(work).bytes() / 1_000_000 + " MB";
  }
}
