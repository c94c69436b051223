package dev.culebra.internal;

import dev.culebra.ElementType;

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
    return switch (type.kind()) {
      case F32 -> S;
      case F64 -> D;
      case C64 -> C;
      case C128 -> Z;
      default -> throw new IllegalArgumentException(type + " is not F32, F64, C64 or C128");
    };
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

  public Precision real() {
    return isSingle() ? S : D;
  }
}
