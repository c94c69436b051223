package dev.culebra.internal.formula.graph;

import dev.culebra.BF16;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.internal.view.Region;
import org.jspecify.annotations.Nullable;

/**
 * Widens F16 and BF16 as they are read, and rounds to them, to nearest even, as they are written.
 * In between, their bits are U16.
 */
public final class Halves {
  private Halves() {}

  /** {@return a view of any real type, as a formula} */
  public static Node read(Region view) {
    if (view.kind().isComplex()) {
      throw new IllegalArgumentException(view + " is complex; use ComplexExpr.of");
    }
    return view.kind() == ElementKind.F16 || view.kind() == ElementKind.BF16
        ? widened(Layouts.view(view.part(ElementKind.U16, 0)), view.kind())
        : Layouts.view(view);
  }

  public static Output write(Node single, Region target) {
    return Output.fitted(rounded(single, target.kind()), target.part(ElementKind.U16, 0));
  }

  public static Node widened(Node bits, ElementKind half) {
    return Node.of(widening(half), ElementKind.F32, bits);
  }

  /** {@return the bits of some floats, as halves} */
  public static Node rounded(Node single, ElementKind half) {
    Node exact = bitsOf(single, half);
    return exact != null
        ? exact
        : Node.of(half == ElementKind.F16 ? Op.TO_HALF : Op.TO_BFLOAT, ElementKind.U16, single);
  }

  /** {@return the bits that some floats were widened from, if they have only been moved since} */
  public static @Nullable Node bitsOf(Node single, ElementKind half) {
    Op widening = widening(half);
    return Layouts.beneath(
        single,
        node -> node.isLayout() || node.operation() instanceof Operation.Lookup,
        node -> node.operation() == widening ? node.operand(0) : null);
  }

  private static Op widening(ElementKind half) {
    return switch (half) {
      case F16 -> Op.FROM_HALF;
      case BF16 -> Op.FROM_BFLOAT;
      default -> throw new IllegalArgumentException("halves are F16 or BF16, not " + half);
    };
  }
}
