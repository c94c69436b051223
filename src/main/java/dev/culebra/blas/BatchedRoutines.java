package dev.culebra.blas;

import dev.culebra.Complex;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Routine;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Routines on each item of a batch. */
abstract sealed class BatchedRoutines extends Extensions permits Factorizations {
  BatchedRoutines(DeviceStream stream) {
    super(stream);
  }

  /** x *= alpha, for each vector of a batch, in one launch. */
  public <T extends Numeric<?>> void scal(double alpha, Batch<? extends DeviceVector<T>> x) {
    scal(Scalar.of(alpha), x);
  }

  /** x *= alpha, for each vector of a batch, in one launch. */
  public <T extends Numeric<?>> void scal(
      Scalar<? super T> alpha, Batch<? extends DeviceVector<T>> x) {
    scale(alpha, x);
  }

  /** x *= alpha, for a real alpha and each complex vector of a batch. */
  public <R extends Real<R>> void scal(
      DeviceScalar<R> alpha, Batch<? extends DeviceVector<? extends Complex<R>>> x) {
    scale(alpha, x);
  }

  private void scale(Scalar<?> alpha, Batch<?> x) {
    if (x.size() > 0) {
      x.requireWritable("x");
      try (Invocation in = begin(x.firstMemory())) {
        in.alpha(alpha).write(args.x, x);
        runScal(in);
      }
    }
  }

  /** y += alpha x, for each pair of vectors. */
  public <T extends Numeric<?>> void axpy(
      double alpha, Batch<? extends DeviceVector<T>> x, Batch<? extends DeviceVector<T>> y) {
    axpy(Scalar.of(alpha), x, y);
  }

  /** y += alpha x, for each pair of vectors. */
  public <T extends Numeric<?>> void axpy(
      Scalar<? super T> alpha,
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y) {
    if (checkElementwise(x, y)) {
      try (Invocation in = begin(y.firstMemory())) {
        in.alpha(alpha).read(args.x, x);
        in.write(args.y, y);
        runAxpy(in);
      }
    }
  }

  /** y = x, for each pair of vectors. */
  public <T extends Numeric<?>> void copy(
      Batch<? extends DeviceVector<T>> x, Batch<? extends DeviceVector<T>> y) {
    if (checkElementwise(x, y)) {
      try (Invocation in = begin(y.firstMemory())) {
        in.read(args.x, x);
        in.write(args.y, y);
        if (!args.y.isEmpty()) {
          in.run(Routine.COPY);
        }
      }
    }
  }

  /** {@return whether there are any items} */
  private static boolean checkElementwise(
      Batch<? extends DeviceVector<?>> x, Batch<? extends DeviceVector<?>> y) {
    if (!haveItems("y", y, "x", x)) {
      return false;
    }
    Checks.sameLength(x.first(), y.first());
    y.requireWritable("y");
    if (!y.hasSameElements(x)) {
      y.requireDisjoint("y", "x", x);
    }
    return true;
  }

  private static boolean haveItems(String name, Batch<?> batch, String otherName, Batch<?> other) {
    if (batch.size() != other.size()) {
      Checks.sameSize(name + "'s batch size", batch.size(), otherName + "'s", other.size());
    }
    return batch.size() > 0;
  }

  /** {@return whether there are any items} */
  static boolean checkOutput(String name, Batch<?> output, String inputName, Batch<?> input) {
    if (!haveItems(name, output, inputName, input)) {
      return false;
    }
    output.requireWritable(name);
    output.requireDisjoint(name, inputName, input);
    return true;
  }

  /** Stores the sum of x[i] y[i], for each pair of vectors. */
  public <T extends Numeric<?>> void dot(
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y,
      DeviceBuffer<T> results) {
    reduce(Routine.DOT, x, Objects.requireNonNull(y, "y"), results);
  }

  /** Stores the sum of conj(x[i]) y[i], for each pair of vectors. */
  public <T extends Numeric<?>> void dotc(
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y,
      DeviceBuffer<T> results) {
    reduce(Routine.DOTC, x, Objects.requireNonNull(y, "y"), results);
  }

