package dev.culebra.internal.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.internal.Call;
import dev.culebra.internal.Views;
import dev.culebra.internal.sparse.Combination.Coefficient;

/** Products of a sparse matrix with a dense vector or matrix. */
public final class Products {
  private Products() {}

  public static void spmv(
      DeviceStream stream,
      double alphaRe,
      double alphaIm,
      Operand a,
      DeviceVector<?> x,
      double betaRe,
      double betaIm,
      DeviceVector<?> y) {
    check(a, "x", x, "y", y);
    if (a.stored().nnz() == 0 || (alphaRe == 0 && alphaIm == 0)) {
      multiply(stream, Scalar.ZERO, a, x, new Scalar(betaRe, betaIm), y);
      return;
    }
    try (Call call = Call.begin(stream)) {
      call.extension(Job.BACKEND).multiply(call, alphaRe, alphaIm, a, x, betaRe, betaIm, y);
    }
  }

  public static void spmm(
      DeviceStream stream,
      Scalar alpha,
      Operand a,
      DeviceMatrix<?> b,
      Scalar beta,
      DeviceMatrix<?> c) {
    check(a, "b", b, "c", c);
    multiply(stream, alpha, a, b, beta, c);
  }

  private static void multiply(
      DeviceStream stream,
      Scalar alpha,
      Operand a,
      DeviceMemory<?> b,
      Scalar beta,
      DeviceMemory<?> c) {
    try (Job job = Job.queued(stream, c.type())) {
      a.stored().read(job.call());
      Dense input = Dense.read(job.call(), b);
      Dense output = Dense.write(job.call(), c);
      if (a.stored().nnz() == 0 || alpha.isZero() || output.count() == 0) {
        Combination.scale(job, beta, output);
      } else {
        job.backend().multiply(job, alpha, a, input, beta, output);
      }
    }
  }

  /** The vendors do not promise to leave the output unread when a scalar on the device is 0. */
  public static void withDeviceScalars(
      DeviceStream stream,
      DeviceScalar<?> alpha,
      Operand a,
      DeviceMemory<?> input,
      DeviceScalar<?> beta,
      DeviceMemory<?> output) {
    boolean vectors = output instanceof DeviceVector<?>;
    String name = vectors ? "y" : "c";
    check(a, vectors ? "x" : "b", input, name, output);
    checkScalar("alpha", alpha, name, output);
    checkScalar("beta", beta, name, output);
    try (Job job = Job.queued(stream, output.type())) {
      Call call = job.call();
      Dense target = Dense.write(call, output);
      DeviceBuffer<?> product = call.temporary(output.type(), target.count());
      if (input instanceof DeviceVector<?> x) {
        spmv(stream, 1, 0, a, x, 0, 0, product);
      } else {
        DeviceMatrix<?> matrix = product.asColumnMajor(target.rows(), target.cols());
        multiply(stream, Scalar.ONE, a, input, Scalar.ZERO, matrix);
      }
      Combination.combine(
          job,
          new Coefficient(Dense.read(call, alpha).origin(), Scalar.ZERO),
          Dense.packed(Dense.read(call, product).origin(), target.rows(), target.cols()),
          new Coefficient(Dense.read(call, beta).origin(), Scalar.ZERO),
          target);
    }
  }

  private static void checkScalar(
      String name, DeviceScalar<?> scalar, String outputName, DeviceMemory<?> output) {
    if (scalar.type() != output.type()) {
      throw new IllegalArgumentException(
          name + " is " + scalar + ", but " + outputName + " is " + output);
    }
    Views.requireDisjoint(outputName, output, name, scalar);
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
