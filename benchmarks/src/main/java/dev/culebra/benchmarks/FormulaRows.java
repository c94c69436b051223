package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.COMPILED;
import static dev.culebra.benchmarks.Peers.Kind.CUPY;
import static dev.culebra.benchmarks.Peers.Kind.FORMULAS;
import static dev.culebra.benchmarks.Peers.Kind.HOST_FORMULAS;
import static dev.culebra.benchmarks.Peers.Kind.JAX;
import static dev.culebra.benchmarks.Peers.Kind.JDK;
import static dev.culebra.benchmarks.Peers.Kind.SCIPY;
import static dev.culebra.benchmarks.Peers.Kind.TORCH;

import java.util.stream.Stream;

/** The rows of single formulas. */
final class FormulaRows {
  private static final double FLOATS_AGREE = 1e-5;

  private FormulaRows() {}

  static Stream<Row> all() {
    return Stream.of(
        againstAll(row("softmax of 65,536 × 1,024 floats", "softmax").agreeingTo(FLOATS_AGREE)),
        againstAll(row("its columns standardised", "standardise").agreeingTo(FLOATS_AGREE)),
        row("top 10 of 1,000 rows of a million floats", "top").against(CUPY, TORCH, JAX),
        againstAll(row("Black-Scholes, 50 million doubles", "black-scholes")),
        againstAll(
            row("mean payoff of 200 million normal doubles", "monte-carlo").agreeingTo(1e-3)),
        groups(6),
        groups(100_000),
        row("10 nearest of a million × 128 floats, 1,024 queries", "nearest")
            .against(TORCH)
            .agreeingTo(FLOATS_AGREE),
        row("TPC-H Q1's arithmetic, 60 million rows", "q1").against(CUPY, TORCH, JAX),
        row("TPC-H Q6's", "q6").against(TORCH),
        row("five operations on 256 doubles, per call", "small")
            .against("Kernel.launch", FORMULAS, "small-kernel")
            .timed(250, 51, 400),
        onHost("map"),
        onHost("sum"),
        onOneCore("softplus", "log(1 + exp(x))"),
        onOneCore("tanh", "x * tanh(x)"));
  }

  private static Row row(String title, String... work) {
    return new Row("formula-" + String.join("-", work), title, FORMULAS, work).timed(20, 7, 40);
  }

  private static Row againstAll(Row row) {
    return row.against(CUPY, TORCH, COMPILED, JAX);
  }

  private static Row groups(int groups) {
    return row("sums of 50 million doubles in " + groups + " groups", "groups", "" + groups)
        .against(TORCH)
        .against("bincount", TORCH, "bincount", "" + groups);
  }

  private static Row onHost(String work) {
    return new Row(
            "host-formula-" + work,
            "host " + work + " of 10 million doubles, as a formula",
            HOST_FORMULAS,
            work,
            "10000000")
        .against(JDK)
        .timed(5, 15, 30);
  }

  private static Row onOneCore(String work, String formula) {
    String length = "10000000";
    return new Row(
            "host-formula-" + work,
            "host `" + formula + "` of 10 million floats, on one core",
            HOST_FORMULAS,
            work,
            length)
        .against("NumPy", SCIPY, work, length)
        .agreeingTo(FLOATS_AGREE)
        .timed(3, 11, 15);
  }
}
