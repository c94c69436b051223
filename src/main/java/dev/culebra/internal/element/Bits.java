package dev.culebra.internal.element;

import dev.culebra.BF16;
import dev.culebra.C128;
import dev.culebra.C64;
import dev.culebra.ElementKind;
import dev.culebra.F16;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.U64;
import java.lang.foreign.MemorySegment;

/** One element as it lies in memory: its first 8 bytes, and for {@code C128} the other 8. */
public record Bits(long low, long high) {
  public static final Bits ZERO = new Bits(0, 0);

  /** Rounds to a floating-point type; an integer type must hold the value exactly. */
  public static Bits of(ElementKind kind, double re, double im) {
    return switch (kind) {
      case F16 -> new Bits(Float.floatToFloat16(roundToOdd(re)) & 0xffffL, 0);
      case BF16 -> new Bits(bfloat16(re), 0);
      case F32 -> new Bits(floatBits(re), 0);
      case C64 -> new Bits(floatBits(re) | floatBits(im) << 32, 0);
      case F64 -> new Bits(Double.doubleToRawLongBits(re), 0);
      case C128 -> new Bits(Double.doubleToRawLongBits(re), Double.doubleToRawLongBits(im));
      default -> ofInteger(kind, Elements.of(kind, re));
    };
  }

  /** An unsigned type takes its own range, and the negative numbers that carry it in Java. */
  public static Bits of(ElementKind kind, long value) {
    boolean carried = kind.isUnsigned() && value >> (63 - Elements.spare(kind)) == -1;
    return ofInteger(kind, carried ? value : Elements.of(kind, value));
  }

  private static Bits ofInteger(ElementKind kind, long value) {
    return new Bits(Elements.wrap(Elements.unsigned(kind), value), 0);
  }

  public static Bits in(MemorySegment element) {
    long[] words = new long[2];
    MemorySegment.ofArray(words).copyFrom(element);
    return new Bits(words[0], words[1]);
  }

  private static long floatBits(double value) {
    return Float.floatToRawIntBits((float) value) & 0xffffffffL;
  }

  private static long bfloat16(double value) {
    long bits = Integer.toUnsignedLong(Float.floatToIntBits(roundToOdd(value)));
    return (bits + 0x7fff + (bits >>> 16 & 1)) >>> 16;
  }

  /** Narrows to float so that rounding again gives what rounding once would. */
  private static float roundToOdd(double value) {
    float near = (float) value;
    if (near == value || !Float.isFinite(near) || (Float.floatToRawIntBits(near) & 1) == 1) {
      return near;
    }
    return Math.nextAfter(near, value);
  }

  public long asLong(ElementKind kind) {
    return Elements.wrap(kind, low);
  }

  public double re(ElementKind kind) {
    return switch (kind) {
      case F16 -> Float.float16ToFloat((short) low);
      case BF16 -> Float.intBitsToFloat((int) low << 16);
      case F32, C64 -> Float.intBitsToFloat((int) low);
      case F64, C128 -> Double.longBitsToDouble(low);
      case U64 -> low < 0 ? 2.0 * (double) (low >>> 1 | (low & 1)) : (double) low;
      default -> (double) asLong(kind);
    };
  }

  public double im(ElementKind kind) {
    return switch (kind) {
      case C64 -> Float.intBitsToFloat((int) (low >>> 32));
      case C128 -> Double.longBitsToDouble(high);
      default -> 0;
    };
  }

  /** {@return whether an element of {@code width} bytes is one byte repeated} */
  public boolean isOneByte(int width) {
    long repeated = (low & 0xff) * 0x0101010101010101L;
    return width == 16
        ? low == repeated && high == repeated
        : low == repeated >>> (Long.SIZE - Byte.SIZE * width);
  }
}
