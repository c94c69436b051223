package dev.culebra.internal.formula.scalar;

import dev.culebra.ElementKind;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U16;
import dev.culebra.U32;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Each operation on the host, on elements as {@link Elements} holds them. The JIT inlines these.
 * The cheap ones are records that call only tiny lambdas: it leaves a call to a longer lambda in
 * place if it was too busy to profile the caller, and the loop is then ten times slower for good.
 */
public final class Arithmetic {
  /** It ignores the operands that it does not have. */
  public interface Body {
    long apply(long a, long b, long c);
  }

  private interface FloatOperator {
    float apply(float a, float b);
  }

  private Arithmetic() {}

  /** {@return the body of an operation whose first operand is of type {@code from}} */
  public static Body of(Op op, ElementKind from, ElementKind to) {
    boolean whole = from.isIntegral();
    boolean single = from == ElementKind.F32;
    boolean u64 = from == ElementKind.U64;
    long flip = u64 ? Long.MIN_VALUE : 0;
    int spare = Elements.spare(from);
    return switch (op) {
      case CAST -> cast(from, to);
      case REINTERPRET -> wrapped(to == ElementKind.F32 ? ElementKind.I32 : to, (a, b) -> a);
      case SELECT -> new Select();
      case ADD ->
          whole
              ? integers(to, (a, b) -> a + b, (a, b) -> a + b)
              : single ? new InFloats((a, b) -> a + b) : new InDoubles((a, b) -> a + b);
      case SUBTRACT ->
          whole
              ? integers(to, (a, b) -> a - b, (a, b) -> a - b)
              : single ? new InFloats((a, b) -> a - b) : new InDoubles((a, b) -> a - b);
      case MULTIPLY ->
          whole
              ? integers(to, (a, b) -> a * b, (a, b) -> a * b)
              : single ? new InFloats((a, b) -> a * b) : new InDoubles((a, b) -> a * b);
      case DIVIDE ->
          whole
              ? wrapped(to, (a, b) -> b == 0 ? 0 : u64 ? Long.divideUnsigned(a, b) : a / b)
              : single ? new InFloats((a, b) -> a / b) : new InDoubles((a, b) -> a / b);
      case REMAINDER ->
          whole
              ? wrapped(to, (a, b) -> b == 0 ? 0 : u64 ? Long.remainderUnsigned(a, b) : a % b)
              : inDouble(to, (a, b) -> a % b);
      case NEGATE ->
          whole
              ? wrapped(to, (a, b) -> -a)
              : single ? new InFloats((a, b) -> -a) : new InDoubles((a, b) -> -a);
      case ABS ->
          whole
              ? wrapped(to, (a, b) -> u64 ? a : Math.abs(a))
              : single ? new InFloats((a, b) -> Math.abs(a)) : new InDoubles((a, b) -> Math.abs(a));
      case SIGNUM ->
          whole
              ? wrapped(to, (a, b) -> u64 ? Math.abs(Long.signum(a)) : Long.signum(a))
              : function(to, Math::signum);
      case MIN ->
          whole
              ? ordered(to, Math::min, (a, b) -> Math.min(a ^ flip, b ^ flip) ^ flip)
              : single ? new InFloats(Math::min) : new InDoubles(Math::min);
      case MAX ->
          whole
              ? ordered(to, Math::max, (a, b) -> Math.max(a ^ flip, b ^ flip) ^ flip)
              : single ? new InFloats(Math::max) : new InDoubles(Math::max);
      case AND, BOTH -> integers(to, (a, b) -> a & b, (a, b) -> a & b);
      case OR, EITHER -> integers(to, (a, b) -> a | b, (a, b) -> a | b);
      case XOR -> integers(to, (a, b) -> a ^ b, (a, b) -> a ^ b);
      case SHIFT_LEFT -> integers(to, (a, b) -> a << b, (a, b) -> a << b);
      case SHIFT_RIGHT ->
          from.isUnsigned()
              ? of(Op.SHIFT_RIGHT_UNSIGNED, from, to)
              : integers(to, (a, b) -> a >> b, (a, b) -> a >> b);
      case SHIFT_RIGHT_UNSIGNED -> integers(to, (a, b) -> a >>> b, (a, b) -> a >>> b);
      case BIT_COUNT -> (a, b, c) -> Long.bitCount(a << spare);
      case LESS, LESS_OR_EQUAL, EQUAL -> new Comparison(op, whole, single, flip);
      case SORTS_BEFORE ->
          whole
              ? of(Op.LESS, from, to)
              : (a, b, c) -> Double.compare(real(single, a), real(single, b)) < 0 ? 1 : 0;
      case SQRT -> function(to, Math::sqrt);
      case CBRT -> function(to, Math::cbrt);
      case EXP -> function(to, Math::exp);
      case EXPM1 -> function(to, Math::expm1);
      case LOG, LOG_OF_NORMAL -> function(to, Math::log);
      case LOG2 -> function(to, Elementary::log2);
      case LOG10 -> function(to, Math::log10);
      case LOG1P -> function(to, Math::log1p);
      case SIN, SIN_OF_ACUTE -> function(to, Math::sin);
      case COS -> function(to, Math::cos);
      case TAN -> function(to, Math::tan);
      case ASIN -> function(to, Math::asin);
      case ACOS -> function(to, Math::acos);
      case ATAN -> function(to, Math::atan);
      case SINH -> function(to, Math::sinh);
      case COSH -> function(to, Math::cosh);
      case TANH -> function(to, Math::tanh);
      case ASINH -> function(to, Elementary::asinh);
      case ACOSH -> function(to, Elementary::acosh);
      case ATANH -> function(to, Elementary::atanh);
      case FLOOR -> function(to, Math::floor);
      case CEIL -> function(to, Math::ceil);
      case RINT -> function(to, Math::rint);
      case ERF -> function(to, a -> ErrorFunction.of(a, false));
      case ERFC -> function(to, a -> ErrorFunction.of(a, true));
      case ATAN2 -> inDouble(to, Math::atan2);
      case HYPOT -> inDouble(to, Math::hypot);
      case POW -> inDouble(to, Math::pow);
      case COPY_SIGN -> single ? new InFloats(Math::copySign) : new InDoubles(Math::copySign);
      case NEXT_AFTER -> single ? new InFloats(Math::nextAfter) : new InDoubles(Math::nextAfter);
      case FMA ->
          single
              ? (a, b, c) -> bits(Math.fma(f(a), f(b), f(c)))
              : (a, b, c) -> bits(Math.fma(d(a), d(b), d(c)));
      case FROM_HALF -> (a, b, c) -> bits(Float.float16ToFloat((short) a));
      case TO_HALF -> (a, b, c) -> Float.floatToFloat16(f(a)) & 0xffff;
      case FROM_BFLOAT -> (a, b, c) -> (int) a << Short.SIZE;
      case TO_BFLOAT ->
          (a, b, c) ->
              Float.isNaN(f(a))
                  ? 0x7fc0
                  : (int) (a + (a >> Short.SIZE & 1) + 0x7fff) >>> Short.SIZE;
      case MULTIPLY_HIGH -> (a, b, c) -> Math.unsignedMultiplyHigh(a, b);
      case PHILOX_LOW -> (a, b, c) -> Philox.half(a, b, c, false);
      case PHILOX_HIGH -> (a, b, c) -> Philox.half(a, b, c, true);
      case REPORT -> Arithmetic::report;
    };
  }

