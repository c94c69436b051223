package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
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
