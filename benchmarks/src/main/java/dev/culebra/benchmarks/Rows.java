package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.BARE;
import static dev.culebra.benchmarks.Peers.Kind.COLD;
import static dev.culebra.benchmarks.Peers.Kind.COLD_CUPY;
import static dev.culebra.benchmarks.Peers.Kind.COMPILED;
import static dev.culebra.benchmarks.Peers.Kind.CPP;
import static dev.culebra.benchmarks.Peers.Kind.CUDSS;
import static dev.culebra.benchmarks.Peers.Kind.CULEBRA;
import static dev.culebra.benchmarks.Peers.Kind.CUPY;
import static dev.culebra.benchmarks.Peers.Kind.HOST;
import static dev.culebra.benchmarks.Peers.Kind.JAVACPP;
import static dev.culebra.benchmarks.Peers.Kind.JDK;
import static dev.culebra.benchmarks.Peers.Kind.OPENBLAS;
import static dev.culebra.benchmarks.Peers.Kind.READER;
import static dev.culebra.benchmarks.Peers.Kind.SCIPY;
import static dev.culebra.benchmarks.Peers.Kind.TORCH;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What is measured, in the order of the manual. */
final class Rows {
  static final String WHOLE_SOLVE = "solve-";
  private static final int CG_STEPS = 150;

  private Rows() {}

  static List<Section> all(Path home, Path matrices, Path grids, Path scratch) {
    JobRows jobs = new JobRows(home, scratch);
    return List.of(
        Section.of("Whole jobs", List.of(TORCH, COMPILED), jobs.whole(), jobs.parts()),
        Section.of("Single formulas", List.of(CUPY, TORCH), FormulaRows.all()),
        Section.of("Awkward shapes", List.of(TORCH, COMPILED), jobs.cliffs(), CliffPeer.rows()),
        Section.of("Factorisations and FFT", List.of(CPP, CUPY, TORCH), DenseRows.all()),
        Section.of("Sparse direct solves", List.of(CUDSS), DirectRows.all(grids, scratch)),
        Section.of("Time to solution", List.of(CUPY), SolverRows.all(scratch)),
        Section.of("Krylov methods", List.of(CPP, CUPY), solvers(matrices)),
        Section.of(
            "Routines",
            List.of(CPP, JAVACPP, CUPY),
            calls(),
            largeRoutines(),
            memory(),
            primitives(),
            rowSums(),
            firstResults()),
        Section.of("The host", List.of(), againstPlainJava(), host(scratch)));
  }

  private static Stream<Row> calls() {
    return Stream.of(
        smallCall(new Row("call-axpy", "axpy of 256, per call", CULEBRA, "axpy")),
        smallCall(new Row("call-gemv", "gemv of 64 × 64, per call", CULEBRA, "gemv", "64")),
        new Row("replay", "100 axpy calls, replayed", CULEBRA, "axpy-graph")
            .against("C++", CPP, "axpy-loop")
            .against("C++ graph", CPP, "axpy-graph")
            .timed(20, 11, 20));
  }

  private static Row smallCall(Row row) {
    return row.against(BARE, CPP, JAVACPP, CUPY).timed(250, 151, 200).notingGarbage();
  }

  private static Stream<Row> largeRoutines() {
    return Stream.of(
        new Row("gemm", "dgemm of 4096", CULEBRA, "gemm", "4096")
            .against(CPP, JAVACPP, CUPY)
            .rehearsed(3000, "16")
            .timed(5, 9, 1),
        new Row("gemv", "dgemv of 8192 × 8192", CULEBRA, "gemv", "8192")
            .against(CPP, JAVACPP, CUPY)
            .rehearsed(3000, "16")
            .timed(50, 9, 1),
        new Row("spmv", "SpMV, poisson3d:200", CULEBRA, "spmv", "200")
            .against(CPP, CUPY)
            .rehearsed(3000, "4")
            .timed(40, 9, 1),
        new Row("ilu0", "ILU(0) made and applied, poisson3d:100", CULEBRA, "ilu0", "100")
            .against(CPP)
            .rehearsed(500, "8")
            .timed(1, 9, 2),
        new Row("ilu0-apply", "ILU(0) applied, poisson3d:100", CULEBRA, "ilu0-apply", "100")
            .against(CPP)
            .rehearsed(2000, "4")
            .timed(8, 9, 1));
  }

  private static Stream<Row> memory() {
    return Stream.of(
        new Row("upload", "256 MiB from a double[]", CULEBRA, "upload")
            .against(CPP, JAVACPP, CUPY)
            .yardstick("pinned copy", CPP, "upload-pinned")
            .timed(1, 7, 6),
        new Row("download", "256 MiB to a double[]", CULEBRA, "download")
            .against(CPP, JAVACPP, CUPY)
            .timed(1, 7, 4),
        new Row("allocate", "allocate and close 1 MiB", CULEBRA, "allocate")
            .against(CPP, CUPY)
            .timed(5000, 15, 40),
        new Row("scal-batch", "scal of 10,000 vectors of 1,000", CULEBRA, "scal-batch", "10000")
            .rehearsed(5000, "4")
            .against(CPP)
            .yardstick("device copy", CPP, "copy", "" + 10_000 * Data.BATCHED_LENGTH)
            .timed(8, 5, 2));
  }

