package dev.culebra.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.culebra.C64;
import dev.culebra.ComplexValue;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.Numeric;
import dev.culebra.Real;
import java.util.stream.DoubleStream;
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

  @ParameterizedTest
  @ValueSource(doubles = {1e-20, 1e20})
  void aComplexRotationIsRightAtFarScales(double z) {
    DeviceBuffer<C64> single =
        stream.upload(new float[] {(float) (3 * z), 0, 0, (float) (4 * z), 0, 0}, C64.TYPE);
    DeviceScalar<F32> cosine = stream.scalar(F32.TYPE);
    stream.blas().rotg(single.element(0), single.element(1), cosine, single.element(2));
    assertThat(stream.getDouble(cosine)).isCloseTo(0.6, within(1e-6));
    assertThat(stream.getComplex(single.element(0)).re() / z).isCloseTo(5, within(1e-5));
    double far = Math.pow(z, 10);
    Rotation rotation =
        stream.blas().rotg(new ComplexValue(3 * far, 0), new ComplexValue(0, 4 * far));
    assertThat(rotation.cosine()).isCloseTo(0.6, within(1e-15));
    assertThat(rotation.sine().im()).isCloseTo(-0.8, within(1e-15));
    assertThat(rotation.r().re() / far).isCloseTo(5, within(1e-14));
  }

  @Test
  void rotmgReturnsWhereItsWeightsCancel() {
    double d2 = Math.nextUp(-25.0 / 729);
    ModifiedRotation h = stream.blas().rotmg(1, d2, 5, 27);
    assertThat(DoubleStream.of(h.h11(), h.h12(), h.h21(), h.h22(), h.d1(), h.d2()))
        .allMatch(Double::isFinite);
    assertThat(h.h21() * 5 + h.h22() * 27).isCloseTo(0, within(1e-14 * Math.abs(h.h22()) * 27));
    DeviceBuffer<F64> all = stream.upload(new double[] {1, d2, 5, 27, 0, 0, 0, 0, 0});
    stream
        .blas()
        .rotmg(all.element(0), all.element(1), all.element(2), all.element(3), all.slice(4, 5));
    assertThat(DoubleStream.of(stream.download(all))).allMatch(Double::isFinite);
  }

  @Test
  void rotmgLeavesTheEntriesThatItsFlagImplies() {
    double[][] inputs = {{1, 1, 2, 1}, {1, 1, 1, 2}, {1, 1, 2, 0}};
    double[][] parameters = {{0, 9, -0.5, 0.5, 9}, {1, 0.5, 9, 9, 0.5}, {-2, 9, 9, 9, 9}};
    for (int k = 0; k < inputs.length; k++) {
      DeviceBuffer<F64> v = stream.upload(inputs[k]);
      DeviceBuffer<F64> out = stream.upload(new double[] {9, 9, 9, 9, 9});
      blas.rotmg(v.element(0), v.element(1), v.element(2), v.element(3), out);
      assertThat(stream.download(out)).containsExactly(parameters[k]);
    }
  }
}
