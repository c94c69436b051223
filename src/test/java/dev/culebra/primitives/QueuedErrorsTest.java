package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U8;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What kernels find wrong is thrown by the first call that waits for them. */
@Tag(Simulator.TAG)
class QueuedErrorsTest extends DeviceTest {
  private Primitives p;
  private Expr<I32> table;
  private DeviceBuffer<I32> out;

  @BeforeEach
  void prepare() {
    p = stream.primitives();
    table = ints(10, 20, 30);
    out = stream.zeros(I32.TYPE, 3);
  }

  private Expr<I32> ints(int... values) {
    return Expr.of(stream.upload(values));
  }

  private int[] values(Expr<I32> formula) {
    p.evaluate(formula, out);
    return stream.download(out);
  }

  private void queueBadIndex() {
    p.evaluate(table.take(0, ints(0, 7, 1)), out);
  }

  private static void assertBadIndex(ThrowingCallable wait) {
    assertThatThrownBy(wait)
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageContainingAll("take", "7", "3");
  }

  @Test
  void eachKindOfWaitThrowsItOnce() {
    DeviceBuffer<F64> reals = stream.upload(new double[] {3, 4});
    for (ThrowingCallable wait :
        List.<ThrowingCallable>of(
            stream::synchronize,
            () -> stream.download(reals),
            () -> p.sum(reals),
            () -> p.select(out, v -> v.lessThan(0), stream.allocate(I32.TYPE, 3)))) {
      queueBadIndex();
      assertBadIndex(wait);
      assertThat(values(table.plus(1))).containsExactly(11, 21, 31);
    }
  }

  @Test
  void aFutureFailsForTheWorkBeforeIt() {
    CompletableFuture<Void> before = stream.whenDone();
    queueBadIndex();
    assertThatThrownBy(stream.whenDone()::join).hasCauseInstanceOf(IndexOutOfBoundsException.class);
    before.join();
    stream.synchronize();
  }

  @Test
  void aFutureThatNobodyAsksLeavesItForTheNextWait() {
    queueBadIndex();
    var _ = stream.whenDone();
    assertBadIndex(stream::synchronize);
  }

  @Test
  void closingThrowsWhatNothingElseDidAndOtherStreamsSeeNothing() {
    DeviceStream other = device.newStream();
    other.primitives().evaluate(table.take(0, ints(0, 7, 1)), out);
    assertThat(stream.download(out)).startsWith(10);
    assertBadIndex(other::close);
    other.close();
  }

  @Test
  void aGraphReportsAtEachLaunchThatFails() {
    DeviceBuffer<I32> indices = stream.upload(new int[] {0, 7, 1});
    DeviceGraph graph = stream.capture(() -> p.evaluate(table.take(0, Expr.of(indices)), out));
    for (int round = 0; round < 2; round++) {
      graph.launch();
      assertBadIndex(stream::synchronize);
    }
    stream.fill(indices, 2);
    graph.launch();
    assertThat(stream.download(out)).containsOnly(30);
  }

