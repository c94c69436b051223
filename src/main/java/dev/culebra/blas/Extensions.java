package dev.culebra.blas;

import dev.culebra.BF16;
import dev.culebra.CarriedBy;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import dev.culebra.primitives.Expr;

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
    Checks.type(c, routine == Routine.GEMM_I8 ? I32.TYPE : F32.TYPE);
    admit(in, input, a, b, c);
    equations.matrixProduct(routine);
  }

  /** A GPU's library rounds as it stores, but twice if it adds c. Other cases go through floats. */
  <H extends CarriedBy<short[]>> void roundedGemm(
      double alpha, DeviceMatrix<H> a, DeviceMatrix<H> b, double beta, DeviceMatrix<H> c) {
    Routine routine =
        switch (c.type().kind()) {
          case F16 -> Routine.GEMM_F16;
          case BF16 -> Routine.GEMM_BF16;
          default -> throw new IllegalArgumentException(c + " must hold F16 or BF16");
        };
    try (Invocation in = begin(F32.TYPE)) {
      admit(in.alpha(Scalar.of(alpha)).beta(Scalar.of(beta)), c.type(), a, b, c);
      long inner = a.cols();
      if (stream.device().isGpu()
          && alpha != 0
          && beta == 0
          && inner > 0
          && inner <= in.backend().longestSum(routine, false)) {
        equations.matrixProduct(routine);
        return;
      }
      DeviceBuffer<F32> room = in.call().temporary(F32.TYPE, c.rows() * c.cols());
      DeviceMatrix<F32> wide =
          c.isRowMajor()
              ? room.asRowMajor(c.rows(), c.cols())
              : room.asColumnMajor(c.rows(), c.cols());
      if (beta != 0) {
        stream.primitives().evaluate(Expr.of(c, F32.TYPE), wide);
      }
      mixedGemm(in, routine, c.type(), a, b, wide);
      stream.primitives().evaluateRounded(Expr.of(wide), c);
    }
  }

  private void admit(
      Invocation in,
      ElementType<?> input,
      DeviceMatrix<?> a,
      DeviceMatrix<?> b,
      DeviceMatrix<?> c) {
    Checks.type(a, input);
    Checks.type(b, input);
    Shapes.product(a, b, c);
    Checks.disjoint("c", c, "a", a);
    Checks.disjoint("c", c, "b", b);
    args.a.set(in.call().read(a), a);
    args.b.set(in.call().read(b), b);
    args.c.set(in.call().write(c), c);
    in.protectCoefficients(args.c);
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
