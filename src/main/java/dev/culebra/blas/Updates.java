package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.Scalar;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.view.Checks;
import org.jspecify.annotations.Nullable;

/** Level 2's updates of rank 1 and 2. */
final class Updates extends Routines {

  Updates(Routines shared) {
    super(shared);
  }

  void outerProduct(
      Scalar<?> alpha,
      DeviceVector<?> x,
      DeviceVector<?> y,
      boolean conjugateY,
      DeviceMatrix<?> a) {
    Checks.sameSize("x's length", x.length(), "a's row count", a.rows());
    Checks.sameSize("y's length", y.length(), "a's column count", a.cols());
    try (Invocation in = begin(a)) {
      load(in.alpha(alpha), x, y, a);
      args.y.conjugated = conjugateY;
      equations.outerProduct();
    }
  }

  void load(Invocation in, DeviceVector<?> x, @Nullable DeviceVector<?> y, DeviceMatrix<?> a) {
    Checks.disjoint("a", a, "x", x);
    if (y != null) {
      Checks.disjoint("a", a, "y", y);
      in.read(args.y, y);
    }
    in.read(args.x, x);
    in.write(args.a, a);
  }

  void update(
      Routine routine,
      Scalar<?> alpha,
      DeviceVector<?> x,
      @Nullable DeviceVector<?> y,
      SquareView a) {
    Checks.sameSize("x's length", x.length(), "a's order", a.order());
    if (y != null) {
      Shapes.sameLength(x, y);
    }
    try (Invocation in = begin(x)) {
      load(in.alpha(alpha), x, y, a.triangle.elements());
      a.triangle.describe(args);
      equations.absorbTranspose(args.a, a instanceof Hermitian);
      equations.vectorUpdate(routine);
    }
  }
}
