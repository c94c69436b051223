package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Routines on vectors. */
final class Level1 extends Routines {

  Level1(Routines shared) {
    super(shared);
  }

  void scal(double alpha, DeviceVector<? extends Numeric<?>> x) {
    try (Invocation in = begin(x)) {
      in.alpha(alpha).write(args.x, x);
      runScal(in);
    }
  }

  long index(Routine routine, DeviceVector<?> x) {
    try (Invocation in = begin(x)) {
      loadReduction(in, x, null);
      MemorySegment result = in.resultToHost(routine == Routine.IAMAX ? "iamax" : "iamin");
      return runReduction(in, routine) ? result.get(JAVA_LONG, 0) : -1;
    }
  }

  ComplexValue reduce(
      Routine routine, String name, DeviceVector<?> x, @Nullable DeviceVector<?> y) {
    try (Invocation in = begin(x)) {
      loadReduction(in, x, y);
      in.resultToHost(name);
      runReduction(in, routine);
      return new ComplexValue(in.resultPart(0), in.resultPart(1));
    }
  }

  void reduceTo(
      Routine routine,
      DeviceVector<?> x,
      @Nullable DeviceVector<?> y,
      DeviceScalar<?> result,
      ElementType<?> resultType) {
    Checks.disjoint("result", result, "x", x);
    if (y != null) {
      Checks.disjoint("result", result, "y", y);
    }
    try (Invocation in = begin(x)) {
      loadReduction(in, x, y);
      in.resultTo(result, resultType);
      if (!runReduction(in, routine)) {
        stream.fill(result, isIndex(routine) ? -1.0 : 0.0);
      }
    }
  }

  static boolean isIndex(Routine routine) {
    return routine == Routine.IAMAX || routine == Routine.IAMIN;
  }

  void loadReduction(Invocation in, DeviceVector<?> x, @Nullable DeviceVector<?> y) {
    if (y != null) {
      Shapes.sameLength(x, y);
      in.read(args.y, y);
    }
    in.read(args.x, x);
  }

  /** {@return whether there was anything to reduce} */
  boolean runReduction(Invocation in, Routine routine) {
    if (args.x.isEmpty()) {
      return false;
    }
    // With one vector, BLAS takes a negative increment for no elements at all.
    if (args.x.ld < 0 && isIndex(routine)) {
      Operand forwards = in.temporary(1, args.x.length());
      in.copy(args.x, forwards);
      args.x.set(forwards);
    } else if (args.y.isEmpty()) {
      args.x.ld = Math.abs(args.x.ld);
    }
    in.run(routine);
    return true;
  }

  void axpy(Invocation in, DeviceVector<?> x, DeviceVector<?> y) {
    Shapes.sameLength(x, y);
    Checks.sameOrDisjoint("y", y, "x", x);
    in.read(args.x, x);
    in.write(args.y, y);
    runAxpy(in);
  }

  void runAxpy(Invocation in) {
    if (!args.y.isEmpty() && !args.alpha.is(0)) {
      in.run(Routine.AXPY);
    }
  }

  void scale(Scalar<?> alpha, DeviceVector<?> x) {
    try (Invocation in = begin(x)) {
      in.alpha(alpha).write(args.x, x);
      runScal(in);
    }
  }

  void runScal(Invocation in) {
    if (!args.x.isEmpty()) {
      args.x.ld = Math.abs(args.x.ld);
      in.run(Routine.SCAL);
    }
  }

  void move(Routine routine, DeviceVector<?> x, DeviceVector<?> y) {
    Shapes.sameLength(x, y);
    Checks.sameOrDisjoint("y", y, "x", x);
    try (Invocation in = begin(y)) {
      if (routine == Routine.SWAP) {
        in.write(args.x, x);
      } else {
        in.read(args.x, x);
      }
      in.write(args.y, y);
      if (y.length() > 0 && !Checks.sameElements(x, y)) {
        in.run(routine);
      }
    }
  }
}
