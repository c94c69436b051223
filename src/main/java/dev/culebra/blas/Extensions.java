package dev.culebra.blas;

import dev.culebra.BF16;
import dev.culebra.CarriedBy;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import dev.culebra.primitives.Expr;
import java.util.Objects;

/** Routines on matrices that the reference BLAS does not have. */
final class Extensions extends Routines {

  Extensions(Routines shared) {
    super(shared);
  }

  <T extends Numeric<?>> void geam(
      Scalar<? super T> alpha,
      DeviceMatrix<T> a,
      Scalar<? super T> beta,
      DeviceMatrix<T> b,
      DeviceMatrix<T> c) {
    Checks.sameShape("c", c, "a", a);
    Checks.sameShape("c", c, "b", b);
    Checks.sameOrDisjoint("c", c, "a", a);
    Checks.sameOrDisjoint("c", c, "b", b);
    try (Invocation in = begin(c)) {
      in.alpha(alpha).beta(beta).read(args.a, a);
      in.read(args.b, b);
      in.write(args.c, c);
      equations.sum();
    }
  }

  <T extends Numeric<?>> void dgmm(
      Side side, DeviceVector<T> x, DeviceMatrix<T> a, DeviceMatrix<T> c) {
    boolean left = Objects.requireNonNull(side, "side") == Side.LEFT;
    Checks.sameSize(
        "x's length",
        x.length(),
        left ? "a's row count" : "a's column count",
        left ? a.rows() : a.cols());
    Checks.sameShape("c", c, "a", a);
    Checks.sameOrDisjoint("c", c, "a", a);
    Checks.disjoint("c", c, "x", x);
    try (Invocation in = begin(c)) {
      args.left = left;
      in.read(args.x, x);
      in.read(args.a, a);
      in.write(args.c, c);
      equations.diagonalProduct();
    }
  }

  <T extends Numeric<?>> BandMatrix<T> packBand(DeviceMatrix<T> a, long below, long above) {
    long diagonals = BandMatrix.diagonals(below, above);
    if (a.cols() > Long.MAX_VALUE / diagonals) {
      throw new IllegalArgumentException("no buffer can hold " + diagonals + " diagonals of " + a);
    }
    try (Invocation in = begin(a)) {
      in.read(args.a, a);
      DeviceMatrix<T> storage =
          stream.zeros(a.type(), diagonals * a.cols()).asColumnMajor(diagonals, a.cols());
      in.write(args.c, storage);
      repack(in, Routine.PACK_BAND, below, above);
      return BandMatrix.of(storage, a.rows(), a.cols(), below, above);
    }
  }

  <T extends Numeric<?>> PackedMatrix<T> pack(DeviceMatrix<T> a, Fill fill) {
    Triangle triangle = Triangle.of(a, fill);
    try (Invocation in = begin(a)) {
      in.read(args.a, a);
      DeviceBuffer<T> storage = in.call().allocate(a.type(), PackedMatrix.length(a.rows()));
      in.write(args.c, storage);
      repack(in, Routine.PACK, triangle);
      return PackedMatrix.columnMajor(storage, a.rows(), fill);
    }
  }

  <T extends Numeric<?>> void unpack(PackedMatrix<T> packed, DeviceMatrix<T> a) {
    Shapes.square(a.rows(), a.cols());
    Checks.sameSize("a's order", a.rows(), "packed's order", packed.order());
    Checks.disjoint("a", a, "packed", packed.storage());
    boolean byRows = packed.triangle.elements().isRowMajor();
    try (Invocation in = begin(a)) {
      in.read(args.c, packed.storage());
      in.write(args.a, byRows ? a.transposed() : a);
      repack(in, Routine.UNPACK, byRows ? packed.triangle.transposed() : packed.triangle);
    }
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
      if (alpha != 0 && beta == 0 && inner > 0 && in.backend().roundsToHalves(inner, false)) {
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
