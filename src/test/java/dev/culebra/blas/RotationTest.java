package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rotation is right if it keeps lengths and zeroes what it was made to. */
class RotationTest extends BlasTest {
  private static final double[] VALUES = {0, 3, -4, 0.001, -700};

  @ParameterizedTest
  @MethodSource("precisions")
  <R extends Real<R>, T extends Numeric<R>> void rotgZeroesTheSecondComponent(ElementType<T> type) {
    boolean complex = type.kind().isComplex();
    for (double first : VALUES) {
      for (double second : VALUES) {
        DeviceBuffer<T> v =
            complex
                ? parts(type, first, first / 2, second / 4, second, 9, 9)
                : parts(type, first, second, 9);
        Term[] in = terms(v);
        DeviceScalar<R> cosine = stream.scalar(ElementType.realOf(type));
        blas.rotg(v.element(0), v.element(1), cosine, v.element(2));
        Term[] out = terms(v);
        assertRotates(type, in, terms(cosine)[0], out[2], out[0]);

        Rotation host =
            complex ? blas.rotg(value(in[0]), value(in[1])) : blas.rotg(in[0].re(), in[1].re());
        assertRotates(F64.TYPE, in, Term.of(host.cosine(), 0), term(host.sine()), term(host.r()));
      }
    }
  }

  private static ComplexValue value(Term term) {
    return new ComplexValue(term.re(), term.im());
  }

  private static Term term(ComplexValue value) {
    return Term.of(value.re(), value.im());
  }

  private static void assertRotates(ElementType<?> type, Term[] in, Term c, Term s, Term r) {
    assertClose(type, Term.ONE, c.times(c).plus(s.times(s.conjugateIf(true))));
    assertClose(type, r, c.times(in[0]).plus(s.times(in[1])));
    assertClose(type, Term.ZERO, c.times(in[1]).minus(s.conjugateIf(true).times(in[0])));
  }

  @Test
  void rotmgZeroesTheSecondComponentAndKeepsTheScaledLength() {
    rotmg(F32.TYPE);
    rotmg(F64.TYPE);
  }

  private <R extends Real<R>> void rotmg(ElementType<R> type) {
    double[][] cases = {
      {2, 3, 5, 1}, {2, 3, 1, 5}, {2, 3, 5, 0}, {0x1p-30, 0.25, 1.5, 0x1p-20}, {0x1p30, 0.5, 2, 3}
    };
    for (double[] in : cases) {
      double squaredLength = in[0] * in[2] * in[2] + in[1] * in[3] * in[3];
      DeviceBuffer<R> v = parts(type, in);
      DeviceBuffer<R> parameters = stream.zeros(type, 5);
      blas.rotmg(v.element(0), v.element(1), v.element(2), v.element(3), parameters);
      DeviceBuffer<R> pairs = parts(type, in[2], in[3], in[2], in[3]);
      blas.rotm(pairs.slice(0, 1), pairs.slice(1, 1), parameters);
      ModifiedRotation h = blas.rotmg(in[0], in[1], in[2], in[3]);
      blas.rotm(pairs.slice(2, 1), pairs.slice(3, 1), h);

      double[] out = realsOf(v);
      assertThat(realsOf(pairs)).containsExactly(new double[] {out[2], 0, h.x1(), 0}, within(1e-5));
      assertThat(out[0] * out[2] * out[2]).isCloseTo(squaredLength, withinPercentage(1e-3));
      assertThat(h.d1() * h.x1() * h.x1()).isCloseTo(squaredLength, withinPercentage(1e-12));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-2, -1, 0, 1})
  void rotmReadsOnlyTheParametersThatItsFlagNames(int flag) {
    double[] h =
        switch (flag) {
          case -2 -> new double[] {1, 0, 0, 1};
          case -1 -> new double[] {2, 3, 4, 5};
          case 0 -> new double[] {1, 3, 4, 1};
          default -> new double[] {2, -1, 1, 5};
        };
    double[] given = {flag, 2, 3, 4, 5};
    for (int n : new int[] {0, 1, 2, 3, 5, 9, 1025}) {
      for (int step : new int[] {1, 2, -1, -2}) {
        DeviceVector<F64> x =
            random(F64.TYPE, 2 * n + 1, 1).strided(step > 0 ? 0 : 2L * n, n, step);
        DeviceVector<F64> y = random(F64.TYPE, n, 2).reversed();
        double[] xs = realsOf(x);
        double[] ys = realsOf(y);
        blas.rotm(x, y, doubles(given));
        assertThat(realsOf(x))
            .containsExactly(
                IntStream.range(0, n).mapToDouble(i -> h[0] * xs[i] + h[2] * ys[i]).toArray(),
                within(1e-14));
        assertThat(realsOf(y))
            .containsExactly(
                IntStream.range(0, n).mapToDouble(i -> h[1] * xs[i] + h[3] * ys[i]).toArray(),
                within(1e-14));
      }
    }
  }
}
