package dev.culebra.internal.view;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.internal.core.Allocation;
import dev.culebra.internal.core.Views;

/** Checks on operands, which need no stream, and make no garbage when they pass. */
public final class Checks {
  private Checks() {}

  /** Only raw types and unchecked casts get a wrong one past javac. */
  public static void type(DeviceArray<?> view, ElementType<?> expected) {
    if (view.type() != expected) {
      throw new IllegalArgumentException(view + " must hold " + expected);
    }
  }

  /** Each size is described by a phrase such as "x's length". */
  public static void sameSize(String what, long size, String other, long otherSize) {
    if (size != otherSize) {
      throw new IllegalArgumentException(
          what + " is " + size + ", but " + other + " is " + otherSize);
    }
  }

  public static void length(String name, DeviceVector<?> view, long needed) {
    if (view.length() != needed) {
      throw new IllegalArgumentException(
          name + " has " + view.length() + " elements, but must have " + needed);
    }
  }

  /** For an output whose length is known only after the work has run. */
  public static void room(String name, DeviceVector<?> out, long worstCase) {
    if (out.length() < worstCase) {
      throw new IllegalArgumentException(
          "%s has %d elements, but may need as many as the input's %d"
              .formatted(name, out.length(), worstCase));
    }
  }

  /** For an output of integers. */
  public static void canHold(String name, DeviceArray<?> out, long greatest) {
    ElementKind kind = out.type().kind();
    int bits = Byte.SIZE * kind.byteSize() - (kind.isUnsigned() ? 0 : 1);
    if (greatest > 0 && Long.SIZE - Long.numberOfLeadingZeros(greatest) > bits) {
      throw new IllegalArgumentException(
          name + " is of " + out.type() + ", which cannot hold " + greatest);
    }
  }

  public static void sameShape(
      String name, DeviceMatrix<?> matrix, String otherName, DeviceMatrix<?> other) {
    if (matrix.rows() != other.rows() || matrix.cols() != other.cols()) {
      throw new IllegalArgumentException(
          "%s is %d x %d, but %s is %d x %d"
              .formatted(
                  name, matrix.rows(), matrix.cols(), otherName, other.rows(), other.cols()));
    }
  }

  /** {@return the rows of a matrix, or the length of a vector} */
  public static long rows(DeviceArray<?> view) {
    return view instanceof DeviceMatrix<?> m
        ? m.rows()
        : view instanceof DeviceVector<?> v ? v.length() : Strided.of(view).rows();
  }

  public static long cols(DeviceArray<?> view) {
    return view instanceof DeviceMatrix<?> m
        ? m.cols()
        : view instanceof DeviceVector<?> ? 1 : Strided.of(view).cols();
  }

  /** {@return whether some byte is in both views} */
  public static boolean overlap(DeviceArray<?> a, DeviceArray<?> b) {
    Allocation first = Views.allocation(a);
    Allocation second = Views.allocation(b);
    // Addresses alone do not tell: that of a closed allocation may have been reused.
    return (first == second || first.mayAlias() || second.mayAlias())
        && Views.lowest(a) < end(b)
        && Views.lowest(b) < end(a)
        && Region.of(a).overlaps(Region.of(b));
  }

  public static void disjoint(
      String outputName, DeviceArray<?> output, String name, DeviceArray<?> other) {
    if (overlap(output, other)) {
      throw new IllegalArgumentException(outputName + " overlaps " + name);
    }
  }

  /** The same, where the others are told by their shapes. */
  public static void disjoint(String name, DeviceArray<?> output, DeviceArray<?>... others) {
    for (DeviceArray<?> other : others) {
      if (overlap(output, other)) {
        throw new IllegalArgumentException(name + " overlaps another argument, " + other);
      }
    }
  }

  /**
   * For routines that take each element from the same place in every operand.
   *
   * @return whether they are the same view
   */
  public static boolean sameOrDisjoint(
      String outputName, DeviceArray<?> output, String name, DeviceArray<?> other) {
    boolean same = sameElements(output, other);
    if (!same && overlap(output, other)) {
      throw new IllegalArgumentException(
          outputName + " overlaps " + name + ", without being the same view");
    }
    return same;
  }

  /** The same for a vector with an element for each of its input's. */
  public static boolean inPlaceOrDisjoint(String name, DeviceVector<?> out, DeviceVector<?> in) {
    length(name, out, in.length());
    return sameOrDisjoint(name, out, "an input", in);
  }

  /** {@return whether views of one shape have each element in the same place} */
  public static boolean sameElements(DeviceArray<?> first, DeviceArray<?> second) {
    return Views.lowest(first) == Views.lowest(second)
        && Region.of(first).hasSamePlaces(Region.of(second));
  }

  /** {@return the address after a view's highest byte} */
  public static long end(DeviceArray<?> view) {
    long elements = 1;
    if (view instanceof DeviceVector<?> vector) {
      elements = span(1, vector.length(), Math.abs(vector.stride()));
    } else if (view instanceof DeviceMatrix<?> matrix) {
      elements =
          matrix.isRowMajor()
              ? span(matrix.cols(), matrix.rows(), matrix.leadingDimension())
              : span(matrix.rows(), matrix.cols(), matrix.leadingDimension());
    } else if (!(view instanceof DeviceScalar<?>)) {
      return Region.of(view).end();
    }
    return Views.lowest(view) + elements * view.type().byteSize();
  }

  private static long span(long run, long runs, long pitch) {
    return run == 0 || runs == 0 ? 0 : (runs - 1) * pitch + run;
  }
}
