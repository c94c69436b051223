package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import dev.culebra.testing.Threads;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Calls that overlap in time. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OverlapTest extends DeviceTest {
  private static final int N = limited(5000, 100);

  private DeviceBuffer<F64> filled(double value) {
    DeviceBuffer<F64> buffer = stream.allocate(F64.TYPE, N);
    stream.fill(buffer, value);
    return buffer;
  }

  @Test
  void noUpdateIsLostAmongWritersOnManyStreams() {
    DeviceBuffer<F64> ones = filled(1);
    DeviceBuffer<F64> total = filled(0);
    Threads.run(
        3,
        3,
        thread -> {
          try (DeviceStream own = device.newStream()) {
            DeviceGraph adding = own.capture(() -> own.blas().axpy(1, ones, total));
            for (int i = 0; i < 1000; i++) {
              if (thread % 3 == 0) {
                adding.launch();
              } else {
                own.blas().axpy(1, ones, total);
              }
            }
          }
        });
    assertThat(stream.download(total)).containsOnly(6000);
  }

  @Test
  void callsThatTakeTheSameBuffersInOppositeOrdersAreWholeAndEnd() {
    List<DeviceBuffer<F64>> buffers = List.of(filled(1), filled(2), filled(3));
    Threads.run(
        3,
        3,
        thread -> {
          try (DeviceStream own = device.newStream()) {
            Random random = new Random(thread);
            for (int i = 0; i < 1000; i++) {
              int first = random.nextInt(3);
              own.blas().swap(buffers.get(first), buffers.get((first + 1 + random.nextInt(2)) % 3));
            }
          }
        });
    assertThat(
            buffers.stream().flatMap(x -> DoubleStream.of(stream.download(x)).distinct().boxed()))
        .containsExactlyInAnyOrder(1.0, 2.0, 3.0);
  }

  @Test
  void readersShareAndAWriterWaitsForThem() {
    DeviceBuffer<F64> x = filled(1);
    try (DeviceStream other = device.newStream()) {
      CompletableFuture<Void> writer;
      try (Call reading = Call.begin(stream)) {
        reading.read(x);
        assertThat(CompletableFuture.supplyAsync(() -> other.download(x)).join()).containsOnly(1);
        writer = CompletableFuture.runAsync(() -> other.fill(x, 2));
        while (!writer.isDone() && !isWaitingForAClaim()) {
          LockSupport.parkNanos(100_000);
        }
        assertThat(writer).isNotDone();
        assertThat(stream.download(x)).containsOnly(1);
      }
      writer.join();
      assertThat(stream.download(x)).containsOnly(2);
    }
  }

  private static boolean isWaitingForAClaim() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(frame -> frame.getClassName().equals("dev.culebra.internal.core.WaitQueue"));
  }

  @Test
  void nativeCodeMayUseItsOperandsOnAStreamThatOthersUseToo() {
    DeviceBuffer<F64> ones = filled(1);
    DeviceBuffer<F64> total = filled(0);
    try (DeviceStream shared = device.newStream()) {
      Threads.run(
          2,
          2,
          thread -> {
            try (DeviceStream own = device.newStream()) {
              Runnable add = () -> shared.blas().axpy(1, ones, total);
              for (int i = 0; i < 500; i++) {
                if (thread % 2 == 0) {
                  own.runNative(add, total);
                } else {
                  add.run();
                }
              }
            }
          });
    }
    assertThat(stream.download(total)).containsOnly(2000);
  }

  @Test
  void copiesBetweenTwoDevicesInBothDirectionsEnd() {
    DeviceBuffer<F64> here = filled(1);
    try (Device second = Device.open(DEVICE_ID);
        DeviceStream theirs = second.newStream()) {
      DeviceBuffer<F64> there = theirs.zeros(F64.TYPE, N);
      Threads.run(
          4,
          0,
          thread -> {
            try (DeviceStream own = (thread < 2 ? device : second).newStream()) {
              for (int i = 0; i < 100; i++) {
                own.copy(thread % 2 == 0 ? here : there, thread % 2 == 0 ? there : here);
              }
            }
          });
      assertThat(theirs.download(there)).containsOnly(stream.download(here)[0]);
    }
  }

  @Test
  void aBufferThatIsClosedDuringACallLastsUntilItEnds() {
    long before = device.pool().usage().usedBytes();
    DeviceBuffer<F64> x = filled(1);
    stream.runNative(
        () -> {
          CompletableFuture.runAsync(x::close).join();
          assertThat(device.pool().usage().usedBytes()).isEqualTo(before + 8L * N);
        },
        x);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }

  @Test
  void aCloseDoesNotCutARoutineThatHasPassedItsOperands() {
    DeviceBuffer<F64> x = filled(1);
    DeviceBuffer<F64> enclosed = filled(1);
    passCloseAndPassAgain(x);
    stream.runNative(() -> passCloseAndPassAgain(enclosed), enclosed);
  }

  private void passCloseAndPassAgain(DeviceBuffer<F64> x) {
    try (Call routine = Call.begin(stream)) {
      Owner parts = routine.newOwner("parts");
      routine.hold(parts);
      long address = routine.read(x).address();
      CompletableFuture.runAsync(x::close).thenRun(parts::close).join();
      assertThat(routine.tryHold(parts)).isTrue();
      assertThat(routine.read(x).address()).isEqualTo(address);
      assertThat(routine.write(x).address()).isEqualTo(address);
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> stream.fill(x, 2))
        .withMessageEndingWith("is closed");
  }
}
