package dev.culebra;

/** The element types as an enum, for code that switches on {@link ElementType#kind()}. */
public enum ElementKind {
  /** See {@link dev.culebra.I8}. */
  I8(1),
  /** See {@link dev.culebra.I16}. */
  I16(2),
  /** See {@link dev.culebra.I32}. */
  I32(4),
  /** See {@link dev.culebra.I64}. */
  I64(8),
  /** See {@link dev.culebra.U8}. */
  U8(1),
  /** See {@link dev.culebra.U16}. */
  U16(2),
  /** See {@link dev.culebra.U32}. */
  U32(4),
  /** See {@link dev.culebra.U64}. */
  U64(8),
  /** See {@link dev.culebra.F16}. */
  F16(2),
  /** See {@link dev.culebra.BF16}. */
  BF16(2),
  /** See {@link dev.culebra.F32}. */
  F32(4),
  /** See {@link dev.culebra.F64}. */
  F64(8),
  /** See {@link dev.culebra.C64}. */
  C64(8),
  /** See {@link dev.culebra.C128}. */
  C128(16);

  private final int byteSize;

  ElementKind(int byteSize) {
    this.byteSize = byteSize;
  }

  /** {@return the size of one element} */
  public int byteSize() {
    return byteSize;
  }

  /** {@return whether an element is a pair of real and imaginary parts} */
  public boolean isComplex() {
    return this == C64 || this == C128;
  }

  /** {@return whether this is a signed or unsigned integer} */
  public boolean isIntegral() {
    return isUnsigned() || this == I8 || this == I16 || this == I32 || this == I64;
  }

  /** {@return whether this is an unsigned integer} */
  public boolean isUnsigned() {
    return this == U8 || this == U16 || this == U32 || this == U64;
  }
}
