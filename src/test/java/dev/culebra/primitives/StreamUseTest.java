package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceScalar;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U8;
import dev.culebra.testing.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The primitives in graphs, on other threads, and on more elements than an int can count. */
@Tag(Simulator.TAG)
class StreamUseTest extends PrimitivesTest {
  @Test
  void aGraphReplaysOnNewData() {
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, 5);
    DeviceBuffer<F64> kept = stream.allocate(F64.TYPE, 5);
    DeviceScalar<F64> total = stream.scalar(F64.TYPE);
    DeviceScalar<I64> count = stream.scalar(I64.TYPE);
    DeviceGraph graph =
        stream.capture(
            () -> {
              p.sort(x);
              p.sum(x, total);
              assertThatIllegalStateException()
                  .isThrownBy(() -> p.sum(x))
                  .withMessageContaining("cannot be captured");
              p.exclusiveScan(x, total, Expr::plus, x);
              p.partition(x, v -> v.greaterThan(17), kept, count);
            });
    stream.upload(new double[] {5, 1, 4, 2, 3}, x);
    graph.launch();
    assertHolds(kept, LongStream.of(18, 21, 25, 15, 16).map(Type.DOUBLE::of).toArray());
    assertThat(stream.getLong(count)).isEqualTo(3);
    stream.upload(new double[] {9, 0, 0, 4, 1}, x);
    graph.launch();
    assertHolds(kept, LongStream.of(19, 14, 14, 14, 15).map(Type.DOUBLE::of).toArray());
    assertThat(stream.getLong(count)).isEqualTo(1);
  }

  @Test
  void theFirstCallOfANewThread() throws Exception {
    for (boolean virtual : new boolean[] {false, true}) {
      List<DeviceBuffer<I32>> buffers =
          IntStream.range(0, virtual ? 100 : 2)
              .mapToObj(_ -> stream.upload(new int[] {1, 2, 3}))
              .toList();
      try (ExecutorService threads =
          Executors.newThreadPerTaskExecutor(
              virtual ? Thread.ofVirtual().factory() : Thread.ofPlatform().factory())) {
        List<Future<?>> sums = new ArrayList<>();
        for (DeviceBuffer<I32> x : buffers) {
          threads.submit(() -> p.transform(x, v -> v.plus(1), x)).get();
          sums.add(threads.submit(() -> p.sum(x)));
        }
        for (int i = 0; i < sums.size(); i++) {
          assertThat(sums.get(i).get()).isEqualTo(9L);
          assertHolds(buffers.get(i), 2, 3, 4);
          threads.submit(buffers.get(i)::close).get();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {(1L << 31) + 1, (1L << 31) + 5, (1L << 32) + 1})
  void scanAndArgmaxPastIntegers(long n) {
    assumeLarge();
    DeviceBuffer<U8> x = stream.zeros(U8.TYPE, n);
    stream.fill(x.element(1), 1);
    stream.fill(x.element(n - 1), 1);
    p.inclusiveSum(x, x);
    assertHolds(x.slice(0, 2), 0, 1);
    assertHolds(x.slice(n - 2, 2), 1, 2);
    assertThat(p.argmax(x)).isEqualTo(n - 1);
    assertThat(p.max(x)).isEqualTo(2L);
    DeviceBuffer<I64> counts = stream.allocate(I64.TYPE, 4);
    p.histogramEven(x, 0, 4, counts);
    assertHolds(counts, 1, n - 2, 1, 0);
    assertThat(p.transformReduce(x, I64.TYPE, v -> v.cast(I64.TYPE), 0, Expr::plus)).isEqualTo(n);
  }

  @Test
  void selectPastIntegers() {
    assumeLarge();
    long n = (1L << 31) + 5;
    DeviceBuffer<U8> x = stream.allocate(U8.TYPE, n);
    DeviceBuffer<U8> out = stream.zeros(U8.TYPE, n);
    p.tabulate(i -> i.atLeast(3).select(i.remainder(251).plus(1), 0).cast(U8.TYPE), x);
    assertThat(p.select(x, v -> v.greaterThan(0), out)).isEqualTo(n - 3);
    assertHolds(out.slice(n - 8, 8), generate(8, i -> i < 5 ? (n - 5 + i) % 251 + 1 : 0));
    DeviceScalar<I64> wrong = stream.scalar(I64.TYPE, -1);
    p.transformReduce(
        x.slice(3, n - 3),
        out.slice(0, n - 3),
        (a, b) -> a.notEqualTo(b).cast(I64.TYPE),
        0,
        Expr::plus,
        wrong);
    assertThat(stream.getLong(wrong)).isZero();
  }
}