  /** {@return an elementwise operation as one that the host has} */
  public static Op requireOp(Operation operation) {
    if (operation instanceof Op op) {
      return op;
    }
    throw new UnsupportedOperationException("C++ source needs a GPU, and this is the host");
  }

  private static long report(long record, long first, long number) {
    if (first == 0) {
      return 1;
    }
    QueuedError.report(record, first, number);
    return 0;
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

  private static Body wrapped(ElementKind kind, LongBinaryOperator op) {
    return new InLongs(op, signBitsOf(kind), maskOf(kind));
  }

  /**
   * {@return how many bits of an int only repeat an element's sign; negative if it needs a long}
   */
  private static int signBitsOf(ElementKind kind) {
    return kind.byteSize() == Long.BYTES
        ? -1
        : kind.isUnsigned() ? 0 : Elements.spare(kind) - Integer.SIZE;
  }

  public static long maskOf(ElementKind kind) {
    return kind.isUnsigned() ? Elements.greatest(kind) : -1;
  }

  /** The JIT has better vector instructions for the form in ints. */
  private static Body integers(
      ElementKind kind, IntBinaryOperator narrow, LongBinaryOperator wide) {
    return kind.byteSize() == Long.BYTES
        ? wrapped(kind, wide)
        : new InInts(narrow, signBitsOf(kind), maskOf(kind));
  }

  /** An int does not hold a U32 in its order. */
  private static Body ordered(ElementKind kind, IntBinaryOperator narrow, LongBinaryOperator wide) {
    return kind == ElementKind.U32 ? wrapped(kind, wide) : integers(kind, narrow, wide);
  }

  private static Body inDouble(ElementKind kind, DoubleBinaryOperator operator) {
    return kind == ElementKind.F32
        ? (a, b, c) -> bits((float) operator.applyAsDouble(f(a), f(b)))
        : new InDoubles(operator);
  }

  private static Body function(ElementKind kind, DoubleUnaryOperator function) {
    return new OfReal(function, kind == ElementKind.F32, kind == ElementKind.F32);
  }

  private static Body cast(ElementKind from, ElementKind to) {
    if (!from.isIntegral()) {
      return castFloat(from == ElementKind.F32, to);
    }
    return to.isIntegral()
        ? wrapped(to, (a, b) -> a)
        : new ToReal(from == ElementKind.U64, to == ElementKind.F32);
  }

  private static Body castFloat(boolean single, ElementKind to) {
    long greatest = Elements.greatest(to);
    return switch (to) {
      case F32, F64 -> new OfReal(a -> a, single, to == ElementKind.F32);
      case I32, I64 -> new Truncation(single, to == ElementKind.I32);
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

  private record InInts(IntBinaryOperator op, int signBits, long mask) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      return (op.applyAsInt((int) a, (int) b) << signBits >> signBits) & mask;
    }
  }

  private record InLongs(LongBinaryOperator op, int signBits, long mask) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      long result = op.applyAsLong(a, b);
      return signBits < 0 ? result : ((int) result << signBits >> signBits) & mask;
    }
  }

  private record InFloats(FloatOperator op) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      return bits(op.apply(f(a), f(b)));
    }
  }

  private record InDoubles(DoubleBinaryOperator op) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      return bits(op.applyAsDouble(d(a), d(b)));
    }
  }

  private record OfReal(DoubleUnaryOperator op, boolean fromSingle, boolean toSingle)
      implements Body {
    @Override
    public long apply(long a, long b, long c) {
      double result = op.applyAsDouble(fromSingle ? f(a) : d(a));
      return toSingle ? bits((float) result) : bits(result);
    }
  }

  private record ToReal(boolean u64, boolean single) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      if (u64 && a < 0) {
        // Halving keeps the lowest bit, so that the result is rounded only once.
        long half = a >>> 1 | (a & 1);
        return single ? bits(2 * (float) half) : bits(2 * (double) half);
      }
      return single ? bits((float) a) : bits((double) a);
    }
  }

  private record Truncation(boolean single, boolean toInt) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      double real = single ? f(a) : d(a);
      return toInt ? (int) real : (long) real;
    }
  }

  /** A branch on the data would often be mispredicted. */
  private record Select() implements Body {
    @Override
    public long apply(long a, long b, long c) {
      return c ^ ((b ^ c) & (a | -a) >> 63);
    }
  }

  private record Comparison(Op op, boolean whole, boolean single, long flip) implements Body {
    @Override
    public long apply(long a, long b, long c) {
      if (whole) {
        long x = a ^ flip;
        long y = b ^ flip;
        return op == Op.LESS ? (x < y ? 1 : 0) : op == Op.EQUAL ? (x == y ? 1 : 0) : x <= y ? 1 : 0;
      }
      double x = single ? f(a) : d(a);
      double y = single ? f(b) : d(b);
      return op == Op.LESS ? (x < y ? 1 : 0) : op == Op.EQUAL ? (x == y ? 1 : 0) : x <= y ? 1 : 0;
    }
  }
}
