package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.C128;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.testing.Simulator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

@Tag(Simulator.TAG)
class TransformsTest extends PrimitivesTest {
  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void oneToThreeInputsAtAnyStride(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.any(random, 2 * n);
          DeviceBuffer<T> in = type.upload(stream, values);
          DeviceBuffer<T> a = in.slice(0, n);
          DeviceVector<T> even = in.strided(0, n, 2);
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.transform(a, even, a.reversed(), (x, y, z) -> x.minus(y).plus(z), out);
          assertHolds(
              out,
              generate(
                  n, i -> type.add(type.subtract(values[i], values[2 * i]), values[n - 1 - i])));
          p.transform(a, even, Expr::minus, out.reversed());
          assertHolds(out.reversed(), generate(n, i -> type.subtract(values[i], values[2 * i])));
          p.transform(a, stream.scalar(type.element(), 5), Expr::minus, out);
          assertHolds(out, generate(n, i -> type.subtract(values[i], type.of(5))));
          p.transform(even, x -> x.plus(1), even);
          assertHolds(
              in, generate(2 * n, i -> i % 2 == 0 ? type.add(values[i], type.of(1)) : values[i]));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void sequenceAndConversion(Type<T> type) {
    forEachSize(
        n -> {
          DeviceBuffer<T> out = type.allocate(stream, n);
          p.sequence(7, -3, out);
          assertHolds(out, generate(n, i -> type.of(7 - 3L * i)));
          DeviceBuffer<I16> shorts = stream.allocate(I16.TYPE, n);
          p.convert(out, shorts);
          assertHolds(shorts, generate(n, i -> (short) (7 - 3 * i)));
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void adjacentDifferences(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.any(random, n);
          long[] left =
              generate(n, i -> i == 0 ? values[i] : type.subtract(values[i], values[i - 1]));
          long[] right =
              generate(n, i -> i == n - 1 ? values[i] : type.subtract(values[i], values[i + 1]));
          for (boolean inPlace : new boolean[] {false, true}) {
            DeviceBuffer<T> in = type.upload(stream, values);
            DeviceBuffer<T> out = inPlace ? in : type.allocate(stream, n);
            p.adjacentDifferenceLeft(in, Expr::minus, out);
            assertHolds(out, left);
            in = type.upload(stream, values);
            out = inPlace ? in : out;
            p.adjacentDifferenceRight(in, Expr::minus, out);
            assertHolds(out, right);
          }
        });
  }

  @ParameterizedTest
  @FieldSource("INT_AND_DOUBLE")
  <T extends Ordered> void gatherAndScatter(Type<T> type) {
    forEachSize(
        n -> {
          long[] values = type.any(random, n);
          long[] permutation = generate(n, i -> (i * 1_000_003L + 5) % n);
          DeviceBuffer<I32> indices = Type.INT.upload(stream, permutation);
          DeviceBuffer<T> gathered = type.allocate(stream, n);
          p.gather(type.upload(stream, values), indices, gathered);
          assertHolds(gathered, generate(n, i -> values[(int) permutation[i]]));
          DeviceBuffer<T> scattered = type.allocate(stream, n);
          p.scatter(gathered, indices, scattered);
          assertHolds(scattered, values);
        });
  }

  @Test
  void indicesOutOfRangeAreRefusedOrHarmless() {
    DeviceBuffer<I32> source = stream.upload(new int[] {5, 6, 7, 8});
    DeviceBuffer<I32> out = stream.upload(new int[] {1, 1, 1, 1});
    DeviceBuffer<I64> indices = stream.upload(new long[] {2, -1, 4, 1L << 40});
    assertThatThrownBy(() -> p.gather(source, indices, out))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("indices[1] is -1, but there are 4 elements");
    assertThatThrownBy(() -> p.scatter(source.slice(0, 2), indices.slice(2, 2), out))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContaining("indices[0] is 4");
    p.scatterInRange(source, indices, out);
    assertHolds(out, 1, 1, 5, 1);
    p.gatherOrZero(source, indices, out);
    assertHolds(out, 7, 0, 0, 0);
  }

  @Test
  void complexNumbersAreGatheredWhole() {
    DeviceBuffer<F64> out = stream.zeros(F64.TYPE, 4);
    DeviceBuffer<C128> source =
        stream.upload(new double[] {1, 2, 3, 4, 5, 6}).reinterpret(C128.TYPE);
    p.gather(source.reversed(), stream.upload(new int[] {0, 2}), out.reinterpret(C128.TYPE));
    double[] gathered = stream.download(out);
    assertThat(gathered).containsExactly(5, 6, 1, 2);
  }
}
