package dev.culebra.primitives;

import dev.culebra.BF16;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.U32;
import dev.culebra.internal.array.Formulas;
import dev.culebra.internal.array.Planner;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.view.Region;

/**
 * Widens F16 and BF16 as they are read, and rounds to them, to nearest even, as they are written.
 */
final class Halves {
  private static final int DROPPED_BITS = 16;

  private Halves() {}

  /** {@return a view of any real type, as a formula} */
  static Node read(Region view) {
    if (view.kind().isComplex()) {
      throw new IllegalArgumentException(view + " is complex; use ComplexExpr.of");
    }
    Node bits = Formulas.view(view.part(ElementKind.U16, 0));
    return switch (view.kind()) {
      case F16 -> Node.of(Op.FROM_HALF, ElementKind.F32, 0, bits);
      case BF16 -> {
        Node wide = bits.cast(ElementKind.U32);
        yield wide.apply(Op.SHIFT_LEFT, wide.constant(DROPPED_BITS)).as(ElementKind.F32);
      }
      default -> Formulas.view(view);
    };
  }

  static Planner.Output write(Node value, Region target) {
    Node single = value.cast(ElementKind.F32);
    Node bits =
        switch (target.kind()) {
          case F16 -> Node.of(Op.TO_HALF, ElementKind.U16, 0, single);
          case BF16 -> bfloat16(single);
          default -> throw new IllegalArgumentException(target + " must hold F16 or BF16");
        };
    return Planner.Output.fitted(bits, target.part(ElementKind.U16, 0));
  }

  private static Node bfloat16(Node single) {
    Expr<U32> bits = new Expr<>(single.as(ElementKind.U32));
    Expr<U32> odd = bits.shiftRight(DROPPED_BITS).and(1);
    Expr<U32> rounded = bits.plus(odd).plus(0x7fff).shiftRight(DROPPED_BITS);
    return new Expr<F32>(single).isNaN().select(0x7fc0, rounded).node.cast(ElementKind.U16);
  }
}