  private static Stream<Row> primitives() {
    Stream<Row> builtIn =
        Stream.of("sort", "scan", "reduce")
            .map(
                name ->
                    new Row(name, name + " of 100 million ints", CULEBRA, name, "" + Data.KEYS)
                        .against(CPP, CUPY));
    Row lambda =
        new Row("scan-xor", "scan with a lambda (xor)", CULEBRA, "scan-xor", "" + Data.KEYS)
            .against(CPP);
    Row select =
        new Row("select", "select of 100 million ints", CULEBRA, "select", "" + Data.KEYS)
            .against(CPP);
    return Stream.concat(builtIn, Stream.of(lambda, select))
        .map(row -> row.rehearsed(3000, "64").timed(row.id.equals("sort") ? 5 : 30, 9, 2));
  }

  private static Stream<Row> rowSums() {
    return Stream.of(8, 128, 1 << 23)
        .map(
            width ->
                new Row(
                        "row-sums-" + width,
                        "sums of 2²⁶ floats in segments of " + width,
                        CULEBRA,
                        "row-sums",
                        "" + width)
                    .against(TORCH)
                    .timed(30, 9, 50));
  }

  private static Stream<Row> firstResults() {
    return Stream.of(
        new Row(
                "first-scan",
                "first scan of a new JVM, with an empty cache",
                COLD,
                "scan",
                "1000000")
            .against(COLD_CUPY)
            .timed(1, 1, 0));
  }

  private static Stream<Row> againstPlainJava() {
    Row sort =
        new Row(
            "sort-array", "sort an int[] of 100 million, with both copies", CULEBRA, "sort-array");
    Stream<Row> onHost =
        Stream.of("map", "sum")
            .map(
                name ->
                    new Row(
                        "host-" + name,
                        "host " + name + " of 10 million doubles",
                        HOST,
                        name,
                        "10000000"))
            .map(row -> row.against(JDK).timed(3, 11, 15));
    return Stream.concat(Stream.of(sort.against(JDK).timed(1, 3, 0)), onHost);
  }

  private static Stream<Row> solvers(Path matrices) {
    Stream<Row> steps =
        Stream.of(
            cgStep(32).rehearsed(2000, "8", "2").timed(1, 9, 5),
            cgStep(100).rehearsed(500, "64", "6"),
            cgStep(200).timed(1, 5, 1));
    Stream<Row> whole =
        Stream.of(
                "1138_bus cg+jacobi",
                "bcsstk08 cg+jacobi",
                "bcsstk13 cg+jacobi",
                "bcsstk28 cg+jacobi",
                "lap2D_5pt_n100 cg",
                "e05r0000 gmres",
                "jpwh_991 gmres+jacobi",
                "memplus gmres+jacobi",
                "orsirr_1 bicgstab+jacobi",
                "sherman5 gmres+jacobi",
                "young1c bicgstab+jacobi")
            .map(line -> line.split(" ", 2))
            .flatMap(words -> wholeSolve(matrices, words[0], words[1]));
    return Stream.concat(steps, whole);
  }

  private static Row cgStep(int side) {
    return new Row(
            "cg-" + side, "CG step, poisson3d:" + side, CULEBRA, "cg", "" + side, "" + CG_STEPS)
        .against(CPP, CUPY)
        .per(CG_STEPS);
  }

  private static Stream<Row> wholeSolve(Path matrices, String matrix, String method) {
    Path file = matrices.resolve(matrix + ".mtx.gz");
    if (!Files.exists(file)) {
      System.err.println("Skipping " + file + ", which is absent");
      return Stream.empty();
    }
    return Stream.of(
        new Row(
                WHOLE_SOLVE + matrix,
                matrix + ", " + method,
                CULEBRA,
                "solve",
                file.toString(),
                method)
            .against(CUPY)
            .timed(1, 3, 6));
  }

  private static Stream<Row> host(Path scratch) {
    Stream<Row> blas =
        Stream.of(
                new Row("host-gemm", "host dgemm of 2048", HOST, "gemm", "2048").timed(1, 61, 2),
                new Row("host-gemv", "host dgemv of 4096 × 4096", HOST, "gemv", "4096")
                    .timed(5, 151, 2))
            .map(row -> row.against(OPENBLAS));
    return Stream.concat(
        blas, Arrays.stream(MatrixFiles.Ordering.values()).map(order -> reading(scratch, order)));
  }

  private static Row reading(Path scratch, MatrixFiles.Ordering ordering) {
    String order = ordering.name().toLowerCase(Locale.ROOT);
    Path file = scratch.resolve(order + ".mtx");
    return new Row(
            "read-" + order,
            "read 10 million entries, order: " + order,
            READER,
            "read",
            file.toString())
        .after(() -> MatrixFiles.write(file, ordering))
        .against("mmread", SCIPY, "read", file.toString())
        .against("mmread + tocsr", SCIPY, "read-csr", file.toString())
        .timed(1, 3, 2)
        .noting(
            () ->
                (ReaderPeer.readsInTwiceTheResult(file) ? "within" : "over") + " twice the result");
  }
}
