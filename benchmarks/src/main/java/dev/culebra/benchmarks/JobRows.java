package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.Peers.Kind.COMPILED;
import static dev.culebra.benchmarks.Peers.Kind.JOBS;
import static dev.culebra.benchmarks.Peers.Kind.TORCH;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/** The rows of users' jobs and of awkward shapes, against the best form of PyTorch. */
final class JobRows {
  /** The rows that stand for the eleven whole jobs start so. */
  static final String WHOLE_JOB = "job-";

  /** Some peer takes so long over these that one run is a sample. */
  private static final Set<String> LONG_JOBS = Set.of("als", "gmm", "mlp", "search");

  private final Path home;
  private final Path folder;

  JobRows(Path home, Path scratch) {
    this.home = home;
    this.folder = scratch.resolve("jobs");
  }

  Stream<Row> whole() {
    return Stream.of(
        whole("ALS of rank 32, 5 million ratings", "als", 1e-3),
        whole("transformer block, 8 × 1,024 × 1,024", "block", 1e-2),
        whole("mixture of 16 Gaussians, a million points", "gmm", 1e-4),
        whole("Heston barrier option, 4 million paths", "heston", 5e-3),
        whole("join and group of 20 million orders", "join", 1e-9),
        whole("ten steps of 100,000 Kalman filters", "kalman", 1e-9),
        whole("training a small network, as plain calls", "mlp", 0.05),
        whole("16,384 bodies", "nbody", 1e-5),
        whole("seven statistics of a 2,520 × 4,000 panel", "panel", 1e-7),
        whole("streamed search of 1 GiB", "search", 1e-3),
        whole("100 steps of a heat stencil, 4,096²", "stencil", 1e-5));
  }

  Stream<Row> parts() {
    return Stream.of(
        row("part-", "that network, as a graph", "mlp", "graph", 0.05),
        row("part-", "5 × 5 filter, 4,096²", "stencil", "filter", 1e-5),
        row("part-", "the panel's moving average", "panel", "average", 1e-9),
        row("part-", "its quantiles", "panel", "quantiles", 1e-9),
        row("part-", "its rolling maximum", "panel", "maximum", 1e-9));
  }

  Stream<Row> cliffs() {
    return Stream.of(
            "plus: x + 1, 8,192²",
            "transpose: its transpose",
            "symmetrise: x + xᵀ",
            "planes: NHWC to NCHW",
            "difference: differences of neighbours",
            "softmax10: softmax over 10",
            "softmax1000: softmax over 1,000",
            "softmax1001: softmax over 1,001",
            "softmax50257: softmax over 50,257",
            "standardise: 13 columns standardised",
            "norm: norms of 3",
            "down: prefix sums of columns",
            "across: prefix sums of rows",
            "square: pow(x, 2)",
            "embedding: rows of 128, looked up")
        .map(line -> line.split(": "))
        .map(words -> row("", words[1], "cliffs", words[0], 1e-5).timed(20, 5, 20));
  }

  private Row whole(String title, String job, double agreement) {
    return row(WHOLE_JOB, title, job, "whole", agreement);
  }

  private Row row(String prefix, String title, String job, String form, double agreement) {
    String id = prefix + job + (form.equals("whole") ? "" : "-" + form);
    boolean isLong = LONG_JOBS.contains(job);
    Row row = new Row(id, title, JOBS, "job", job, form, folder.toString());
    return (form.equals("graph") ? row.against(COMPILED) : row.against(TORCH, COMPILED))
        .after(this::writeInputs)
        .agreeingTo(agreement)
        .timed(isLong ? 1 : 10, 5, isLong && !job.equals("search") ? 8 : 60);
  }

  private void writeInputs() {
    Path done = folder.resolve("written");
    try {
      if (!Files.exists(done)) {
        new ProcessBuilder(
                Peers.python(), home.resolve("peers/job_data.py").toString(), folder.toString())
            .inheritIO()
            .start()
            .waitFor();
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("cannot write the jobs' inputs", e);
    }
  }
}
