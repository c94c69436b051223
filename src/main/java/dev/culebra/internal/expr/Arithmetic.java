package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.view.Memory;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Each operation of an expression, on {@link Elements}. The lambdas are small, so the JIT inlines
 * them.
 */
public final class Arithmetic {
  /** An operation. It ignores the operands that it does not have. */
  public interface Operation {
    long apply(long a, long b, long c);
  }

  private Arithmetic() {}

  /** {@return the operation whose first operand is of type {@code from}} */
  public static Operation of(Op op, ElementKind from, ElementKind to) {
    return switch (op) {
      case SELECT -> (a, b, c) -> a != 0 ? b : c;
      case CAST -> cast(from, to);
      case REINTERPRET -> wrapped(to == ElementKind.F32 ? ElementKind.I32 : to, (a, b) -> a);
      case FROM_HALF -> (a, b, c) -> bits(Float.float16ToFloat((short) a));
      case TO_HALF -> (a, b, c) -> Float.floatToFloat16(f(a)) & 0xffff;
      case MULTIPLY_HIGH -> (a, b, c) -> Math.unsignedMultiplyHigh(a, b);
      case PHILOX_LOW -> (a, b, c) -> Philox.half(a, b, c, false);
      case PHILOX_HIGH -> (a, b, c) -> Philox.half(a, b, c, true);
      case LOG_OF_NORMAL -> of(Op.LOG, from, to);
      case SIN_OF_ACUTE -> of(Op.SIN, from, to);
      case PEEK -> (a, b, c) -> Memory.load(to, a);
      case LESS, LESS_OR_EQUAL, EQUAL, SORTS_BEFORE ->
          from.isIntegral()
              ? compareIntegers(op, from)
              : compareFloats(op, from == ElementKind.F32);
      default -> {
        if (to.isIntegral()) {
          yield wrapped(to, onIntegers(op, to));
        }
        yield to == ElementKind.F32 ? onFloats(op) : onDoubles(op);
      }
    };
  }

  /** {@return a key whose signed order is the natural order, that of {@link Double#compare}} */
  public static long sortKey(ElementKind kind, long bits) {
    if (kind == ElementKind.F32 || kind == ElementKind.F64) {
      long canonical = Double.doubleToLongBits(real(kind == ElementKind.F32, bits));
      return canonical < 0 ? canonical ^ Long.MAX_VALUE : canonical;
    }
    return kind == ElementKind.U64 ? bits ^ Long.MIN_VALUE : bits;
  }

  public static double real(boolean single, long bits) {
    return single ? f(bits) : d(bits);
  }

  private static Operation wrapped(ElementKind kind, LongBinaryOperator op) {
    return switch (kind) {
      case I8 -> (a, b, c) -> (byte) op.applyAsLong(a, b);
      case I16 -> (a, b, c) -> (short) op.applyAsLong(a, b);
      case I32 -> (a, b, c) -> (int) op.applyAsLong(a, b);
      default -> {
        long mask = -1L >>> Elements.spare(kind);
        yield (a, b, c) -> op.applyAsLong(a, b) & mask;
      }
    };
  }

  private static LongBinaryOperator onIntegers(Op op, ElementKind kind) {
    boolean u64 = kind == ElementKind.U64;
    long flip = u64 ? Long.MIN_VALUE : 0;
    int spare = Elements.spare(kind);
    // Java shifts anything narrower than a long as an int.
    long distances = spare == 0 ? 63 : 31;
    long promoted = spare == 0 ? -1 : 0xffffffffL;
    return switch (op) {
      case ADD -> (a, b) -> a + b;
      case SUBTRACT -> (a, b) -> a - b;
      case MULTIPLY -> (a, b) -> a * b;
      case DIVIDE -> (a, b) -> b == 0 ? 0 : u64 ? Long.divideUnsigned(a, b) : a / b;
      case REMAINDER -> (a, b) -> b == 0 ? 0 : u64 ? Long.remainderUnsigned(a, b) : a % b;
      case NEGATE -> (a, b) -> -a;
      case ABS -> (a, b) -> u64 ? a : Math.abs(a);
      case SIGNUM -> (a, b) -> u64 ? Math.abs(Long.signum(a)) : Long.signum(a);
      case MIN -> (a, b) -> Math.min(a ^ flip, b ^ flip) ^ flip;
      case MAX -> (a, b) -> Math.max(a ^ flip, b ^ flip) ^ flip;
      case AND -> (a, b) -> a & b;
      case OR -> (a, b) -> a | b;
      case XOR -> (a, b) -> a ^ b;
      case SHIFT_LEFT -> (a, b) -> a << (b & distances);
      case SHIFT_RIGHT -> (a, b) -> u64 ? a >>> b : a >> (b & distances);
      case SHIFT_RIGHT_UNSIGNED -> (a, b) -> (a & promoted) >>> (b & distances);
      case BIT_COUNT -> (a, b) -> Long.bitCount(a << spare);
      default -> throw new AssertionError(op);
    };
  }

