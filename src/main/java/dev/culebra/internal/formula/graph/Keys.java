package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;

/** Turns values into I32 or I64 keys that are ordered as {@link Double#compare} orders those. */
public final class Keys {
  private Keys() {}

  public static ElementKind kindFor(ElementKind value) {
    return value.byteSize() == Long.BYTES ? ElementKind.I64 : ElementKind.I32;
  }

  /** All NaNs get one key, which is the greatest or the least. */
  public static Node of(Node value, boolean nanLast) {
    ElementKind kind = kindFor(value.kind());
    if (value.kind().isIntegral()) {
      return flip(value.cast(kind), value.kind());
    }
    long nan = nanLast ? Elements.greatest(kind) : Elements.least(kind);
    return value
        .compare(Op.EQUAL, value)
        .select(flip(value.as(kind), value.kind()), Node.literal(kind, nan));
  }

  public static Node valueOf(Node key, ElementKind kind) {
    return kind.isIntegral() ? flip(key, kind).cast(kind) : flip(key, kind).as(kind);
  }

  /** {@return keys in the opposite order} */
  public static Node reversed(Node key) {
    return key.apply(Op.XOR, key.literal(-1));
  }

  /** It is its own inverse. */
  private static Node flip(Node bits, ElementKind of) {
    if (!of.isIntegral()) {
      Node sign = bits.apply(Op.SHIFT_RIGHT, bits.literal(-1));
      return bits.apply(Op.XOR, sign.apply(Op.AND, bits.literal(Elements.greatest(bits.kind()))));
    }
    return of.isUnsigned() ? bits.apply(Op.XOR, bits.literal(Elements.least(bits.kind()))) : bits;
  }
}
