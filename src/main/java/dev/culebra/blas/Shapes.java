package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceVector;
import dev.culebra.internal.view.Checks;
import java.util.Objects;

/** Checks that the operands of BLAS's equations fit. */
final class Shapes {
  private Shapes() {}

  static void sameLength(DeviceVector<?> x, DeviceVector<?> y) {
    Checks.sameSize("y's length", y.length(), "x's length", x.length());
  }

  static void square(long rows, long cols) {
    Checks.sameSize("a's row count", rows, "its column count", cols);
  }

  static void matrixVector(long rows, long cols, DeviceVector<?> x, DeviceVector<?> y) {
    Checks.sameSize("x's length", x.length(), "a's column count", cols);
    Checks.sameSize("y's length", y.length(), "a's row count", rows);
  }

  static void product(DeviceMatrix<?> a, DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Checks.sameSize("b's row count", b.rows(), "a's column count", a.cols());
    Checks.sameSize("c's row count", c.rows(), "a's row count", a.rows());
    Checks.sameSize("c's column count", c.cols(), "b's column count", b.cols());
  }

  /** {@return whether a square a stands on the left of b} */
  static boolean side(Side side, long order, DeviceMatrix<?> b) {
    boolean left = Objects.requireNonNull(side, "side") == Side.LEFT;
    Checks.sameSize(
        left ? "b's row count" : "b's column count",
        left ? b.rows() : b.cols(),
        "a's order",
        order);
    return left;
  }
}
