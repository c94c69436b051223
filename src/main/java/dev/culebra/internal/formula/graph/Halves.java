package dev.culebra.internal.formula.graph;

import dev.culebra.BF16;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.internal.view.Region;

/**
 * Widens F16 and BF16 as they are read, and rounds to them, to nearest even, as they are written.
 */
public final class Halves {
  private static final int DROPPED_BITS = 16;
  private static final int BFLOAT16_NAN = 0x7fc0;

  private Halves() {}

  /** {@return a view of any real type, as a formula} */
  public static Node read(Region view) {
    if (view.kind().isComplex()) {
      throw new IllegalArgumentException(view + " is complex; use ComplexExpr.of");
    }
    Node bits = Layouts.view(view.part(ElementKind.U16, 0));
    return switch (view.kind()) {
      case F16 -> Node.of(Op.FROM_HALF, ElementKind.F32, bits);
      case BF16 ->
          bits.cast(ElementKind.U32)
              .apply(Op.SHIFT_LEFT, Node.literal(ElementKind.U32, DROPPED_BITS))
              .as(ElementKind.F32);
      default -> Layouts.view(view);
    };
  }

  public static Output write(Node single, Region target) {
    Node bits =
        switch (target.kind()) {
          case F16 -> Node.of(Op.TO_HALF, ElementKind.U16, single);
          case BF16 -> bfloat16(single);
          default -> throw new IllegalArgumentException(target + " must hold F16 or BF16");
        };
    return Output.fitted(bits, target.part(ElementKind.U16, 0));
  }

  private static Node bfloat16(Node single) {
    Node bits = single.as(ElementKind.U32);
    Node dropped = bits.literal(DROPPED_BITS);
    Node odd = bits.apply(Op.SHIFT_RIGHT, dropped).apply(Op.AND, bits.literal(1));
    Node rounded =
        bits.apply(Op.ADD, odd).apply(Op.ADD, bits.literal(0x7fff)).apply(Op.SHIFT_RIGHT, dropped);
    return single
        .compare(Op.EQUAL, single)
        .select(rounded, bits.literal(BFLOAT16_NAN))
        .cast(ElementKind.U16);
  }
}
