package dev.culebra.internal.sparse;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Scalar;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.csr.SparseOperand;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Coefficient;
import dev.culebra.internal.step.Combination;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.List;

/** Products of a sparse matrix with a dense vector or matrix. */
public final class Products {
  private Products() {}

  /** Sets y to alpha a x + beta y, making no garbage. */
  public static void spmv(
      DeviceStream stream,
      double alpha,
      SparseOperand a,
      DeviceVector<?> x,
      double beta,
      DeviceVector<?> y) {
    if (a.stored().nnz() == 0 || alpha == 0 || scalesComplex(y, beta == 0)) {
      multiply(stream, Scalar.of(alpha), a, x, Scalar.of(beta), y);
      return;
    }
    check(a, "x", x, "y", y);
    try (Call call = Call.begin(stream)) {
      SparseFamily.BACKEND.on(call).multiply(call, alpha, 0, a, x, beta, 0, y);
    }
  }

  /** Sets the output to alpha a input + beta output. Both are vectors, or both matrices. */
  public static void multiply(
      DeviceStream stream,
      Scalar<?> alpha,
      SparseOperand a,
      DeviceArray<?> input,
      Scalar<?> beta,
      DeviceArray<?> output) {
    boolean vectors = output instanceof DeviceVector<?>;
    String name = vectors ? "y" : "c";
    check(a, vectors ? "x" : "b", input, name, output);
    try (Job job = Job.queued(stream, output.type())) {
      Call call = job.call();
      a.stored().read(call);
      call.read(input);
      Strided target = Strided.write(call, output);
      Coefficient first = new Coefficient().load(call, alpha, output.type());
      Coefficient second = new Coefficient().load(call, beta, output.type());
      if (!first.isOnDevice() && !second.isOnDevice() && !scalesComplex(output, second.is(0))) {
        multiply(job, new Num(first.re, first.im), a, input, new Num(second.re, second.im), output);
        return;
      }
      // The vendors do not promise to leave an operand unread when a scalar on the device is 0.
      DeviceBuffer<?> memory = job.call().temporary(output.type(), target.count());
      DeviceArray<?> product =
          vectors ? memory : memory.asColumnMajor(target.rows(), target.cols());
      multiply(job, first.is(0) ? Num.ZERO : Num.ONE, a, input, Num.ZERO, product);
      long lowest = Views.lowest(output);
      for (Coefficient coefficient : List.of(first, second)) {
        if (coefficient.liesIn(lowest, Checks.end(output) - lowest)) {
          coefficient.replaceByCopy(call, job.precision(), false);
        }
      }
      Combination.combine(job, first, Strided.read(job.call(), product), second, target);
    }
  }

  private static void multiply(
      Job job, Num alpha, SparseOperand a, DeviceArray<?> input, Num beta, DeviceArray<?> output) {
    Call call = job.call();
    a.stored().read(call);
    Strided b = Strided.read(call, input);
    Strided c = Strided.write(call, output);
    if (a.stored().nnz() == 0 || alpha.isZero() || c.count() == 0) {
      Combination.scale(job, beta, c);
    } else if (input instanceof DeviceVector<?> x && output instanceof DeviceVector<?> y) {
      SparseFamily.on(job).multiply(call, alpha.re(), alpha.im(), a, x, beta.re(), beta.im(), y);
    } else {
      SparseFamily.on(job).multiply(job, alpha, a, b, beta, c);
    }
  }

  /** A vendor multiplies by a real beta as by a complex one, which makes NaN of an infinity. */
  private static boolean scalesComplex(DeviceArray<?> output, boolean betaIsZero) {
    return !betaIsZero && output.type().kind().isComplex();
  }

  private static void check(
      SparseOperand a, String inputName, DeviceArray<?> input, String name, DeviceArray<?> output) {
    requireFit(a, inputName, input, name, output);
    Checks.disjoint(name, output, inputName, input);
    Checks.disjoint(name, output, "the matrix's values", a.stored().values());
  }

  public static void requireFit(
      SparseOperand a, String inputName, DeviceArray<?> input, String name, DeviceArray<?> output) {
    if (Checks.rows(input) != a.cols()
        || Checks.rows(output) != a.rows()
        || Checks.cols(input) != Checks.cols(output)
        || input.type() != a.stored().type()
        || output.type() != a.stored().type()) {
      throw new IllegalArgumentException(
          "the matrix is %s, but %s is %s and %s is %s"
              .formatted(a, inputName, input, name, output));
    }
  }
}
