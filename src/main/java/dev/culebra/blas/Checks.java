package dev.culebra.blas;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceVector;
import dev.culebra.internal.Views;
import java.util.Objects;

/** Checks on operands, which make no garbage when they pass. */
final class Checks {
  private Checks() {}

  /** Each size is described by a phrase such as "x's length". */
  static void sameSize(String what, long size, String other, long otherSize) {
    if (size != otherSize) {
      throw new IllegalArgumentException(
          what + " is " + size + ", but " + other + " is " + otherSize);
    }
  }

  static void sameLength(DeviceVector<?> x, DeviceVector<?> y) {
    sameSize("y's length", y.length(), "x's length", x.length());
  }

  static void sameShape(
      String name, DeviceMatrix<?> matrix, String otherName, DeviceMatrix<?> other) {
    if (matrix.rows() != other.rows() || matrix.cols() != other.cols()) {
      throw new IllegalArgumentException(
          name + " is " + shape(matrix) + ", but " + otherName + " is " + shape(other));
    }
  }

  static void square(long rows, long cols) {
    sameSize("a's row count", rows, "its column count", cols);
  }

  private static String shape(DeviceMatrix<?> matrix) {
    return matrix.rows() + " x " + matrix.cols();
  }

  static void matrixVector(long rows, long cols, DeviceVector<?> x, DeviceVector<?> y) {
    sameSize("x's length", x.length(), "a's column count", cols);
    sameSize("y's length", y.length(), "a's row count", rows);
  }

  static void product(DeviceMatrix<?> a, DeviceMatrix<?> b, DeviceMatrix<?> c) {
    sameSize("b's row count", b.rows(), "a's column count", a.cols());
    sameSize("c's row count", c.rows(), "a's row count", a.rows());
    sameSize("c's column count", c.cols(), "b's column count", b.cols());
  }

  /** {@return whether a square a stands on the left of b} */
  static boolean side(Side side, long order, DeviceMatrix<?> b) {
    boolean left = Objects.requireNonNull(side, "side") == Side.LEFT;
    sameSize(
        left ? "b's row count" : "b's column count",
        left ? b.rows() : b.cols(),
        "a's order",
        order);
    return left;
  }

  static void disjoint(
      String outputName, DeviceMemory<?> output, String name, DeviceMemory<?> other) {
    if (start(output) < end(other) && start(other) < end(output)) {
      Views.requireDisjoint(outputName, output, name, other);
    }
  }

  /** For routines that take each element from the same place in every operand. */
  static void sameOrDisjoint(
      String outputName, DeviceMemory<?> output, String name, DeviceMemory<?> other) {
    if (!sameElements(output, other)) {
      disjoint(outputName, output, name, other);
    }
  }

  /** {@return whether views of one shape have each element in the same place} */
  static boolean sameElements(DeviceMemory<?> first, DeviceMemory<?> second) {
    if (start(first) != start(second)) {
      return false;
    }
    if (first instanceof DeviceMatrix<?> a && second instanceof DeviceMatrix<?> b) {
      return a.isRowMajor() == b.isRowMajor() && a.leadingDimension() == b.leadingDimension();
    }
    return first instanceof DeviceVector<?> x
        && second instanceof DeviceVector<?> y
        && x.stride() == y.stride();
  }

  static long start(DeviceMemory<?> view) {
    return view.address().address();
  }

  static long end(DeviceMemory<?> view) {
    long elements = 1;
    if (view instanceof DeviceVector<?> vector) {
      elements = span(1, vector.length(), Math.abs(vector.stride()));
    } else if (view instanceof DeviceMatrix<?> matrix) {
      elements =
          matrix.isRowMajor()
              ? span(matrix.cols(), matrix.rows(), matrix.leadingDimension())
              : span(matrix.rows(), matrix.cols(), matrix.leadingDimension());
    }
    return start(view) + elements * view.type().byteSize();
  }

  private static long span(long run, long runs, long pitch) {
    return run == 0 || runs == 0 ? 0 : (runs - 1) * pitch + run;
  }
}