  @Test
  void negativeIndicesAndZeroDivisorsAreNamed() {
    assertThatThrownBy(() -> values(table.take(0, ints(0, -1, 1))))
        .hasMessageContaining("index -1");
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> values(table.dividedBy(ints(1, 0, 1))))
        .withMessageContainingAll("dividedBy", "20");
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> p.sum(table.remainder(0)))
        .withMessageContaining("remainder");
    DeviceBuffer<I32> zeros = stream.zeros(I32.TYPE, 3);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> p.reduce(zeros, 1, Expr::dividedBy));
    p.inclusiveScan(zeros, Expr::remainder, out);
    assertThatExceptionOfType(ArithmeticException.class).isThrownBy(stream::synchronize);
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> p.select(zeros, v -> v.dividedBy(v).equalTo(1), out));
  }

  @Test
  void whatIsDiscardedRaisesNothing() {
    Expr<I32> index = ints(2, 9, 0);
    Condition fits = index.lessThan(3);
    Expr<I32> found = table.take(0, index);
    assertThat(values(fits.select(found.plus(1), -1))).containsExactly(31, -1, 11);
    assertThat(values(fits.and(found.greaterThan(15)).cast(I32.TYPE))).containsExactly(1, 0, 0);
    assertThat(values(found.greaterThan(15).or(fits.not()).cast(I32.TYPE)))
        .containsExactly(1, 1, 0);
    assertThat(values(found.take(0, ints(0, 2, 2)))).containsExactly(30, 10, 10);
    assertThat(values(fits.countAll().equalTo(3).select(found.sumAll(), 0))).containsOnly(0);
    assertThat(values(Expr.index(0, 3).lessThan(1).select(found.cumulativeSumAlong(0), 0)))
        .containsExactly(30, 0, 0);

    for (Expr<I32> used :
        List.of(
            fits.not().select(found, 0),
            fits.select(found.sumAll(), 0),
            fits.select(found.cumulativeSumAlong(0), 0),
            fits.or(found.greaterThan(0)).cast(I32.TYPE))) {
      assertThatThrownBy(() -> values(used)).hasMessageContaining("index 9");
    }
  }

  @Test
  void aGroupThatIsTooLargeIsAnErrorAndANegativeOneAFilter() {
    for (int groups : new int[] {3, 1000}) {
      DeviceBuffer<I32> sums = stream.allocate(I32.TYPE, groups);
      p.sumByIndex(ints(2, -1, 2), table.dividedBy(ints(1, 0, 2)), sums);
      assertThat(stream.download(sums)).startsWith(0, 0, 25);
      p.sumByIndex(ints(2, groups, 2), table, sums);
      assertThatThrownBy(stream::synchronize)
          .isInstanceOf(IndexOutOfBoundsException.class)
          .hasMessageContainingAll("aggregateByIndex", "index " + groups);
      p.sumByIndex(ints(1, 1, 1), table.plus(1 << 30), sums);
      assertThatThrownBy(stream::synchronize).hasMessageContaining("3221225532 does not fit");
    }
  }

  @Test
  void namedSumsOfNarrowIntegersAreWideOrFail() {
    DeviceBuffer<U8> bytes = stream.allocate(U8.TYPE, 1000);
    stream.fill(bytes, 200);
    Expr<U8> x = Expr.of(bytes);
    assertThat(
            List.of(
                p.sum(bytes),
                p.sum(x),
                p.value(x.sumAlong(0).cast(I32.TYPE)),
                p.value(x.cumulativeSumAlong(0).cast(I64.TYPE).maxAll())))
        .containsOnly(200_000L);
    assertThat(p.count(x.sumAll().greaterThan(100))).isOne();
    assertThat(p.reduce(bytes, 0, Expr::plus)).isEqualTo(64L);

    DeviceBuffer<U8> narrow = stream.allocate(U8.TYPE, 1000);
    for (Runnable sum :
        List.<Runnable>of(
            () -> p.sum(bytes, narrow.element(0)),
            () -> p.inclusiveSum(bytes, narrow),
            () -> p.exclusiveSum(bytes, narrow),
            () -> p.evaluate(x.cumulativeSumAlong(0), narrow))) {
      sum.run();
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(stream::synchronize)
          .withMessageContainingAll("does not fit", "255");
    }
    p.exclusiveSum(bytes.slice(0, 2), narrow.slice(0, 2));
    assertThat(stream.download(narrow)).startsWith(0, 200);
  }

  @Test
  void edgesThatDoNotAscendAreFoundInAGraphToo() {
    DeviceBuffer<I32> edges = stream.upload(new int[] {0, 5, 4});
    DeviceBuffer<I64> counts = stream.allocate(I64.TYPE, 2);
    stream.capture(() -> p.histogram(out, edges, counts)).launch();
    assertThatIllegalArgumentException()
        .isThrownBy(stream::synchronize)
        .withMessageContaining("from position 1 to 2");
  }
}