  private static Operation onFloats(Op op) {
    return switch (op) {
      case ADD -> (a, b, c) -> bits(f(a) + f(b));
      case SUBTRACT -> (a, b, c) -> bits(f(a) - f(b));
      case MULTIPLY -> (a, b, c) -> bits(f(a) * f(b));
      case DIVIDE -> (a, b, c) -> bits(f(a) / f(b));
      case FMA -> (a, b, c) -> bits(Math.fma(f(a), f(b), f(c)));
      default -> {
        DoubleBinaryOperator function = onReals(op);
        yield (a, b, c) -> bits((float) function.applyAsDouble(f(a), f(b)));
      }
    };
  }

  private static Operation onDoubles(Op op) {
    if (op == Op.FMA) {
      return (a, b, c) -> bits(Math.fma(d(a), d(b), d(c)));
    }
    DoubleBinaryOperator function = onReals(op);
    return (a, b, c) -> bits(function.applyAsDouble(d(a), d(b)));
  }

  private static DoubleBinaryOperator onReals(Op op) {
    return switch (op) {
      case ADD -> (a, b) -> a + b;
      case SUBTRACT -> (a, b) -> a - b;
      case MULTIPLY -> (a, b) -> a * b;
      case DIVIDE -> (a, b) -> a / b;
      case REMAINDER -> (a, b) -> a % b;
      case MIN -> Math::min;
      case MAX -> Math::max;
      case ATAN2 -> Math::atan2;
      case HYPOT -> Math::hypot;
      case POW -> Math::pow;
      default -> {
        DoubleUnaryOperator function = onOneReal(op);
        yield (a, b) -> function.applyAsDouble(a);
      }
    };
  }

  private static DoubleUnaryOperator onOneReal(Op op) {
    return switch (op) {
      case NEGATE -> a -> -a;
      case ABS -> Math::abs;
      case SIGNUM -> Math::signum;
      case SQRT -> Math::sqrt;
      case CBRT -> Math::cbrt;
      case EXP -> Math::exp;
      case EXPM1 -> Math::expm1;
      case LOG -> Math::log;
      case LOG10 -> Math::log10;
      case LOG1P -> Math::log1p;
      case SIN -> Math::sin;
      case COS -> Math::cos;
      case TAN -> Math::tan;
      case ASIN -> Math::asin;
      case ACOS -> Math::acos;
      case ATAN -> Math::atan;
      case SINH -> Math::sinh;
      case COSH -> Math::cosh;
      case TANH -> Math::tanh;
      case FLOOR -> Math::floor;
      case CEIL -> Math::ceil;
      case RINT -> Math::rint;
      case ERF -> a -> ErrorFunction.of(a, false);
      case ERFC -> a -> ErrorFunction.of(a, true);
      default -> throw new AssertionError(op);
    };
  }

  private static Operation compareIntegers(Op op, ElementKind kind) {
    long flip = kind == ElementKind.U64 ? Long.MIN_VALUE : 0;
    return switch (op) {
      case EQUAL -> (a, b, c) -> a == b ? 1 : 0;
      case LESS_OR_EQUAL -> (a, b, c) -> (a ^ flip) <= (b ^ flip) ? 1 : 0;
      default -> (a, b, c) -> (a ^ flip) < (b ^ flip) ? 1 : 0;
    };
  }

  private static Operation compareFloats(Op op, boolean single) {
    return switch (op) {
      case EQUAL -> (a, b, c) -> real(single, a) == real(single, b) ? 1 : 0;
      case LESS_OR_EQUAL -> (a, b, c) -> real(single, a) <= real(single, b) ? 1 : 0;
      case LESS -> (a, b, c) -> real(single, a) < real(single, b) ? 1 : 0;
      default -> (a, b, c) -> Double.compare(real(single, a), real(single, b)) < 0 ? 1 : 0;
    };
  }

  private static Operation cast(ElementKind from, ElementKind to) {
    if (!from.isIntegral()) {
      return castFloat(from == ElementKind.F32, to);
    }
    boolean u64 = from == ElementKind.U64;
    // Halving keeps the lowest bit, so that the result is rounded only once.
    return switch (to) {
      case F32 -> (a, b, c) -> bits(u64 && a < 0 ? 2 * (float) (a >>> 1 | (a & 1)) : (float) a);
      case F64 -> (a, b, c) -> bits(u64 && a < 0 ? 2 * (double) (a >>> 1 | (a & 1)) : (double) a);
      default -> wrapped(to, (a, b) -> a);
    };
  }

  private static Operation castFloat(boolean single, ElementKind to) {
    long greatest = Elements.greatest(to);
    return switch (to) {
      case F32 -> (a, b, c) -> bits((float) real(single, a));
      case F64 -> (a, b, c) -> bits(real(single, a));
      case I64 -> (a, b, c) -> (long) real(single, a);
      case U64 -> (a, b, c) -> toUnsignedLong(real(single, a));
      case U8, U16, U32 -> (a, b, c) -> Math.clamp((long) real(single, a), 0, greatest);
      default -> wrapped(to, (a, b) -> (int) real(single, a));
    };
  }

  private static long toUnsignedLong(double value) {
    return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max(0, (long) value);
  }

  private static float f(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static double d(long bits) {
    return Double.longBitsToDouble(bits);
  }

  private static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}
