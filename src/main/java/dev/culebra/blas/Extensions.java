package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.compute.Checks;

/** Routines on matrices that the reference BLAS does not have. */
final class Extensions extends Routines {

  Extensions(Routines shared) {
    super(shared);
  }

  void mixedGemm(
      Invocation in,
      Routine routine,
      ElementType<?> input,
      DeviceMatrix<?> a,
      DeviceMatrix<?> b,
      DeviceMatrix<?> c) {
    Checks.type(a, input);
    Checks.type(b, input);
    Checks.type(c, routine == Routine.GEMM_I8 ? I32.TYPE : F32.TYPE);
    Shapes.product(a, b, c);
    Checks.disjoint("c", c, "a", a);
    Checks.disjoint("c", c, "b", b);
    args.a.set(in.call().read(a), a);
    args.b.set(in.call().read(b), b);
    args.c.set(in.call().write(c), c);
    in.protectCoefficients(args.c);
    equations.matrixProduct(routine);
  }

  void repack(Invocation in, Routine routine, Triangle triangle) {
    boolean upper = triangle.fill() == Fill.UPPER;
    repack(in, routine, upper ? 0 : triangle.bandwidth(), upper ? triangle.bandwidth() : 0);
  }

  void repack(Invocation in, Routine routine, long below, long above) {
    args.shape(args.a.rows(), args.a.cols(), 0);
    args.below = below;
    args.above = above;
    if (!args.a.isEmpty()) {
      in.run(routine);
    }
  }
}
