package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.internal.core.Call;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Ilu0;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random calls, closes, trims and captures from several threads, against plain arithmetic. All of a
 * buffer's elements are equal, so one number models it. The model takes each step while the call
 * has its operands, and so in the order in which the gate says that the calls take effect.
 */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ModelTest extends DeviceTest {
  /** Enough for the vendor's sparse product, with its plans. */
  private static final int N = limited(66_000, 100);

  private static final long SECONDS = Long.getLong("culebra.test.seconds", 0);

  private static final class Cell {
    final DeviceBuffer<F64> buffer;
    volatile double value;

    Cell(DeviceBuffer<F64> buffer) {
      this.buffer = buffer;
    }
  }

  private final AtomicReferenceArray<Cell> cells = new AtomicReferenceArray<>(6);
  private final AtomicReferenceArray<DeviceStream> streams = new AtomicReferenceArray<>(5);
  private final AtomicReference<Ilu0<F64>> halving = new AtomicReference<>();
  private final LongAdder checks = new LongAdder();
  private final LongAdder counted = new LongAdder();
  private DeviceBuffer<F64> ones;
  private DeviceBuffer<F64> counter;
  private CsrMatrix<F64> twice;

  @Test
  void everyCallTakesEffectWholeAndInTurn() {
    ones = stream.allocate(F64.TYPE, N);
    stream.fill(ones, 2);
    twice = stream.sparse().fromDiagonal(ones);
    stream.fill(ones, 1);
    counter = stream.zeros(F64.TYPE, N);
    halving.set(stream.sparse().ilu0(twice));
    IntStream.range(0, cells.length())
        .forEach(i -> cells.set(i, new Cell(stream.zeros(F64.TYPE, N))));
    IntStream.range(0, streams.length()).forEach(i -> streams.set(i, device.newStream()));
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    try {
      Threads.run(
          3,
          3,
          thread -> {
            Random random = new Random(Long.getLong("culebra.test.seed", 1) * 100 + thread);
            for (int step = 0; step < 400 || System.nanoTime() - end < 0; step++) {
              try {
                step(random);
              } catch (IllegalStateException e) {
                assertThat(e).hasMessageEndingWith("is closed");
              }
            }
          });
      assertThat(stream.download(counter)).containsOnly(counted.doubleValue());
    } finally {
      IntStream.range(0, streams.length()).forEach(i -> streams.get(i).close());
    }
    System.out.println("The model was checked " + checks + " times");
    assertThat(checks.sum()).isGreaterThan(200);
  }

  private void step(Random random) {
    int which = random.nextInt(streams.length());
    DeviceStream s = streams.get(which);
    int place = random.nextInt(cells.length());
    Cell x = cells.get(place);
    Cell y = cells.get((place + 1 + random.nextInt(cells.length() - 1)) % cells.length());
    double number = random.nextInt(1000);
    Runnable copy = () -> s.copy(x.buffer, y.buffer);
    Runnable subtract = () -> s.blas().axpy(-1, x.buffer, y.buffer);
    Runnable doubling = () -> twice.apply(s, x.buffer, y.buffer);
    switch (random.nextInt(20)) {
      case 0, 1 -> inTurn(s, x, y, () -> s.fill(y.buffer, number), () -> number);
      case 2 -> inTurn(s, x, y, copy, () -> x.value);
      case 3, 4 -> inTurn(s, x, y, subtract, () -> y.value - x.value);
      case 5 -> inTurn(s, x, y, doubling, () -> 2 * x.value);
      case 6 ->
          inTurn(s, x, y, () -> halving.get().apply(s, x.buffer, y.buffer), () -> x.value / 2);
      case 7, 8 -> {
        try (DeviceGraph graph =
            s.capture(() -> List.of(doubling, subtract).forEach(Runnable::run))) {
          inTurn(s, x, y, graph::launch, () -> x.value);
        }
      }
      case 9, 10 -> {
        // Here the routine passes the gate by itself.
        s.blas().axpy(1, ones, counter);
        counted.increment();
      }
      case 11 -> cells.getAndSet(place, new Cell(stream.zeros(F64.TYPE, N))).buffer.close();
      case 12 -> streams.getAndSet(which, device.newStream()).close();
      case 13 -> standBy(s, random.nextInt(SECONDS > 0 ? 40 : 8));
      default -> check(s, x, random.nextBoolean());
    }
  }

  private static void inTurn(DeviceStream s, Cell x, Cell y, Runnable work, DoubleSupplier result) {
    try (Call call = Call.begin(s)) {
      call.read(x.buffer);
      call.write(y.buffer);
      call.enclose(work);
      // Only now: work that had to wait for another operand let go of these meanwhile.
      y.value = result.getAsDouble();
    }
  }

  private void standBy(DeviceStream s, int choice) {
    switch (choice) {
      case 0 -> device.pool().trim();
      case 1 -> s.allocatePinned(I8.TYPE, 1).close();
      case 2 -> halving.getAndSet(stream.sparse().ilu0(twice)).close();
      case 3 -> {
        try (Device second = Device.open(DEVICE_ID)) {
          DeviceStream theirs = second.newStream();
          assertThat(theirs.blas().nrm2(theirs.upload(new double[] {3, 4}))).isEqualTo(5);
        }
      }
      default -> halving.get().refactor(s, twice);
    }
  }

  /** What is read may be copied first and checked later, when others have moved on. */
  private void check(DeviceStream s, Cell x, boolean later) {
    try (DeviceBuffer<F64> copy = s.allocate(F64.TYPE, N)) {
      double expected;
      double[] found = null;
      try (Call call = Call.begin(s)) {
        call.read(x.buffer);
        call.write(copy);
        expected = x.value;
        s.copy(x.buffer, copy);
        if (!later) {
          found = s.download(copy);
        }
      }
      assertThat(
              DoubleStream.of(later ? s.download(copy) : found).filter(v -> v != expected).limit(3))
          .as("elements other than %s", expected)
          .isEmpty();
      checks.increment();
    }
  }
}
