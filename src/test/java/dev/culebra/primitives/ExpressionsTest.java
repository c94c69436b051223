package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.CompilationException;
import dev.culebra.DeviceBuffer;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.Real;
import dev.culebra.testing.DeviceTest;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ExpressionsTest extends DeviceTest {
  static final List<Type<?>> ALL_TYPES = Type.ALL;
  private static final int ELEMENTS = 2000;

  private final SplittableRandom random = new SplittableRandom(6);

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void randomTreesComputeWhatJavaDoes(Type<T> type) {
    SplittableRandom random = new SplittableRandom(type.kind().name().hashCode());
    for (int tree = 0; tree < (isLarge() ? 40 : 12); tree++) {
      Type<?> other = RandomExpression.anyType(random);
      RandomExpression<T> expression =
          RandomExpression.of(random, type, List.of(type, type, other), 2 + tree % 5);
      check(expression, other);
    }
  }

  private <T extends Ordered, C extends Ordered> void check(
      RandomExpression<T> expression, Type<C> other) {
    Type<T> type = expression.type();
    long[] a = type.any(random, ELEMENTS);
    long[] b = type.any(random, ELEMENTS);
    long[] c = other.any(random, ELEMENTS);
    DeviceBuffer<T> out = type.allocate(stream, ELEMENTS);
    stream
        .primitives()
        .transform(
            type.upload(stream, a),
            type.upload(stream, b),
            other.upload(stream, c),
            (x, y, z) -> expression.expr().apply(new RandomExpression.Inputs(x, y, z)),
            out);
    long[] actual = type.download(stream, out);
    for (int i = 0; i < ELEMENTS; i++) {
      long expected = expression.reference().at(new long[] {a[i], b[i], c[i]});
      if (actual[i] != expected) {
        assertThat(type.number(actual[i]))
            .as(
                "%s at %s, %s, (%s) %s",
                expression.text(), type.number(a[i]), type.number(b[i]), other, other.number(c[i]))
            .isEqualTo(type.number(expected));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("ALL_TYPES")
  <T extends Ordered> void everyCast(Type<T> from) {
    long[] values = from.any(random, ELEMENTS);
    for (Type<?> to : Type.ALL) {
      assertArrayEquals(
          Arrays.stream(values).map(v -> RandomExpression.cast(from, v, to)).toArray(),
          converted(from, values, to),
          "to " + to);
    }
  }

  private <A extends Ordered, R extends Ordered> long[] converted(
      Type<A> from, long[] values, Type<R> to) {
    DeviceBuffer<R> out = to.allocate(stream, values.length);
    stream.primitives().convert(from.upload(stream, values), out);
    return to.download(stream, out);
  }

  @Test
  void theMagnitudeOfMinValueStaysNegative() {
    DeviceBuffer<I64> out = stream.allocate(I64.TYPE, 1);
    stream
        .primitives()
        .transform(stream.upload(new int[] {Integer.MIN_VALUE}), x -> x.abs().cast(I64.TYPE), out);
    assertThat(stream.getLong(out.element(0))).isEqualTo(Integer.MIN_VALUE);
  }

  @Test
  void functionsOfDoubles() {
    checkFunctions(Type.DOUBLE);
  }

  @Test
  void functionsOfFloats() {
    checkFunctions(new Type<>(F32.TYPE));
  }

  private <T extends Real<T>> void checkFunctions(Type<T> t) {
    checkFunction(t, 0, (a, _) -> Maths.sqrt(a), (a, _) -> Math.sqrt(a));
    checkFunction(t, 0, (a, _) -> Maths.floor(a), (a, _) -> Math.floor(a));
    checkFunction(t, 0, (a, _) -> Maths.ceil(a), (a, _) -> Math.ceil(a));
    checkFunction(t, 0, (a, _) -> Maths.rint(a), (a, _) -> Math.rint(a));
    checkFunction(
        t,
        0,
        (a, b) -> Maths.fma(a, b, a),
        (a, b) -> t.bits() == 32 ? Math.fma((float) a, (float) b, (float) a) : Math.fma(a, b, a));
    checkFunction(t, 4, (a, _) -> Maths.cbrt(a), (a, _) -> StrictMath.cbrt(a));
    checkFunction(t, 4, (a, _) -> Maths.exp(a), (a, _) -> StrictMath.exp(a));
    checkFunction(t, 4, (a, _) -> Maths.expm1(a), (a, _) -> StrictMath.expm1(a));
    checkFunction(t, 4, (a, _) -> Maths.log(a), (a, _) -> StrictMath.log(a));
    checkFunction(t, 4, (a, _) -> Maths.log10(a), (a, _) -> StrictMath.log10(a));
    checkFunction(t, 4, (a, _) -> Maths.log1p(a), (a, _) -> StrictMath.log1p(a));
    checkFunction(t, 4, (a, _) -> Maths.sin(a), (a, _) -> StrictMath.sin(a));
    checkFunction(t, 4, (a, _) -> Maths.cos(a), (a, _) -> StrictMath.cos(a));
    checkFunction(t, 5, (a, _) -> Maths.tan(a), (a, _) -> StrictMath.tan(a));
    checkFunction(t, 4, (a, _) -> Maths.asin(a), (a, _) -> StrictMath.asin(a));
    checkFunction(t, 4, (a, _) -> Maths.acos(a), (a, _) -> StrictMath.acos(a));
    checkFunction(t, 4, (a, _) -> Maths.atan(a), (a, _) -> StrictMath.atan(a));
    checkFunction(t, 5, (a, _) -> Maths.sinh(a), (a, _) -> StrictMath.sinh(a));
    checkFunction(t, 5, (a, _) -> Maths.cosh(a), (a, _) -> StrictMath.cosh(a));
    checkFunction(t, 5, (a, _) -> Maths.tanh(a), (a, _) -> StrictMath.tanh(a));
    checkFunction(t, 5, Maths::atan2, StrictMath::atan2);
    checkFunction(t, 4, Maths::hypot, StrictMath::hypot);
    checkFunction(t, 5, Maths::pow, StrictMath::pow);
  }

  private <T extends Real<T>> void checkFunction(
      Type<T> type, int ulps, BinaryOperator<Expr<T>> function, DoubleBinaryOperator reference) {
    long[] a = type.any(random, 20_000);
    long[] b = type.any(random, a.length);
    DeviceBuffer<T> out = type.upload(stream, a);
    stream.primitives().transform(out, type.upload(stream, b), function, out);
    long[] actual = type.download(stream, out);
    for (int i = 0; i < a.length; i++) {
      double expected =
          Type.real(type.ofReal(reference.applyAsDouble(Type.real(a[i]), Type.real(b[i]))));
      double ulp = type.bits() == 32 ? Math.ulp((float) expected) : Math.ulp(expected);
      // An error in the last place of the greatest number is an overflow.
      double greatest = type.bits() == 32 ? Float.MAX_VALUE : Double.MAX_VALUE;
      boolean close =
          ulps > 0
              && Double.isFinite(expected)
              && Math.abs(Math.min(Type.real(actual[i]), greatest) - expected) <= ulps * ulp;
      if (!close && actual[i] != type.ofReal(expected)) {
        throw new AssertionError(
            Type.real(actual[i])
                + " and not "
                + expected
                + " at "
                + Type.real(a[i])
                + ", "
                + Type.real(b[i]));
      }
    }
  }

  @Test
  void aValueThatIsUsedTwiceIsComputedOnce() {
    DeviceBuffer<I64> x = stream.upload(new long[] {3});
    stream
        .primitives()
        .transform(
            x,
            v -> Stream.iterate(v, w -> w.times(w).plus(v)).skip(200).findFirst().orElseThrow(),
            x);
    assertThat(stream.getLong(x.element(0)))
        .isEqualTo(LongStream.iterate(3, w -> w * w + 3).skip(200).findFirst().orElseThrow());
  }

  @Test
  void sourceRunsOnAGpu() {
    assumeGpu();
    DeviceBuffer<I32> x = stream.upload(new int[] {12, 18, 8, 1});
    DeviceBuffer<I32> out = stream.allocate(I32.TYPE, 4);
    stream
        .primitives()
        .inclusiveScan(
            x,
            (a, b) ->
                Expr.source(
                    I32.TYPE, "while (b) { int r = a % b; a = b; b = r; } return a; // gcd", a, b),
            out);
    assertThat(Type.INT.download(stream, out)).containsExactly(12, 6, 2, 1);
    assertThat(
            stream
                .primitives()
                .select(x, a -> Condition.source("return __popc(a) & 2; // two bits", a), out))
        .isEqualTo(2);
  }

  @Test
  void anErrorInSourceShowsTheCompilersMessage() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2});
    BinaryOperator<Expr<I32>> broken =
        (a, b) -> Expr.source(I32.TYPE, "return a + misspelt;", a, b);
    for (Runnable call :
        List.<Runnable>of(
            () -> stream.primitives().transform(x, x, broken, x),
            () -> stream.primitives().inclusiveScan(x, broken, x))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(
              device.isGpu() ? CompilationException.class : UnsupportedOperationException.class)
          .hasMessageContaining(device.isGpu() ? "misspelt" : "needs a GPU");
    }
    assertThat(Type.INT.download(stream, x)).containsExactly(1, 2);
  }
}
