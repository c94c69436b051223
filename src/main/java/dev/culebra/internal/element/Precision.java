package dev.culebra.internal.element;

import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ElementKind;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;

/** BLAS's four precisions. */
public enum Precision {
  S(4),
  D(8),
  C(8),
  Z(16);

  private final int byteSize;

  Precision(int byteSize) {
    this.byteSize = byteSize;
  }

  public static Precision of(ElementType<?> type) {
    return of(type.kind());
  }

  public static Precision of(ElementKind kind) {
    return switch (kind) {
      case F32 -> S;
      case F64 -> D;
      case C64 -> C;
      case C128 -> Z;
      default -> throw new IllegalArgumentException(kind + " is not F32, F64, C64 or C128");
    };
  }

  public ElementKind kind() {
    return pick(ElementKind.F32, ElementKind.F64, ElementKind.C64, ElementKind.C128);
  }

  /** {@return the distance from 1 to the next number} */
  public double epsilon() {
    return isSingle() ? Math.ulp(1f) : Math.ulp(1.0);
  }

  public <V> V pick(V s, V d, V c, V z) {
    return this == D ? d : this == S ? s : this == C ? c : z;
  }

  public int byteSize() {
    return byteSize;
  }

  public boolean isComplex() {
    return this == C || this == Z;
  }

  public boolean isSingle() {
    return this == S || this == C;
  }

  /** {@return the double precision of the same field} */
  public Precision wide() {
    return isComplex() ? Z : D;
  }

  public Precision real() {
    return isSingle() ? S : D;
  }
}
