package dev.culebra.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.culebra.C128;
import dev.culebra.Complex;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Operand;
import dev.culebra.internal.blas.Routine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Level 1's plane rotations. */
abstract sealed class Rotations extends Level1 permits Level2 {
  /** A flag that says which of H's elements follow, then H column by column. */
  private static final int PARAMETERS = 5;

  Rotations(DeviceStream stream) {
    super(stream);
  }

  /** Replaces (x, y) by (cosine x + sine y, cosine y - sine x). */
  public <T extends Numeric<?>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, double cosine, double sine) {
    rotate(x, y, Scalar.of(cosine), Scalar.of(sine));
  }

  /** Replaces (x, y) by (cosine x + sine y, cosine y - conj(sine) x). */
  public <R extends Real<R>, T extends Numeric<R>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, Scalar<? super R> cosine, Scalar<? super T> sine) {
    rotate(x, y, cosine, sine);
  }

  /** Replaces complex (x, y) by (cosine x + sine y, cosine y - sine x), for a real sine. */
  public <R extends Real<R>, T extends Complex<R>> void rot(
      DeviceVector<T> x, DeviceVector<T> y, DeviceScalar<R> cosine, DeviceScalar<R> sine) {
    rotate(x, y, cosine, sine);
  }

  private void rotate(DeviceVector<?> x, DeviceVector<?> y, Scalar<?> cosine, Scalar<?> sine) {
    try (Invocation in = begin(y)) {
      runOnPair(in.alpha(cosine).beta(sine), Routine.ROT, x, y);
    }
  }

  private void runOnPair(Invocation in, Routine routine, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.sameLength(x, y);
    Checks.disjoint("y", y, "x", x);
    in.write(args.x, x);
    in.write(args.y, y);
    if (y.length() > 0) {
      in.run(routine);
    }
  }

  /** {@return the rotation that takes (a, b) to (r, 0)} It is computed on the host. */
  public Rotation rotg(double a, double b) {
    double[] out = onHost(Routine.ROTG, F64.TYPE, a, 0, b, 0);
    return new Rotation(out[4], new ComplexValue(out[6], 0), new ComplexValue(out[0], 0));
  }

  /** {@return the rotation that takes (a, b) to (r, 0)} It is computed on the host. */
  public Rotation rotg(ComplexValue a, ComplexValue b) {
    double[] out = onHost(Routine.ROTG, C128.TYPE, a.re(), a.im(), b.re(), b.im());
    return new Rotation(out[4], new ComplexValue(out[6], out[7]), new ComplexValue(out[0], out[1]));
  }

  /** Stores the rotation that takes (a, b) to (r, 0). It replaces a by r, and may change b. */
  public <R extends Real<R>, T extends Numeric<R>> void rotg(
      DeviceScalar<T> a, DeviceScalar<T> b, DeviceScalar<R> cosine, DeviceScalar<T> sine) {
    requireApart(List.of("a", "b", "cosine", "sine"), List.of(a, b, cosine, sine));
    Invocation.requireType(cosine, ElementType.realOf(a.type()));
    try (Invocation in = begin(a)) {
      in.write(args.a, a.asBuffer());
      in.write(args.b, b.asBuffer());
      in.write(args.x, sine.asBuffer());
      args.c.address = in.call().write(cosine);
      args.resultOnDevice = true;
      in.run(Routine.ROTG);
    }
  }

  /** Replaces each pair (x[i], y[i]) by its product with H. */
  public <R extends Real<R>> void rotm(DeviceVector<R> x, DeviceVector<R> y, ModifiedRotation h) {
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

  /** The same, with H in BLAS's five parameters, as the other {@code rotmg} stores them. */
  public <R extends Real<R>> void rotm(
      DeviceVector<R> x, DeviceVector<R> y, DeviceBuffer<R> parameters) {
    requireParameters(parameters, y.type());
    Checks.disjoint("x", x, "parameters", parameters);
    Checks.disjoint("y", y, "parameters", parameters);
    try (Invocation in = begin(y)) {
      args.result = in.call().read(parameters);
      args.resultOnDevice = true;
      runOnPair(in, Routine.ROTM, x, y);
    }
  }

  /**
   * {@return the transformation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)} It is
   * computed on the host.
   */
  public ModifiedRotation rotmg(double d1, double d2, double x1, double y1) {
    double[] out = onHost(Routine.ROTMG, F64.TYPE, d1, 0, d2, 0, 0, 0, x1, 0, y1);
    double flag = out[10];
    boolean unitDiagonal = flag == 0 || flag == -2;
    return new ModifiedRotation(
        unitDiagonal ? 1 : out[11],
        flag == 1 ? 1 : flag == -2 ? 0 : out[13],
        flag == 1 ? -1 : flag == -2 ? 0 : out[12],
        unitDiagonal ? 1 : out[14],
        out[0],
        out[2],
        out[6]);
  }

  /** Stores that transformation as five parameters, and updates d1, d2 and x1. */
  public <R extends Real<R>> void rotmg(
      DeviceScalar<R> d1,
      DeviceScalar<R> d2,
      DeviceScalar<R> x1,
      DeviceScalar<R> y1,
      DeviceBuffer<R> parameters) {
    requireParameters(parameters, d1.type());
    requireApart(
        List.of("d1", "d2", "x1", "y1", "parameters"), List.of(d1, d2, x1, y1, parameters));
    try (Invocation in = begin(d1)) {
      in.write(args.a, d1.asBuffer());
      in.write(args.b, d2.asBuffer());
      in.write(args.x, x1.asBuffer());
      in.read(args.y, y1.asBuffer());
      in.resultTo(parameters, d1.type());
      in.run(Routine.ROTMG);
    }
  }

  private static void requireParameters(DeviceBuffer<?> parameters, ElementType<?> type) {
    Invocation.requireType(parameters, type);
    Checks.sameSize("parameters' length", parameters.length(), "a modified rotation's", PARAMETERS);
  }

  private static void requireApart(List<String> names, List<DeviceMemory<?>> views) {
    for (int i = 0; i < views.size(); i++) {
      for (int j = 0; j < i; j++) {
        Checks.disjoint(names.get(i), views.get(i), names.get(j), views.get(j));
      }
    }
  }

  /** {@return two doubles for each of a, b, c, x and y, then the parameters, after a routine} */
  private double[] onHost(Routine routine, ElementType<?> type, double... before) {
    try (Invocation in = begin(type);
        Arena arena = Arena.ofConfined()) {
      in.call().refuseCapture(routine.lowerCase());
      MemorySegment values = arena.allocate(16 * Double.BYTES, 16);
      MemorySegment.copy(before, 0, values, JAVA_DOUBLE, 0, before.length);
      long address = values.address();
      for (Operand scalar : List.of(args.a, args.b, args.c, args.x, args.y)) {
        scalar.address = MemorySegment.ofAddress(address);
        address += 2 * Double.BYTES;
      }
      args.result = MemorySegment.ofAddress(address);
      in.run(routine);
      return values.toArray(JAVA_DOUBLE);
    }
  }
}
