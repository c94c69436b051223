package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Scalar;
import dev.culebra.internal.Call;
import dev.culebra.internal.Views;
import dev.culebra.internal.sparse.Combination.Coefficient;

/** Products of a sparse matrix with a dense vector or matrix. */
public final class Products {
  private Products() {}

  /** Sets y to alpha a x + beta y, making no garbage. */
  public static void spmv(
      DeviceStream stream,
      double alpha,
      Operand a,
      DeviceVector<?> x,
      double beta,
      DeviceVector<?> y) {
    if (a.stored().nnz() == 0 || alpha == 0) {
      multiply(stream, Scalar.of(alpha), a, x, Scalar.of(beta), y);
      return;
    }
    check(a, "x", x, "y", y);
    try (Call call = Call.begin(stream)) {
      call.extension(Job.BACKEND).multiply(call, alpha, 0, a, x, beta, 0, y);
    }
  }

  /** Sets the output to alpha a input + beta output. Both are vectors, or both matrices. */
  public static void multiply(
      DeviceStream stream,
      Scalar<?> alpha,
      Operand a,
      DeviceMemory<?> input,
      Scalar<?> beta,
      DeviceMemory<?> output) {
    boolean vectors = output instanceof DeviceVector<?>;
    String name = vectors ? "y" : "c";
    check(a, vectors ? "x" : "b", input, name, output);
    requireApart(name, output, "alpha", alpha);
    requireApart(name, output, "beta", beta);
    try (Job job = Job.queued(stream, output.type())) {
      Coefficient first = Coefficient.of(job, alpha);
      Coefficient second = Coefficient.of(job, beta);
      if (first.isOnHost() && second.isOnHost()) {
        multiply(job, first.onHost(), a, input, second.onHost(), output);
        return;
      }
      // The vendors do not promise to leave an operand unread when a scalar on the device is 0.
      Dense target = Dense.write(job.call(), output);
      DeviceBuffer<?> memory = job.call().temporary(output.type(), target.count());
      DeviceMemory<?> product =
          vectors ? memory : memory.asColumnMajor(target.rows(), target.cols());
      multiply(job, Num.ONE, a, input, Num.ZERO, product);
      Combination.combine(job, first, Dense.read(job.call(), product), second, target);
    }
  }

  private static void multiply(
      Job job, Num alpha, Operand a, DeviceMemory<?> input, Num beta, DeviceMemory<?> output) {
    Call call = job.call();
    a.stored().read(call);
    Dense b = Dense.read(call, input);
    Dense c = Dense.write(call, output);
    if (a.stored().nnz() == 0 || alpha.isZero() || c.count() == 0) {
      Combination.scale(job, beta, c);
    } else if (input instanceof DeviceVector<?> x && output instanceof DeviceVector<?> y) {
      job.backend().multiply(call, alpha.re(), alpha.im(), a, x, beta.re(), beta.im(), y);
    } else {
      job.backend().multiply(job, alpha, a, b, beta, c);
    }
  }

  private static void requireApart(
      String outputName, DeviceMemory<?> output, String name, Scalar<?> scalar) {
    if (scalar instanceof DeviceScalar<?> stored) {
      Views.requireDisjoint(outputName, output, name, stored);
    }
  }

  private static void check(
      Operand a, String inputName, DeviceMemory<?> input, String name, DeviceMemory<?> output) {
    requireFit(a, inputName, input, name, output);
    Views.requireDisjoint(name, output, inputName, input);
    Views.requireDisjoint(name, output, "the matrix's values", a.stored().values());
  }

  static void requireFit(
      Operand a, String inputName, DeviceMemory<?> input, String name, DeviceMemory<?> output) {
    if (Dense.rowsOf(input) != a.cols()
        || Dense.rowsOf(output) != a.rows()
        || Dense.colsOf(input) != Dense.colsOf(output)
        || input.type() != a.stored().type()
        || output.type() != a.stored().type()) {
      throw new IllegalArgumentException(
          "the matrix is %s, but %s is %s and %s is %s"
              .formatted(a, inputName, input, name, output));
    }
  }
}
