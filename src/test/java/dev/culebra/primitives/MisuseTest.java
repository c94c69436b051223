package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.culebra.C128;
import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.U32;
import dev.culebra.U8;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MisuseTest extends PrimitivesTest {
  private DeviceBuffer<I32> x;
  private DeviceBuffer<I32> y;

  @BeforeEach
  void upload() {
    x = stream.upload(new int[] {4, 3, 2, 1});
    y = stream.upload(new int[] {5, 6, 7, 8});
  }

  private void assertRefused(String message, Runnable call) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    assertHolds(x, 4, 3, 2, 1);
    assertHolds(y, 5, 6, 7, 8);
  }

  @Test
  void wrongLengths() {
    assertRefused("out has 3 elements, but must have 4", () -> p.inclusiveSum(x, y.slice(0, 3)));
    assertRefused("values has 3", () -> p.sortPairs(x, y.slice(0, 3), Order.ASCENDING));
    assertRefused(
        "may need as many as the input's 4", () -> p.select(x, v -> v.equalTo(1), y.slice(0, 3)));
    assertRefused("must have 8", () -> p.merge(y, y, x));
    assertRefused("3 channels", () -> p.histogramEven(x, 3, 0, 1, stream.zeros(I64.TYPE, 3)));
    assertRefused("edges has 4", () -> p.histogram(x, y, stream.zeros(I64.TYPE, 4)));
    assertRefused(
        "cannot hold 299",
        () -> p.argsort(stream.zeros(I32.TYPE, 300), Order.ASCENDING, stream.zeros(U8.TYPE, 300)));
  }

  @Test
  void overlaps() {
    assertRefused("overlaps", () -> p.inclusiveSum(x.slice(0, 3), x.slice(1, 3)));

    assertRefused("overlaps", () -> p.sortPairs(x, x, Order.ASCENDING));
    assertRefused("overlaps", () -> p.unique(x, x));

    assertRefused("overlaps", () -> p.reduceByKey(x, y, Expr::plus, stream.zeros(I32.TYPE, 4), y));
    assertRefused("overlaps", () -> p.inclusiveScanByKey(x, y, Expr::plus, x));
  }

  @Test
  void numbersThatTheTypeCannotHold() {
    assertRefused("I32 cannot hold 0.5", () -> p.transform(x, v -> v.times(0.5), x));
    assertRefused("I32 cannot hold NaN", () -> p.exclusiveScan(x, Double.NaN, Expr::plus, x));
    assertRefused("cannot hold 4294967296", () -> p.reduce(x, 1L << 32, Expr::plus));
    assertRefused("U32 cannot hold -1", () -> p.reduce(x.reinterpret(U32.TYPE), -1, Expr::plus));
    assertRefused("more bits than I32", () -> p.transform(x, v -> v.and(1L << 32), x));
    assertRefused("needs an integer", () -> Expr.constant(F32.TYPE, 1).xor(1));
    assertRefused(
        "finite width",
        () -> p.histogramEven(x, 0, Double.POSITIVE_INFINITY, stream.zeros(I64.TYPE, 3)));
  }

  @Test
  void ordersThatAreNone() {
    assertRefused(
        "edges must ascend",
        () -> p.histogram(x, stream.upload(new int[] {0, 5, 3}), stream.zeros(I64.TYPE, 2)));
    assertRefused("not atMost", () -> p.mergeSort(x, Expr::atMost));
    assertRefused("b is not sorted: element 1", () -> p.merge(y, x, stream.zeros(I32.TYPE, 8)));
    assertRefused("not F32", () -> p.sort(x.reinterpret(F32.TYPE), Order.ASCENDING.bits(0, 8)));
    assertRefused("not I32", () -> p.sort(x, Order.ASCENDING.bits(0, 33)));
    assertRefused(
        "C128 is wider", () -> p.sortPairs(x, stream.zeros(C128.TYPE, 4), Order.ASCENDING));
  }

  @Test
  void badOffsets() {
    assertRefused("offsets[0] is 5", () -> p.segments(y));
    assertRefused("offsets[2] is less", () -> p.segments(stream.upload(new int[] {0, 3, -2, 4})));
    assertRefused("not 0", () -> p.segments(x.slice(0, 0)));
    Segments five = p.segments(stream.upload(new int[] {0, 5}));
    assertRefused("must have 5", () -> p.segmentedSort(x, five, Order.ASCENDING));
    five.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> p.segmentedSort(stream.zeros(I32.TYPE, 5), five, Order.ASCENDING))
        .withMessageContaining("closed");
  }

  @Test
  void expressionsPastTheLimits() {
    UnaryOperator<Expr<I32>> deep =
        v -> Stream.iterate(v, Expr::negate).skip(1_000_000).findFirst().orElseThrow();
    assertRefused("at most 100000 operations", () -> p.transform(x, deep, x));
    assertRefused("at most 1000 operations", () -> p.inclusiveScan(x, (a, b) -> deep.apply(a), x));
    List<Expr<I32>> leaked = new ArrayList<>();
    p.reduce(
        x,
        0,
        (a, b) -> {
          leaked.add(a);
          return a.plus(b);
        });
    assertRefused("another lambda", () -> p.transform(x, v -> v.plus(leaked.getFirst()), x));
    assertRefused("another lambda", () -> p.reduce(x, 0, (a, b) -> b.plus(leaked.getFirst())));
  }

  @Test
  void closedAndForeignBuffers() {
    try (Device other = Device.open("host");
        DeviceStream elsewhere = other.newStream()) {
      assertRefused("another Device", () -> p.inclusiveSum(elsewhere.upload(new int[4]), x));
    }
    y.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> p.inclusiveSum(y, x))
        .withMessageContaining("closed");
    assertThatIllegalStateException()
        .isThrownBy(() -> p.sort(y.slice(0, 0)))
        .withMessageContaining("closed");
  }
}
