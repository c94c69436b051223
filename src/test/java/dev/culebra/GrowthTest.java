package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.primitives.Expr;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Nothing grows with the number of streams or of lambdas. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GrowthTest extends DeviceTest {
  @Test
  void tenThousandOpenStreamsEachCallBlas() {
    try (Device own = Device.open(DEVICE_ID)) {
      own.pool().setLimit(256 << 20);
      Threads.run(
          0,
          limited(10_000, 100),
          i -> {
            DeviceStream s = own.newStream();
            assertThat(s.blas().nrm2(s.upload(new double[] {3 * i, 4 * i})))
                .isCloseTo(5 * i, within(1e-9));
          });
    }
  }

  @Test
  void aGraphKeepsItsResultWhenItsHandleServesOtherStreams() {
    List<DeviceStream> streams = Stream.generate(device::newStream).limit(40).toList();
    List<DeviceBuffer<F64>> xs = streams.stream().map(s -> s.upload(new double[] {1})).toList();
    DeviceBuffer<F64> x = stream.upload(new double[] {1});
    DeviceGraph doubling = stream.capture(() -> stream.blas().scal(2, x));
    for (int i = 0; i < 3 * streams.size(); i++) {
      streams.get(i % 40).blas().scal(3, xs.get(i % 40));
      doubling.launch();
    }
    for (int i = streams.size() - 1; i >= 0; i--) {
      assertThat(streams.get(i).download(xs.get(i))).containsExactly(27);
      streams.get(i).close();
    }
    device.pool().trim();
    doubling.launch();
    assertThat(stream.download(x)).containsExactly(0x1p121);
  }

  @Test
  void whatStreamsKeepCountsAgainstTheLimit() {
    assumeGpu();
    try (Device own = Device.open(DEVICE_ID)) {
      own.pool().setLimit(32 << 20);
      for (int i = 0; i < 100; i++) {
        DeviceStream s = own.newStream();
        try (Scope _ = s.scope()) {
          IntStream.range(0, 8).forEach(_ -> s.zeros(I8.TYPE, 2 << 20));
        }
        s.synchronize();
      }
      // A vendor's pool grows by 32 MiB at a time.
      assertThat(own.pool().usage().reservedBytes()).isLessThanOrEqualTo(64 << 20);
      own.newStream().allocate(I8.TYPE, 32 << 20);
    }
  }

  @Test
  void aReadCallsTheVendorAsOftenAmongManyReadersAsAmongFew() {
    Simulator.assume();
    DeviceBuffer<F64> shared = stream.zeros(F64.TYPE, 8);
    List<DeviceStream> readers = Stream.generate(device::newStream).limit(300).toList();
    Set<Long> costs = new HashSet<>();
    for (DeviceStream reader : readers) {
      DeviceBuffer<F64> own = reader.allocate(F64.TYPE, 8);
      long before = Simulator.call("calls");
      reader.copy(shared, own);
      reader.copy(shared, own);
      costs.add(Simulator.call("calls") - before);
    }
    readers.forEach(DeviceStream::close);
    assertThat(costs).as("two events, a wait and two copies").containsExactly(5L);
  }

  @Test
  void aMatrixKeepsOnlySoManyPlans() {
    int n = 70_000;
    CsrMatrix<F64> a = stream.sparse().fromDiagonal(stream.zeros(F64.TYPE, n));
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, n);
    Set<Long> used = new HashSet<>();
    for (int wave = 0; wave < 4; wave++) {
      List<DeviceStream> open = Stream.generate(device::newStream).limit(24).toList();
      open.forEach(s -> a.apply(s, x, s.allocate(F64.TYPE, n)));
      open.reversed().forEach(DeviceStream::close);
      used.add(device.pool().usage().usedBytes());
    }
    assertThat(used).hasSize(1);
  }

  private static Expr<F64> chain(Expr<F64> start, int shape) {
    Expr<F64> value = start;
    for (int bit = 0; bit < 10; bit++) {
      value = (shape >> bit & 1) == 0 ? value.plus(1) : value.minus(-1);
    }
    return value;
  }

  @Test
  void theCodeOfOldLambdasGoesButThatOfAGraphStays() {
    assumeTrue(!device.isGpu() || isLarge(), "needs the host, or -Dculebra.test.large=true");
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 1);
    // Each operator gives its second element, plus 10.
    DeviceGraph first =
        stream.capture(() -> stream.primitives().inclusiveScan(x, 0, (_, v) -> chain(v, 0), x));
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    long unloaded = classes.getUnloadedClassCount();
    for (int shape = 1; shape <= 600; shape++) {
      int which = shape;
      stream.primitives().inclusiveScan(x, 0, (_, v) -> chain(v, which), x);
    }
    first.launch();
    assertThat(stream.download(x)).containsOnly(6010);
    System.gc();
    if (!device.isGpu()) {
      assertThat(classes.getUnloadedClassCount() - unloaded).isGreaterThan(300);
    }
  }

  @Test
  void aCacheDropsWhatWasUsedLongestAgo() {
    List<Integer> dropped = new ArrayList<>();
    BoundedCache<Integer, Integer> cache = new BoundedCache<>(3, dropped::add);
    List.of(1, 2, 3, 1, 4, 1, 5, 1, 6).forEach(key -> cache.get(key, Function.identity()));
    assertThat(dropped).containsExactly(2, 3, 4);
  }
}
