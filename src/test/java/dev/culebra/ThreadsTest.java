package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class ThreadsTest extends DeviceTest {
  private static final int LENGTH = 300;

  /** A buffer that is never written after it is published, and what it holds. */
  private record Shared(DeviceBuffer<F64> buffer, double value) {}

  private final AtomicReferenceArray<Shared> buffers = new AtomicReferenceArray<>(32);
  private final AtomicReferenceArray<DeviceStream> streams = new AtomicReferenceArray<>(12);
  private final AtomicInteger checked = new AtomicInteger();

  @Test
  void racingCallsAndClosesGiveRightResultsOrExceptions() {
    int steps = isLarge() ? 40 : 3;
    try (Device own = Device.open(DEVICE_ID)) {
      for (int i = 0; i < streams.length(); i++) {
        streams.set(i, own.newStream());
      }
      Threads.run(
          64,
          10_000,
          thread -> {
            Random random = new Random(thread);
            for (int step = 0; step < (thread < 64 ? 50 * steps : steps); step++) {
              ignoringClosed(() -> step(own, random));
            }
          });
      for (int i = 0; i < streams.length(); i++) {
        streams.get(i).close();
      }
      assertThat(own.pool().usage().usedBytes()).isZero();
    }
    assertThat(checked.get()).isGreaterThan(1000);
  }

  private void step(Device own, Random random) {
    int which = random.nextInt(streams.length());
    DeviceStream s = streams.get(which);
    int place = random.nextInt(buffers.length());
    Shared x = buffers.get(place);
    int choice = random.nextInt(200);
    if (choice == 0) {
      streams.getAndSet(which, own.newStream()).close();
    } else if (x == null || choice < 60) {
      Shared made = new Shared(s.allocate(F64.TYPE, LENGTH), random.nextInt(1000));
      s.fill(made.buffer, made.value);
      Shared old = buffers.getAndSet(place, made);
      if (old != null) {
        old.buffer.close();
      }
    } else if (choice < 70) {
      x.buffer.close();
    } else {
      compute(s, x, choice < 80);
    }
  }

  private void compute(DeviceStream s, Shared x, boolean inGraph) {
    try (Scope _ = s.scope()) {
      DeviceBuffer<F64> y = s.allocate(F64.TYPE, LENGTH);
      Runnable work =
          () -> {
            s.copy(x.buffer, y);
            s.blas().axpy(2, x.buffer, y);
          };
      if (inGraph) {
        s.capture(work).launch();
      } else {
        work.run();
      }
      assertThat(Arrays.stream(s.download(y)).allMatch(value -> value == 3 * x.value)).isTrue();
      checked.incrementAndGet();
    }
  }

  private static void ignoringClosed(Runnable work) {
    try {
      work.run();
    } catch (IllegalStateException e) {
      assertThat(e).hasMessageEndingWith("is closed");
    }
  }

  @Test
  void aDeviceMayCloseUnderItsUsers() {
    for (int round = 0; round < 20; round++) {
      Device own = Device.open(DEVICE_ID);
      AtomicInteger calls = new AtomicInteger();
      Threads.run(
          3,
          3,
          _ ->
              ignoringClosed(
                  () -> {
                    while (true) {
                      try (DeviceStream s = own.newStream();
                          DeviceBuffer<I32> x = s.upload(new int[] {4})) {
                        assertThat(s.download(x)).containsExactly(4);
                      }
                      if (calls.incrementAndGet() == 30) {
                        own.close();
                      }
                    }
                  }));
      assertThat(calls.get()).isGreaterThanOrEqualTo(30);
    }
  }

  @Test
  void aNewThreadsFirstCallFindsItsDevice() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2, 3});
    AtomicReferenceArray<DeviceBuffer<I32>> results = new AtomicReferenceArray<>(101);
    for (int i = 0; i < results.length(); i++) {
      results.set(i, stream.allocate(I32.TYPE, 3));
    }
    Threads.run(1, 100, i -> stream.copy(x.reversed(), results.get(i)));
    Threads.run(1, 100, i -> assertThat(stream.download(results.get(i))).containsExactly(3, 2, 1));
    Threads.run(1, 100, i -> results.get(i).close());
  }
}
