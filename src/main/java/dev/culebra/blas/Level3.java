package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import org.jspecify.annotations.Nullable;

/** Routines on matrices. */
final class Level3 extends Routines {

  Level3(Routines shared) {
    super(shared);
  }

  void gemm(Invocation in, DeviceMatrix<?> a, DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Shapes.product(a, b, c);
    load(in, a, b, c);
    equations.matrixProduct(Routine.GEMM);
  }

  void load(Invocation in, DeviceMatrix<?> a, @Nullable DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Checks.disjoint("c", c, "a", a);
    if (b != null) {
      Checks.disjoint("c", c, "b", b);
      in.read(args.b, b);
    }
    in.read(args.a, a);
    in.write(args.c, c);
  }

  void selfAdjointProduct(
      Routine routine,
      Side side,
      Scalar<?> alpha,
      SquareView a,
      DeviceMatrix<?> b,
      Scalar<?> beta,
      DeviceMatrix<?> c) {
    Checks.sameShape("c", c, "b", b);
    try (Invocation in = begin(c)) {
      args.left = Shapes.side(side, a.order(), b);
      load(in.alpha(alpha).beta(beta), a.triangle.elements(), b, c);
      a.triangle.describe(args);
      equations.selfAdjointProduct(routine);
    }
  }

  void update(
      Routine routine,
      Scalar<?> alpha,
      DeviceMatrix<?> a,
      @Nullable DeviceMatrix<?> b,
      Scalar<?> beta,
      SquareView c) {
    Checks.sameSize("a's row count", a.rows(), "c's order", c.order());
    if (b != null) {
      Checks.sameShape("b", b, "a", a);
    }
    try (Invocation in = begin(a)) {
      load(in.alpha(alpha).beta(beta), a, b, c.triangle.elements());
      c.triangle.describe(args);
      equations.matrixUpdate(routine, c instanceof Hermitian);
    }
  }

  void triangular(Routine routine, Side side, Scalar<?> alpha, Triangular<?> a, DeviceMatrix<?> b) {
    Checks.disjoint("b", b, "a", a.triangle.elements());
    try (Invocation in = begin(b)) {
      args.left = Shapes.side(side, a.order(), b);
      in.alpha(alpha).read(args.a, a.triangle.elements());
      in.write(args.b, b);
      a.describe(args);
      equations.triangularMatrix(routine);
    }
  }
}
