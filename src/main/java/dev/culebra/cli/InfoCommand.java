package dev.culebra.cli;

import dev.culebra.HostCsr;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "info", description = "Describe a matrix.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class InfoCommand extends Reporting implements Runnable {
  @Parameters(paramLabel = "MATRIX", description = Inputs.HELP)
  String source;

  @Override
  public void run() {
    HostCsr<?> matrix = Inputs.matrix(source);
    boolean complex = matrix.type().kind().isComplex();
    double frobenius = HostMath.norm(matrix.values());
    double sumRe = sum(matrix, 0);
    double sumIm = complex ? sum(matrix, 1) : 0;
    report(
        new Json()
            .put("rows", matrix.rows())
            .put("cols", matrix.cols())
            .put("nnz", matrix.nnz())
            .put("frobenius", frobenius)
            .put("sum_re", sumRe)
            .put("sum_im", sumIm),
        List.of(
            row("size", Inputs.describe(matrix)),
            row("frobenius", frobenius),
            row(
                "sum",
                complex
                    ? sumRe + (sumIm < 0 ? " - " : " + ") + Math.abs(sumIm) + "i"
                    : Double.toString(sumRe))));
  }

  private static double sum(HostCsr<?> matrix, int part) {
    int width = HostMath.width(matrix);
    return IntStream.range(0, matrix.nnz())
        .mapToDouble(k -> matrix.values()[k * width + part])
        .sum();
  }
}
