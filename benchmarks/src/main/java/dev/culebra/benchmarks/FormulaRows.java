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

/** The rows of whole jobs, and their targets. */
final class FormulaRows {
  private static final double FLOATS_AGREE = 1e-5;
  private static final String NUMPY = "NumPy";
  private static final String LAUNCH = "Kernel.launch";

  private FormulaRows() {}

  static Stream<Row> all() {
    return Stream.of(
        againstAll(
            0.97, row("softmax of 65,536 × 1,024 floats", "softmax").agreeingTo(FLOATS_AGREE)),
        againstAll(1, row("its columns standardised", "standardise").agreeingTo(FLOATS_AGREE)),
        row("top 10 of 1,000 rows of a million floats", "top")
            .against(CUPY, TORCH, JAX)
            .atLeast(5, TORCH.label),
        againstAll(1, row("Black-Scholes, 50 million doubles", "black-scholes")),
        againstAll(
            1, row("mean payoff of 200 million normal doubles", "monte-carlo").agreeingTo(1e-3)),
        groups(6, 40),
        groups(100_000, 1),
        row("10 nearest of a million × 128 floats, 1,024 queries", "nearest")
            .against(TORCH)
            .agreeingTo(FLOATS_AGREE)
            .atLeast(2, TORCH.label),
        row("TPC-H Q1's arithmetic, 60 million rows", "q1")
            .against(CUPY, TORCH, JAX)
            .atLeast(10, TORCH.label),
        row("TPC-H Q6's", "q6").against(TORCH).atLeast(2, TORCH.label),
        row("five operations on 256 doubles, per call", "small")
            .against(LAUNCH, FORMULAS, "small-kernel")
            .timed(250, 51, 400)
            .target("within 2 µs of a launch", result -> result.secondsBehind(LAUNCH) <= 2e-6),
        onHost("map"),
        onHost("sum"),
        onOneCore("softplus", "log(1 + exp(x))"),
        onOneCore("tanh", "x * tanh(x)"));
  }

  private static Row row(String title, String... work) {
    return new Row("formula-" + String.join("-", work), title, FORMULAS, work).timed(20, 7, 40);
  }

  private static Row againstAll(double speedUp, Row row) {
    return row.against(CUPY, TORCH, COMPILED, JAX).aheadOfBest(speedUp);
  }

  private static Row groups(int groups, double speedUp) {
    return row("sums of 50 million doubles in " + groups + " groups", "groups", "" + groups)
        .against(TORCH)
        .against("bincount", TORCH, "bincount", "" + groups)
        .atLeast(speedUp, TORCH.label);
  }

  private static Row onHost(String work) {
    return new Row(
            "host-formula-" + work,
            "host " + work + " of 10 million doubles, as a formula",
            HOST_FORMULAS,
            work,
            "10000000")
        .against(JDK)
        .timed(5, 15, 30)
        .atLeast(1, JDK.label);
  }

  private static Row onOneCore(String work, String formula) {
    String length = "10000000";
    return new Row(
            "host-formula-" + work,
            "host `" + formula + "` of 10 million floats, on one core",
            HOST_FORMULAS,
            work,
            length)
        .against(NUMPY, SCIPY, work, length)
        .agreeingTo(FLOATS_AGREE)
        .timed(3, 11, 15)
        .atLeast(1, NUMPY);
  }
}
