package dev.culebra.internal.element;

import dev.culebra.ElementKind;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * An element of any ordered type, held in a {@code long}: an integer is extended by its sign, or by
 * zeros if it has none, and a float is its raw bits, extended like a signed integer.
 */
public final class Elements {
  private Elements() {}

  /** {@return the number of bits in a {@code long} above those of an element} */
  public static int spare(ElementKind kind) {
    return Long.SIZE - Byte.SIZE * kind.byteSize();
  }

  /** {@return the low bits of {@code value}, as an element} */
  public static long wrap(ElementKind kind, long value) {
    int spare = spare(kind);
    return kind.isUnsigned() ? value << spare >>> spare : value << spare >> spare;
  }

  /** {@return the greatest element that is not NaN} */
  public static long greatest(ElementKind kind) {
    return kind.isIntegral()
        ? -1L >>> (spare(kind) + (kind.isUnsigned() ? 0 : 1))
        : of(kind, Double.POSITIVE_INFINITY);
  }

  /** {@return the least element} */
  public static long least(ElementKind kind) {
    return kind.isIntegral() ? wrap(kind, greatest(kind) + 1) : of(kind, Double.NEGATIVE_INFINITY);
  }

  /**
   * {@return {@code value} as an element} A float type rounds it. U64 takes a negative {@code long}
   * as its bits, since Java has no other way to write the upper half of its range.
   *
   * @throws IllegalArgumentException if an integer type cannot hold it
   */
  public static long of(ElementKind kind, Number value) {
    if (!kind.isIntegral()) {
      return kind == ElementKind.F32
          ? Float.floatToRawIntBits(value.floatValue())
          : Double.doubleToRawLongBits(value.doubleValue());
    }
    long bits = value.longValue();
    if (!(value instanceof Long || value instanceof Integer)) {
      bits = wholeNumber(kind, value);
    }
    if (wrap(kind, bits) != bits) {
      throw doesNotFit(kind, value);
    }
    return bits;
  }

  /** {@return a pattern of bits, which has no sign: 0xff suits I8, and -1 suits U32} */
  public static long pattern(ElementKind kind, long bits) {
    int spare = spare(kind);
    if (bits << spare >> spare != bits && bits << spare >>> spare != bits) {
      throw new IllegalArgumentException(bits + " has more bits than " + kind);
    }
    return wrap(kind, bits);
  }

  /**
   * {@return an element as a {@code Long} or a {@code Double}; past a long, a {@code BigInteger}}
   */
  public static Number toNumber(ElementKind kind, long bits) {
    if (kind == ElementKind.U64 && bits < 0) {
      return new BigInteger(Long.toUnsignedString(bits));
    } else if (kind.isIntegral()) {
      return bits;
    }
    double real =
        kind == ElementKind.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    return real;
  }

  /** {@return the unsigned integer type as wide as {@code kind}} */
  public static ElementKind unsigned(ElementKind kind) {
    return switch (kind.byteSize()) {
      case 1 -> ElementKind.U8;
      case 2 -> ElementKind.U16;
      case 4 -> ElementKind.U32;
      case 8 -> ElementKind.U64;
      default ->
          throw new IllegalArgumentException(
              "the primitives move elements of at most 8 bytes, and " + kind + " is wider");
    };
  }

  private static long wholeNumber(ElementKind kind, Number value) {
    try {
      BigDecimal exact =
          value instanceof Double || value instanceof Float
              ? new BigDecimal(value.doubleValue())
              : new BigDecimal(value.toString());
      BigInteger whole = exact.toBigIntegerExact();
      boolean fits =
          kind.isUnsigned()
              ? whole.signum() >= 0 && whole.bitLength() <= 64
              : whole.bitLength() < 64;
      if (!fits) {
        throw doesNotFit(kind, value);
      }
      return whole.longValue();
    } catch (ArithmeticException | NumberFormatException e) {
      throw doesNotFit(kind, value);
    }
  }

  private static IllegalArgumentException doesNotFit(ElementKind kind, Number value) {
    return new IllegalArgumentException(kind + " cannot hold " + value);
  }
}
