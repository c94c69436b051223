package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import org.jspecify.annotations.Nullable;

/** Routines on each item of a batch. */
final class BatchedRoutines extends Routines {
  private final Level1 level1;

  BatchedRoutines(Routines shared, Level1 level1) {
    super(shared);
    this.level1 = level1;
  }

  <T extends Numeric<?>> void axpy(
      Scalar<? super T> alpha,
      Batch<? extends DeviceVector<T>> x,
      Batch<? extends DeviceVector<T>> y) {
    if (checkElementwise(x, y)) {
      try (Invocation in = begin(y.firstMemory())) {
        in.alpha(alpha).read(args.x, x);
        in.write(args.y, y);
        level1.runAxpy(in);
      }
    }
  }

  <T extends Numeric<?>> void copy(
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

  <T extends Numeric<?>> void gemv(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<? extends DeviceVector<T>> x,
      Scalar<? super T> beta,
      Batch<? extends DeviceVector<T>> y) {
    checkOutput("y", y, "x", x);
    if (checkOutput("y", y, "a", a)) {
      Shapes.matrixVector(a.first().rows(), a.first().cols(), x.first(), y.first());
      try (Invocation in = begin(y.firstMemory())) {
        in.alpha(alpha).beta(beta).read(args.a, a);
        in.read(args.x, x);
        in.write(args.y, y);
        args.shape(args.a.storedRows, args.a.storedCols, 0);
        equations.matrixVector(Routine.GEMV);
      }
    }
  }

  <T extends Numeric<?>> void gemm(
      Scalar<? super T> alpha,
      Batch<DeviceMatrix<T>> a,
      Batch<DeviceMatrix<T>> b,
      Scalar<? super T> beta,
      Batch<DeviceMatrix<T>> c) {
    checkOutput("c", c, "a", a);
    if (checkOutput("c", c, "b", b)) {
      Shapes.product(a.first(), b.first(), c.first());
      try (Invocation in = begin(c.firstMemory())) {
        in.alpha(alpha).beta(beta).read(args.a, a);
        in.read(args.b, b);
        in.write(args.c, c);
        equations.matrixProduct(Routine.GEMM);
      }
    }
  }

  <T extends Numeric<?>> void trsm(
      Side side,
      Scalar<? super T> alpha,
      Batch<Triangular<DeviceMatrix<T>>> a,
      Batch<DeviceMatrix<T>> b) {
    if (checkOutput("b", b, "a", a)) {
      try (Invocation in = begin(b.firstMemory())) {
        args.left = Shapes.side(side, a.first().order(), b.first());
        in.alpha(alpha).read(args.a, a);
        in.write(args.b, b);
        a.first().describe(args);
        equations.triangularMatrix(Routine.TRSM);
      }
    }
  }

  void scale(Scalar<?> alpha, Batch<?> x) {
    if (x.size() > 0) {
      x.requireWritable("x");
      try (Invocation in = begin(x.firstMemory())) {
        in.alpha(alpha).write(args.x, x);
        level1.runScal(in);
      }
    }
  }

  /** {@return whether there are any items} */
  static boolean checkElementwise(
      Batch<? extends DeviceVector<?>> x, Batch<? extends DeviceVector<?>> y) {
    if (!haveItems("y", y, "x", x)) {
      return false;
    }
    Shapes.sameLength(x.first(), y.first());
    y.requireWritable("y");
    if (!y.hasSameElements(x)) {
      y.requireDisjoint("y", "x", x);
    }
    return true;
  }

  static boolean haveItems(String name, Batch<?> batch, String otherName, Batch<?> other) {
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

  void reduce(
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
        Shapes.sameLength(x.first(), y.first());
        output.requireDisjoint("results", "y", y);
        in.read(args.y, y);
      }
      in.read(args.x, x);
      in.resultTo(
          results, y != null ? x.first().type() : args.precision.isSingle() ? F32.TYPE : F64.TYPE);
      if (!level1.runReduction(in, routine)) {
        stream.fill(results, 0.0);
      }
    }
  }
}
