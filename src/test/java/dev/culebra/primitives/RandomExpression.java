package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * A random expression of three inputs, built twice: with the API, and from Java's own operators.
 */
record RandomExpression<T extends Ordered>(
    Type<T> type, Function<Inputs, Expr<T>> expr, Reference reference, String text) {
  record Inputs(Expr<?> a, Expr<?> b, Expr<?> c) {}

  interface Reference {
    long at(long[] inputs);
  }

  /**
   * An operation on floats, and on integers that are computed as int or as long. Null where it has
   * none.
   */
  private record Operation<T extends Ordered>(
      String name,
      BinaryOperator<Expr<T>> expr,
      DoubleBinaryOperator onReals,
      IntBinaryOperator onInts,
      LongBinaryOperator onLongs) {
    long apply(Type<T> type, long a, long b) {
      // A double has room enough that rounding it to float gives what float arithmetic does.
      if (type.isFloat()) {
        return type.ofReal(onReals.applyAsDouble(Type.real(a), Type.real(b)));
      }
      return type.of(
          type.bits() == 64 ? onLongs.applyAsLong(a, b) : onInts.applyAsInt((int) a, (int) b));
    }
  }

  private static <T extends Ordered> List<Operation<T>> operations(Type<T> type) {
    boolean u = type.kind().isUnsigned();
    List<Operation<T>> all =
        List.of(
            new Operation<>("+", Expr::plus, (a, b) -> a + b, (a, b) -> a + b, (a, b) -> a + b),
            new Operation<>("-", Expr::minus, (a, b) -> a - b, (a, b) -> a - b, (a, b) -> a - b),
            new Operation<>("*", Expr::times, (a, b) -> a * b, (a, b) -> a * b, (a, b) -> a * b),
            new Operation<>(
                "/",
                (a, b) -> guarded(type, b, a.dividedBy(b)),
                (a, b) -> a / b,
                (a, b) -> b == 0 ? 0 : u ? Integer.divideUnsigned(a, b) : a / b,
                (a, b) -> b == 0 ? 0 : u ? Long.divideUnsigned(a, b) : a / b),
            new Operation<>(
                "%",
                (a, b) -> guarded(type, b, a.remainder(b)),
                (a, b) -> a % b,
                (a, b) -> b == 0 ? 0 : u ? Integer.remainderUnsigned(a, b) : a % b,
                (a, b) -> b == 0 ? 0 : u ? Long.remainderUnsigned(a, b) : a % b),
            new Operation<>(
                "min",
                Expr::min,
                Math::min,
                (a, b) -> (int) type.min(type.of(a), type.of(b)),
                type::min),
            new Operation<>(
                "max",
                Expr::max,
                Math::max,
                (a, b) -> (int) type.max(type.of(a), type.of(b)),
                type::max),
            new Operation<>(
                "negate", (a, _) -> a.negate(), (a, _) -> -a, (a, _) -> -a, (a, _) -> -a),
            new Operation<>(
                "abs",
                (a, _) -> a.abs(),
                (a, _) -> Math.abs(a),
                (a, _) -> u ? a : Math.abs(a),
                (a, _) -> u ? a : Math.abs(a)),
            new Operation<>(
                "signum",
                (a, _) -> a.signum(),
                (a, _) -> Math.signum(a),
                (a, _) -> u && a != 0 ? 1 : Integer.signum(a),
                (a, _) -> u && a != 0 ? 1 : Long.signum(a)),
            new Operation<>(
                "square", (a, _) -> a.times(a), (a, _) -> a * a, (a, _) -> a * a, (a, _) -> a * a),
            new Operation<>("&", Expr::and, null, (a, b) -> a & b, (a, b) -> a & b),
            new Operation<>("|", Expr::or, null, (a, b) -> a | b, (a, b) -> a | b),
            new Operation<>("^", Expr::xor, null, (a, b) -> a ^ b, (a, b) -> a ^ b),
            new Operation<>("~", (a, _) -> a.not(), null, (a, _) -> ~a, (a, _) -> ~a),
            new Operation<>("<<", Expr::shiftLeft, null, (a, b) -> a << b, (a, b) -> a << b),
            new Operation<>(
                ">>",
                Expr::shiftRight,
                null,
                (a, b) -> u ? a >>> b : a >> b,
                (a, b) -> u ? a >>> b : a >> b),
            new Operation<>(
                ">>>", Expr::shiftRightUnsigned, null, (a, b) -> a >>> b, (a, b) -> a >>> b),
            new Operation<>(
                "bitCount",
                (a, _) -> a.bitCount(),
                null,
                (a, _) -> Integer.bitCount(a << (32 - type.bits())),
                (a, _) -> Long.bitCount(a)));
    return all.stream().filter(operation -> operation.onReals != null || !type.isFloat()).toList();
  }

  static <T extends Ordered> RandomExpression<T> of(
      SplittableRandom random, Type<T> type, List<Type<?>> inputs, int depth) {
    int choice = random.nextInt(12);
    if (depth <= 1) {
      return choice < 2 ? constant(type, type.any(random)) : input(type, inputs, choice % 3);
    }
    if (choice < 2) {
      return of(random, anyType(random), inputs, depth - 1).cast(type);
    }
    RandomExpression<T> a = of(random, type, inputs, depth - 1);
    RandomExpression<T> b = of(random, type, inputs, random.nextInt(depth));
    if (choice == 2) {
      return select(random, of(random, anyType(random), inputs, depth - 2), inputs, a, b);
    }
    List<Operation<T>> operations = operations(type);
    Operation<T> operation = operations.get(random.nextInt(operations.size()));
    return new RandomExpression<>(
        type,
        x -> operation.expr.apply(a.expr.apply(x), b.expr.apply(x)),
        x -> operation.apply(type, a.reference.at(x), b.reference.at(x)),
        operation.name + "(" + a.text + ", " + b.text + ")");
  }

  private static <T extends Ordered> Expr<T> guarded(
      Type<T> type, Expr<T> divisor, Expr<T> result) {
    return type.isFloat() ? result : divisor.equalTo(0).select(0, result);
  }

  static Type<?> anyType(SplittableRandom random) {
    return Type.ALL.get(random.nextInt(Type.ALL.size()));
  }

  private static <T extends Ordered> RandomExpression<T> constant(Type<T> type, long value) {
    return new RandomExpression<>(
        type,
        _ -> Expr.constant(type.element(), type.number(value)),
        _ -> value,
        "" + type.number(value));
  }

  private static <T extends Ordered> RandomExpression<T> input(
      Type<T> type, List<Type<?>> inputs, int number) {
    Type<?> from = inputs.get(number);
    return new RandomExpression<>(
        type,
        x -> List.of(x.a, x.b, x.c).get(number).cast(type.element()),
        x -> cast(from, x[number], type),
        "(" + type + ") x" + number);
  }

  private static <C extends Ordered, T extends Ordered> RandomExpression<T> select(
      SplittableRandom random,
      RandomExpression<C> left,
      List<Type<?>> inputs,
      RandomExpression<T> a,
      RandomExpression<T> b) {
    Type<C> type = left.type;
    RandomExpression<C> right = of(random, type, inputs, 1);
    int test = random.nextInt(10);
    Function<Inputs, Condition> condition =
        x -> {
          Expr<C> l = left.expr.apply(x);
          Expr<C> r = right.expr.apply(x);
          return List.of(
                  l.lessThan(r),
                  l.greaterThan(r),
                  l.atMost(r),
                  l.atLeast(r),
                  l.equalTo(r),
                  l.notEqualTo(r),
                  l.sortsBefore(r),
                  l.isNaN().or(l.lessThan(r)),
                  l.isFinite().and(l.lessThan(r).not()),
                  l.lessThan(r).xor(l.atMost(r)))
              .get(test);
        };
    Reference reference =
        x -> {
          long l = left.reference.at(x);
          long r = right.reference.at(x);
          double real = type.number(l).doubleValue();
          boolean less = type.less(l, r);
          boolean equal = type.isFloat() ? real == Type.real(r) : l == r;
          boolean[] results = {
            less,
            type.less(r, l),
            less || equal,
            type.less(r, l) || equal,
            equal,
            !equal,
            type.compare(l, r) < 0,
            Double.isNaN(real) || less,
            Double.isFinite(real) && !less,
            equal
          };
          return (results[test] ? a : b).reference.at(x);
        };
    return new RandomExpression<>(
        a.type,
        x -> condition.apply(x).select(a.expr.apply(x), b.expr.apply(x)),
        reference,
        "(test"
            + test
            + "("
            + left.text
            + ", "
            + right.text
            + ") ? "
            + a.text
            + " : "
            + b.text
            + ")");
  }

  private <R extends Ordered> RandomExpression<R> cast(Type<R> to) {
    return new RandomExpression<>(
        to,
        x -> expr.apply(x).cast(to.element()),
        x -> cast(type, reference.at(x), to),
        "(" + to + ") " + text);
  }

  static long cast(Type<?> from, long value, Type<?> to) {
    if (!from.isFloat()) {
      if (from.kind() != ElementKind.U64 || !to.isFloat()) {
        return to.of(value);
      }
      String digits = Long.toUnsignedString(value);
      return to.ofReal(
          to.kind() == ElementKind.F32 ? Float.parseFloat(digits) : Double.parseDouble(digits));
    }
    double real = Type.real(value);
    return switch (to.kind()) {
      case I8 -> (byte) real;
      case I16 -> (short) real;
      case I32 -> (int) real;
      case I64 -> (long) real;
      case F32, F64 -> to.ofReal(real);
      default ->
          real >= Math.scalb(1.0, to.bits())
              ? to.of(-1)
              : real > 0 ? new BigDecimal(real).longValue() : 0;
    };
  }
}
