package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.ElementKind;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U64;
import dev.culebra.U8;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Simulator.TAG)
class DrawsTest extends DeviceTest {
  private static final int N = 400_000;

  private double value(Expr<?> formula) {
    return stream.primitives().value(formula).doubleValue();
  }

  /** The known answers of Random123: the counter, the key, and the result. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0 0 0 0 0 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
        "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
        "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1"
      })
  void philoxGivesItsPublishedVectors(String line) {
    long[] words =
        Stream.of(line.split(" ", -1)).mapToLong(word -> Long.parseLong(word, 16)).toArray();
    long[] pairs =
        IntStream.range(0, 5).mapToLong(i -> words[2 * i + 1] << 32 | words[2 * i]).toArray();
    Node[] arguments =
        IntStream.range(0, 3)
            .mapToObj(i -> Node.constant(ElementKind.U64, pairs[i]))
            .toArray(Node[]::new);
    assertThat(
            Stream.of(Op.PHILOX_LOW, Op.PHILOX_HIGH)
                .map(
                    half ->
                        stream
                            .primitives()
                            .value(new Expr<U64>(Node.of(half, ElementKind.U64, arguments)))
                            .longValue()))
        .containsExactly(pairs[3], pairs[4]);
  }

  @Test
  void theFirstDrawOfSeedZeroComesFromThoseBits() {
    assertThat(stream.primitives().value(Draws.seeded(0).bits()).longValue())
        .isEqualTo(0xe169c58d6627e8d5L);
    assertThat(value(Draws.seeded(0).uniform(F64.TYPE)))
        .isEqualTo((0xe169c58d6627e8d5L >>> 11) * 0x1p-53);
    assertThat(value(Draws.seeded(0).uniform(F32.TYPE))).isEqualTo(0xe169c5 * 0x1p-24);
    assertThat(value(Draws.seeded(0).integers(I16.TYPE, -100, 156))).isEqualTo(0xe1 - 100);
  }

  /** Each bound is five standard errors. */
  @Test
  void normalsAreBoxAndMullersToTheLastFewBits() {
    int pairs = 20_000;
    DeviceBuffer<F64> doubles = stream.allocate(F64.TYPE, 2L * pairs);
    DeviceBuffer<F32> floats = stream.allocate(F32.TYPE, 2L * pairs);
    stream.primitives().evaluate(Draws.seeded(5).normal(F64.TYPE, 2L * pairs), doubles);
    stream.primitives().evaluate(Draws.seeded(5).normal(F32.TYPE, 2L * pairs), floats);
    double[] wide = stream.download(doubles);
    float[] narrow = stream.download(floats);
    for (int i = 0; i < 2 * pairs; i++) {
      long low = Arithmetic.of(Op.PHILOX_LOW, ElementKind.U64, ElementKind.U64).apply(i / 2, 0, 5);
      long high =
          Arithmetic.of(Op.PHILOX_HIGH, ElementKind.U64, ElementKind.U64).apply(i / 2, 0, 5);
      double angle = 2 * Math.PI * (high * 0x1p-64);
      double wave = i % 2 == 0 ? Math.sin(angle) : Math.cos(angle);
      double radius = Math.sqrt(-2 * Math.log(1 - (low >>> 11) * 0x1p-53));
      double coarse = Math.sqrt(-2 * Math.log(1 - (low >>> 40) * 0x1p-24));
      assertThat(wide[i]).isCloseTo(radius * wave, within(1e-15 * radius));
      assertThat((double) narrow[i]).isCloseTo(coarse * wave, within(5e-7 * coarse));
    }
  }

  @Test
  void normalsHaveTheirMomentsAndTailsAndDrawsAreIndependent() {
    Draws draws = Draws.seeded(7);
    Expr<F64> z = draws.normal(F64.TYPE, N);
    Expr<F64> other = draws.normal(F32.TYPE, N).cast(F64.TYPE);
    double error = 5 / Math.sqrt(N);
    for (Expr<F64> each : List.of(z, other)) {
      assertThat(value(each.meanAll())).isCloseTo(0, within(error));
      assertThat(value(each.varianceAll())).isCloseTo(1, within(error * Math.sqrt(2)));
      assertThat(value(each.lessThan(-1.96).countAll()) / N).isCloseTo(0.025, within(error * 0.16));
    }
    Expr<I64> even = Expr.index(0, N / 2).times(2);
    Expr<F64> neighbours = z.take(0, even).times(z.take(0, even.plus(1)));
    assertThat(value(neighbours.meanAll())).isCloseTo(0, within(error * Math.sqrt(2)));
    assertThat(value(neighbours.varianceAll())).isCloseTo(1, within(error * 4));
    assertThat(value(z.times(other).meanAll())).isCloseTo(0, within(error));
  }

  @Test
  void integersCoverTheirRangeEvenlyAndAShapeCountsRowByRow() {
    DeviceBuffer<I32> counts = stream.allocate(I32.TYPE, 8);
    stream
        .primitives()
        .aggregateByIndex(Draws.seeded(1).integers(U8.TYPE, 1, 7, 60_000), Aggregate.count(counts));
    assertThat(IntStream.of(stream.download(counts)).asDoubleStream().toArray())
        .containsExactly(new double[] {0, 1e4, 1e4, 1e4, 1e4, 1e4, 1e4, 0}, within(460.0));
    DeviceBuffer<U64> flat = stream.allocate(U64.TYPE, 6);
    DeviceMatrix<U64> byColumns = stream.allocate(U64.TYPE, 6).asColumnMajor(2, 3);
    stream
        .primitives()
        .evaluate(Draws.seeded(1).bits(6).into(flat), Draws.seeded(1).bits(2, 3).into(byColumns));
    assertThat(stream.download(byColumns)).isEqualTo(stream.download(flat)).doesNotHaveDuplicates();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Draws.seeded(1).integers(U8.TYPE, 0, 257));
  }

  @Test
  void aPermutationHasEachNumberOnce() {
    DeviceBuffer<I64> out = stream.allocate(I64.TYPE, 5000);
    stream.primitives().evaluate(Draws.seeded(2).permutation(5000), out);
    long[] found = stream.download(out);
    assertThat(LongStream.of(found).sorted().toArray())
        .isEqualTo(LongStream.range(0, 5000).toArray());
    assertThat(IntStream.range(1, 5000).filter(i -> found[i] > found[i - 1]).count())
        .isBetween(2400L, 2600L);
  }

  @Test
  void aGraphThatAdvancesItsSeedDrawsAfresh() {
    Primitives p = stream.primitives();
    DeviceScalar<I64> seed = stream.scalar(I64.TYPE, 10);
    DeviceScalar<F64> drawn = stream.scalar(F64.TYPE);
    DeviceGraph graph =
        stream.capture(
            () ->
                p.evaluate(
                    Draws.seeded(seed).uniform(F64.TYPE).into(drawn),
                    Expr.of(seed).plus(1).into(seed)));
    for (long now = 10; now < 13; now++) {
      graph.launch();
      assertThat(stream.getDouble(drawn)).isEqualTo(value(Draws.seeded(now).uniform(F64.TYPE)));
    }
  }
}