  /** Stores each vector's Euclidean norm. */
  public <R extends Real<R>> void nrm2(
      Batch<? extends DeviceVector<? extends Numeric<R>>> x, DeviceBuffer<R> results) {
    reduce(Routine.NRM2, x, null, results);
  }

  private void reduce(
      Routine routine,
      Batch<? extends DeviceVector<? extends Numeric<?>>> x,
      @Nullable Batch<? extends DeviceVector<?>> y,
      DeviceBuffer<?> results) {
    Checks.sameSize("results' length", results.length(), "x's batch size", x.size());
    if (!haveItems("y", y == null ? x : y, "x", x)) {
      return;
    }
    Batch<?> output = Batch.repeat(results, 1);
    output.requireDisjoint("results", "x", x);
    try (Invocation in = begin(x.firstMemory())) {
      if (y != null) {
        Checks.sameLength(x.first(), y.first());
        output.requireDisjoint("results", "y", y);
        in.read(args.y, y);
      }
      in.read(args.x, x);
      in.resultTo(
          results, y != null ? x.first().type() : args.precision.isSingle() ? F32.TYPE : F64.TYPE);
      if (!runReduction(in, routine)) {
        stream.fill(results, 0.0);
      }
    }
  }

  /** y = alpha a x + beta y, for each item. */
  public <T extends Numeric<?>> void gemv(
      double alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<? extends DeviceVector<T>> x,
      double beta,
      Batch<? extends DeviceVector<T>> y) {
    gemv(Scalar.of(alpha), a, x, Scalar.of(beta), y);
  }

  /** y = alpha a x + beta y, for each item. */
  public <T extends Numeric<?>> void gemv(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<? extends DeviceVector<T>> x,
      Scalar<? super T> beta,
      Batch<? extends DeviceVector<T>> y) {
    checkOutput("y", y, "x", x);
    if (checkOutput("y", y, "a", a)) {
      Checks.matrixVector(a.first().rows(), a.first().cols(), x.first(), y.first());
      try (Invocation in = begin(y.firstMemory())) {
        in.alpha(alpha).beta(beta).read(args.a, a);
        in.read(args.x, x);
        in.write(args.y, y);
        args.shape(args.a.storedRows, args.a.storedCols, 0);
        equations.matrixVector(Routine.GEMV);
      }
    }
  }

  /** c = alpha a b + beta c, for each item. */
  public <T extends Numeric<?>> void gemm(
      double alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<DeviceMatrix<T>> b,
      double beta,
      Batch<DeviceMatrix<T>> c) {
    gemm(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b + beta c, for each item. */
  public <T extends Numeric<?>> void gemm(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<DeviceMatrix<T>> b,
      Scalar<? super T> beta,
      Batch<DeviceMatrix<T>> c) {
    checkOutput("c", c, "a", a);
    if (checkOutput("c", c, "b", b)) {
      Checks.product(a.first(), b.first(), c.first());
      try (Invocation in = begin(c.firstMemory())) {
        in.alpha(alpha).beta(beta).read(args.a, a);
        in.read(args.b, b);
        in.write(args.c, c);
        equations.matrixProduct(Routine.GEMM);
      }
    }
  }

  /** Replaces each b by the solution of a x = alpha b, or on the right side, of x a = alpha b. */
  public <T extends Numeric<?>> void trsm(
      Side side, double alpha, Batch<Triangular<DeviceMatrix<T>>> a, Batch<DeviceMatrix<T>> b) {
    trsm(side, Scalar.of(alpha), a, b);
  }

  /** Replaces each b by the solution of a x = alpha b, or on the right side, of x a = alpha b. */
  public <T extends Numeric<?>> void trsm(
      Side side,
      Scalar<? super T> alpha,
      Batch<Triangular<DeviceMatrix<T>>> a,
      Batch<DeviceMatrix<T>> b) {
    if (checkOutput("b", b, "a", a)) {
      try (Invocation in = begin(b.firstMemory())) {
        args.left = Checks.side(side, a.first().order(), b.first());
        in.alpha(alpha).read(args.a, a);
        in.write(args.b, b);
        a.first().describe(args);
        equations.triangularMatrix(Routine.TRSM);
      }
    }
  }
}
