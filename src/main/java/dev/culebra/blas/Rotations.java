package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.Real;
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

  <R extends Real<R>, T extends Numeric<R>> void rotg(
      DeviceScalar<T> a, DeviceScalar<T> b, DeviceScalar<R> cosine, DeviceScalar<T> sine) {
    requireApart(List.of("a", "b", "cosine", "sine"), List.of(a, b, cosine, sine));
    Checks.type(cosine, ElementType.realOf(a.type()));
    Checks.type(b, a.type());
    Checks.type(sine, a.type());
    try (Job job = Job.queued(stream, a.type())) {
      job.run(
          1, new Givens.MakeRotation(out(job, a), out(job, b), out(job, cosine), out(job, sine)));
    }
  }

  <R extends Real<R>> void rotm(DeviceVector<R> x, DeviceVector<R> y, ModifiedRotation h) {
    try (Invocation in = begin(y)) {
      // A host graph keeps these, so they cannot be in one of the call's slots.
      Arena arena = Arena.ofAuto();
      args.result =
          args.precision.isSingle()
              ? arena.allocateFrom(
                  JAVA_FLOAT,
                  -1,
                  (float) h.h11(),
                  (float) h.h21(),
                  (float) h.h12(),
                  (float) h.h22())
              : arena.allocateFrom(JAVA_DOUBLE, -1, h.h11(), h.h21(), h.h12(), h.h22());
      runOnPair(in, Routine.ROTM, x, y);
    }
  }

  <R extends Real<R>> void rotm(DeviceVector<R> x, DeviceVector<R> y, DeviceBuffer<R> parameters) {
    requireParameters(parameters, y.type());
    Checks.disjoint("x", x, "parameters", parameters);
    Checks.disjoint("y", y, "parameters", parameters);
    try (Invocation in = begin(y)) {
      args.result = in.call().read(parameters);
      args.resultOnDevice = true;
      runOnPair(in, Routine.ROTM, x, y);
    }
  }

  <R extends Real<R>> void rotmg(
      DeviceScalar<R> d1,
      DeviceScalar<R> d2,
      DeviceScalar<R> x1,
      DeviceScalar<R> y1,
      DeviceBuffer<R> parameters) {
    requireParameters(parameters, d1.type());
    requireApart(
        List.of("d1", "d2", "x1", "y1", "parameters"), List.of(d1, d2, x1, y1, parameters));
    List.of(d2, x1, y1).forEach(scalar -> Checks.type(scalar, d1.type()));
    try (Job job = Job.queued(stream, d1.type())) {
      Values y = Strided.read(job.call(), y1).values();
      job.run(
          1,
          new Givens.MakeModifiedRotation(
              out(job, d1), out(job, d2), out(job, x1), y, out(job, parameters)));
    }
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
