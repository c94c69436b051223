package dev.culebra.blas;

import dev.culebra.BF16;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I8;
import dev.culebra.Numeric;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.Routine;
import java.util.Objects;

/** Routines on matrices that the reference BLAS does not have. */
abstract sealed class Extensions extends Level3 permits BatchedRoutines {
  Extensions(DeviceStream stream) {
    super(stream);
  }

  /** c = alpha a + beta b. Either input may be the same view as c. */
  public <T extends Numeric<?>> void geam(
      double alpha, DeviceMatrix<T> a, double beta, DeviceMatrix<T> b, DeviceMatrix<T> c) {
    geam(Scalar.of(alpha), a, Scalar.of(beta), b, c);
  }

  /** c = alpha a + beta b. Either input may be the same view as c. */
  public <T extends Numeric<?>> void geam(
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

  /** c = diag(x) a, or on the right side, a diag(x). The matrices may be the same view. */
  public <T extends Numeric<?>> void dgmm(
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

  /** c = alpha a b + beta c, from halves, summed in float. */
  public void gemmF16(
      double alpha, DeviceMatrix<F16> a, DeviceMatrix<F16> b, double beta, DeviceMatrix<F32> c) {
    gemmF16(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b + beta c, from halves, summed in float. */
  public void gemmF16(
      Scalar<? super F32> alpha,
      DeviceMatrix<F16> a,
      DeviceMatrix<F16> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_F16, F16.TYPE, a, b, c);
    }
  }

  /** c = alpha a b + beta c, from bfloat16, summed in float. */
  public void gemmBF16(
      double alpha, DeviceMatrix<BF16> a, DeviceMatrix<BF16> b, double beta, DeviceMatrix<F32> c) {
    gemmBF16(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /** c = alpha a b + beta c, from bfloat16, summed in float. */
  public void gemmBF16(
      Scalar<? super F32> alpha,
      DeviceMatrix<BF16> a,
      DeviceMatrix<BF16> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_BF16, BF16.TYPE, a, b, c);
    }
  }

  /**
   * c = alpha a b + beta c, where a GPU may round a and b to the 11 bits of TF32. No other routine
   * does.
   */
  public void gemmTF32(
      double alpha, DeviceMatrix<F32> a, DeviceMatrix<F32> b, double beta, DeviceMatrix<F32> c) {
    gemmTF32(Scalar.of(alpha), a, b, Scalar.of(beta), c);
  }

  /**
   * c = alpha a b + beta c, where a GPU may round a and b to the 11 bits of TF32. No other routine
   * does.
   */
  public void gemmTF32(
      Scalar<? super F32> alpha,
      DeviceMatrix<F32> a,
      DeviceMatrix<F32> b,
      Scalar<? super F32> beta,
      DeviceMatrix<F32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_TF32, F32.TYPE, a, b, c);
    }
  }

  /** c = alpha a b + beta c, from bytes, exactly while the sums fit in an int. */
  public void gemmI8(
      int alpha, DeviceMatrix<I8> a, DeviceMatrix<I8> b, int beta, DeviceMatrix<I32> c) {
    try (Invocation in = begin(F32.TYPE)) {
      mixedGemm(in.alpha(alpha).beta(beta), Routine.GEMM_I8, I8.TYPE, a, b, c);
    }
  }

  private void mixedGemm(
      Invocation in,
      Routine routine,
      ElementType<?> input,
      DeviceMatrix<?> a,
      DeviceMatrix<?> b,
      DeviceMatrix<?> c) {
    Invocation.requireType(a, input);
    Invocation.requireType(b, input);
    Invocation.requireType(c, routine == Routine.GEMM_I8 ? I32.TYPE : F32.TYPE);
    Checks.product(a, b, c);
    Checks.disjoint("c", c, "a", a);
    Checks.disjoint("c", c, "b", b);
    args.a.set(in.call().read(a), a);
    args.b.set(in.call().read(b), b);
    args.c.set(in.call().write(c), c);
    in.protectCoefficients(args.c);
    equations.matrixProduct(routine);
  }

  /** {@return a copy of some diagonals of a, in new column-major storage that the stream owns} */
  public <T extends Numeric<?>> BandMatrix<T> packBand(DeviceMatrix<T> a, long below, long above) {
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

  /** {@return a copy of one triangle of a, in new column-major storage that the stream owns} */
  public <T extends Numeric<?>> PackedMatrix<T> pack(DeviceMatrix<T> a, Fill fill) {
    Triangle triangle = Triangle.of(a, fill);
    try (Invocation in = begin(a)) {
      in.read(args.a, a);
      DeviceBuffer<T> storage = in.call().allocate(a.type(), PackedMatrix.length(a.rows()));
      in.write(args.c, storage);
      repack(in, Routine.PACK, triangle);
      return PackedMatrix.columnMajor(storage, a.rows(), fill);
    }
  }

  /** Copies a packed triangle to its place in a, and leaves the rest of a alone. */
  public <T extends Numeric<?>> void unpack(PackedMatrix<T> packed, DeviceMatrix<T> a) {
    Checks.square(a.rows(), a.cols());
    Checks.sameSize("a's order", a.rows(), "packed's order", packed.order());
    Checks.disjoint("a", a, "packed", packed.storage());
    boolean byRows = packed.triangle.elements().isRowMajor();
    try (Invocation in = begin(a)) {
      in.read(args.c, packed.storage());
      in.write(args.a, byRows ? a.transposed() : a);
      repack(in, Routine.UNPACK, byRows ? packed.triangle.transposed() : packed.triangle);
    }
  }

  private void repack(Invocation in, Routine routine, Triangle triangle) {
    boolean upper = triangle.fill() == Fill.UPPER;
    repack(in, routine, upper ? 0 : triangle.bandwidth(), upper ? triangle.bandwidth() : 0);
  }

  private void repack(Invocation in, Routine routine, long below, long above) {
    args.shape(args.a.rows(), args.a.cols(), 0);
    args.below = below;
    args.above = above;
    if (!args.a.isEmpty()) {
      in.run(routine);
    }
  }
}
