package dev.culebra;

import java.lang.foreign.MemorySegment;

/** The Java arrays that {@link CarriedBy} names. */
final class JavaArrays {
  private static final long MAX_LENGTH = Integer.MAX_VALUE - 8;

  private JavaArrays() {}

  static MemorySegment segment(Object array) {
    return switch (array) {
      case double[] a -> MemorySegment.ofArray(a);
      case float[] a -> MemorySegment.ofArray(a);
      case long[] a -> MemorySegment.ofArray(a);
      case int[] a -> MemorySegment.ofArray(a);
      case short[] a -> MemorySegment.ofArray(a);
      case byte[] a -> MemorySegment.ofArray(a);
      default -> throw new IllegalArgumentException(array.getClass() + " carries no element type");
    };
  }

  @SuppressWarnings("unchecked") // CarriedBy is sealed, so these are the only pairs
  static <A> A create(ElementType<? extends CarriedBy<A>> type, long elements) {
    long length = type.kind().isComplex() ? 2 * elements : elements;
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          elements
              + " elements of "
              + type
              + " do not fit in a Java array; download to a MemorySegment");
    }
    int n = (int) length;
    return (A)
        switch (type.kind()) {
          case F64, C128 -> new double[n];
          case F32, C64 -> new float[n];
          case I64, U64 -> new long[n];
          case I32, U32 -> new int[n];
          case I16, U16, F16, BF16 -> new short[n];
          case I8, U8 -> new byte[n];
        };
  }
}
