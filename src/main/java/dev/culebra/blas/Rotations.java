package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Givens;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Level 1's plane rotations. */
final class Rotations extends Routines {
  /** A flag that says which of H's elements follow, then H column by column. */
  private static final int PARAMETERS = 5;

  Rotations(Routines shared) {
    super(shared);
  }

  void rotate(DeviceVector<?> x, DeviceVector<?> y, Scalar<?> cosine, Scalar<?> sine) {
    try (Invocation in = begin(y)) {
      runOnPair(in.alpha(cosine).beta(sine), Routine.ROT, x, y);
    }
  }

  void runOnPair(Invocation in, Routine routine, DeviceVector<?> x, DeviceVector<?> y) {
    Shapes.sameLength(x, y);
    Checks.disjoint("y", y, "x", x);
    in.write(args.x, x);
    in.write(args.y, y);
    if (y.length() > 0) {
      in.run(routine);
    }
  }

  static void requireParameters(DeviceBuffer<?> parameters, ElementType<?> type) {
    Checks.type(parameters, type);
    Checks.sameSize("parameters' length", parameters.length(), "a modified rotation's", PARAMETERS);
  }

  static void requireApart(List<String> names, List<DeviceArray<?>> views) {
    for (int i = 0; i < views.size(); i++) {
      for (int j = 0; j < i; j++) {
        Checks.disjoint(names.get(i), views.get(i), names.get(j), views.get(j));
      }
    }
  }

  static Values out(Job job, DeviceArray<?> view) {
    return Strided.write(job.call(), view).values();
  }

  static Rotation rotationOf(Precision precision, Num a, Num b) {
    try (Arena arena = Arena.ofConfined()) {
      Values all = new Values(arena.allocate(JAVA_DOUBLE, 8).address(), precision);
      all.set(0, a);
      all.set(1, b);
      new Givens.MakeRotation(all, all.from(1), all.from(2), all.from(3)).at(0);
      return new Rotation(all.get(2).re(), all.get(3).toValue(), all.get(0).toValue());
    }
  }

  static ModifiedRotation modifiedRotationOf(double d1, double d2, double x1, double y1) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment numbers = arena.allocateFrom(JAVA_DOUBLE, d1, d2, x1, y1, 0, 1, 0, 0, 1);
      Values all = new Values(numbers.address(), Precision.D);
      new Givens.MakeModifiedRotation(all, all.from(1), all.from(2), all.from(3), all.from(4))
          .at(0);
      double[] out = numbers.toArray(JAVA_DOUBLE);
      // What a flag implies is the identity's, but for the other diagonal at a flag of 1.
      boolean crossed = out[4] == 1;
      return new ModifiedRotation(
          out[5], crossed ? 1 : out[7], crossed ? -1 : out[6], out[8], out[0], out[1], out[2]);
    }
  }
}
