package dev.culebra.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of solve. */
final class SolveOptions {
  static final int DEFAULT_RESTART = 30;

  enum Method {
    AUTO,
    CG,
    BICGSTAB,
    GMRES,
    MINRES,
    LSQR,
    DIRECT
  }

  enum Precond {
    AUTO,
    NONE,
    JACOBI,
    ILU0,
    IC0,
    AMG
  }

  @Parameters(paramLabel = "MATRIX", description = Inputs.HELP)
  String source = "";

  @Option(
      names = "--device",
      paramLabel = "ID",
      description = "auto (the default), host, cuda:N or hip:N.")
  String device = "auto";

  @Option(
      names = "--method",
      paramLabel = "NAME",
      description = "auto (the default), cg, bicgstab, gmres, minres, lsqr or direct.")
  Method method = Method.AUTO;

  @Option(
      names = "--precond",
      paramLabel = "NAME",
      description = "auto (the default), none, jacobi, ilu0, ic0 or amg.")
  Precond precond = Precond.AUTO;

  @Option(
      names = "--tol",
      paramLabel = "T",
      description = "Bound on |b - Ax| / |b|. Default: 1e-8.")
  double tolerance = 1e-8;

  @Option(
      names = "--max-iter",
      paramLabel = "N",
      description = "Iterations of each attempt. Default: 10000.")
  int maxIterations = 10_000;

  @Option(
      names = "--restart",
      paramLabel = "N",
      description = "GMRES's steps between restarts. Default: " + DEFAULT_RESTART + ".")
  @Nullable Integer restart;

  @Option(
      names = "--rhs",
      paramLabel = "FILE",
      description = "b, as a Matrix Market or .npy file. Default: A times ones.")
  @Nullable Path rhs;

  @Option(
      names = "--prune",
      paramLabel = "T",
      description = "Build the preconditioner from the diagonal and the entries larger than T.")
  @Nullable Double prune;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write x as a Matrix Market array, or for NumPy if FILE ends in .npy.")
  @Nullable Path out;

  @Option(
      names = "--plot",
      paramLabel = "FILE",
      description = "Draw the residual history as an SVG.")
  @Nullable Path plot;

  /** Refuses now what would otherwise fail after a long solve, or destroy a file. */
  void check() {
    require(
        tolerance > 0 && Double.isFinite(tolerance),
        "--tol must be a positive number, not " + tolerance);
    require(maxIterations >= 0, "--max-iter must not be negative, as " + maxIterations + " is");
    require(restart == null || restart > 0, "--restart must be positive, not " + restart);
    require(
        prune == null || (prune >= 0 && Double.isFinite(prune)),
        "--prune must be a number from 0 up, not " + prune);
    require(
        (method != Method.LSQR && method != Method.DIRECT)
            || precond == Precond.AUTO
            || precond == Precond.NONE,
        "--method " + word(method) + " takes no preconditioner, so not --precond " + word(precond));
    require(
        out == null || !Inputs.isNamed(out, ".npz"),
        "--out writes one vector, so name it .npy and not " + out);
    var inUse =
        new ArrayList<>(Stream.of(Inputs.file(source), rhs).filter(Objects::nonNull).toList());
    for (Path output : Stream.of(out, plot).filter(Objects::nonNull).toList()) {
      checkWritable(output, inUse);
      inUse.add(output);
    }
  }

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static void checkWritable(Path output, List<Path> inUse) {
    Path absolute = output.toAbsolutePath();
    require(!Files.isDirectory(absolute), output + " is a folder");
    Path folder = Objects.requireNonNull(absolute.getParent());
    require(Files.isDirectory(folder), output + ": no such folder");
    require(
        Files.isWritable(Files.exists(absolute) ? absolute : folder),
        output + ": permission denied");
    for (Path other : inUse) {
      require(
          !isSameFile(absolute, other.toAbsolutePath()),
          "writing " + output + " would overwrite " + other);
    }
  }

  private static boolean isSameFile(Path one, Path other) {
    try {
      return (Files.exists(one) && Files.exists(other))
          ? Files.isSameFile(one, other)
          : one.normalize().equals(other.normalize());
    } catch (IOException e) {
      throw new BadInput(one, e);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInput(otherwise);
    }
  }
}
