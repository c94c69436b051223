package dev.culebra;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.host.Chunks;
import dev.culebra.primitives.Order;
import dev.culebra.primitives.Segments;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Ilu0;
import dev.culebra.testing.Command;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever fails half-way, the stream stays usable and the books right. */
@Tag(Simulator.TAG)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailureTest extends DeviceTest {
  private static final Logger LOGGER = Logger.getLogger("dev.culebra");

  /** Each checks its answer, and closes what it was given. */
  static Stream<Named<Consumer<DeviceStream>>> jobs() {
    return Stream.of(
        Named.of("copies", FailureTest::copies),
        Named.of("a graph", FailureTest::graph),
        Named.of("primitives", FailureTest::primitives),
        Named.of("a solve", FailureTest::solve));
  }

  private static void copies(DeviceStream s) {
    try (DeviceBuffer<F64> x = s.upload(new double[] {3, 0, 4});
        DeviceBuffer<F64> y = s.zeros(F64.TYPE, 2);
        PinnedBuffer<F64> pinned = s.allocatePinned(F64.TYPE, 2);
        DeviceStream other = s.device().newStream()) {
      other.copy(x.strided(2, 2, -2), y);
      s.copyAsync(y, pinned).join();
      assertThat(pinned.segment().toArray(JAVA_DOUBLE)).containsExactly(4, 3);
      assertThat(other.blas().nrm2(y)).isEqualTo(5);
    }
  }

  private static void graph(DeviceStream s) {
    try (DeviceBuffer<F64> x = s.upload(new double[] {1, 2});
        DeviceGraph doubling = s.capture(() -> s.blas().scal(2, x));
        DeviceEvent event = s.record()) {
      doubling.launch();
      event.synchronize();
      assertThat(s.download(x)).containsExactly(2, 4);
    }
  }

  private static void primitives(DeviceStream s) {
    try (DeviceBuffer<I8> x = s.upload(new byte[] {3, 1, 2});
        DeviceBuffer<I32> offsets = s.upload(new int[] {0, 3});
        Segments whole = s.primitives().segments(offsets)) {
      s.primitives().segmentedSort(x, whole, Order.DESCENDING);
      s.primitives().inclusiveSum(x, x);
      assertThat(s.download(x)).containsExactly(3, 5, 6);
    }
  }

  private static void solve(DeviceStream s) {
    HostCsr<F64> host =
        HostCsr.of(
            F64.TYPE, 2, 2, new int[] {0, 2, 4}, new int[] {0, 1, 0, 1}, new double[] {4, 1, 2, 3});
    try (CsrMatrix<F64> a = s.upload(host);
        Ilu0<F64> ilu = s.sparse().ilu0(a);
        DeviceBuffer<F64> b = s.upload(new double[] {6, 8});
        DeviceBuffer<F64> x = s.zeros(F64.TYPE, 2)) {
      assertThat(Solver.bicgstab().preconditioner(ilu).solve(s, a, b, x).converged()).isTrue();
      assertThat(s.download(x)).containsExactly(new double[] {1, 2}, within(1e-9));
    }
  }

  private static void assertRecovers(DeviceStream s, Consumer<DeviceStream> job, String when) {
    assertThat(s.device().pool().usage().usedBytes()).as("bytes in use after " + when).isZero();
    job.accept(s);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void eachAllocationInTurnMayPassTheLimit(Consumer<DeviceStream> job) {
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      int refusals = 0;
      for (long limit = 0; ; refusals++) {
        own.pool().setLimit(limit);
        try {
          job.accept(s);
          break;
        } catch (OutOfDeviceMemoryException e) {
          limit = Math.max(limit + 1, e.usage().usedBytes() + e.requestedBytes());
          own.pool().setLimit(1 << 30);
          assertRecovers(s, job, e.getMessage());
        }
      }
      assertThat(refusals).isPositive();
    }
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void eachCallOfTheVendorsInTurnMayFail(Consumer<DeviceStream> job) {
    Simulator.assume();
    LOGGER.setUseParentHandlers(false);
    int failures = 0;
    try {
      // Twice in a row, for the calls that are tried again.
      for (long first = 0, calls = 1; first < calls; first++) {
        try (Device own = Device.open(DEVICE_ID);
            DeviceStream s = own.newStream()) {
          long before = Simulator.call("calls");
          Simulator.call("fail", first, 2);
          try {
            job.accept(s);
          } catch (CulebraException | CompletionException | IllegalArgumentException e) {
            failures++;
          }
          Simulator.call("fail", 0, 0);
          calls = Math.max(calls, Math.min(first + 2, Simulator.call("calls") - before + 1));
          assertRecovers(s, job, "call " + first + " failed");
        }
      }
    } finally {
      Simulator.call("fail", 0, 0);
      LOGGER.setUseParentHandlers(true);
    }
    assertThat(failures).isGreaterThan(10);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void closingADeviceLeavesNothingOfTheVendors(Consumer<DeviceStream> job) {
    Simulator.assume();
    long before = Simulator.call("live_objects");
    try (Device own = Device.open(DEVICE_ID)) {
      job.accept(own.newStream());
    }
    assertThat(Simulator.call("live_objects")).isEqualTo(before);
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void aDeviceThatWasFullWorksOnceItIsFreed(Consumer<DeviceStream> job) {
    assumeTrue(
        Simulator.isChosen() || (device.isGpu() && Boolean.getBoolean("culebra.test.alone")),
        "needs a GPU to itself");
    try (Device own = Device.open(DEVICE_ID);
        DeviceStream s = own.newStream()) {
      for (int round = 0; round < 2; round++) {
        List<DeviceBuffer<I8>> ballast = new ArrayList<>();
        for (long size = 8L << 30; size >= 1 << 20; ) {
          try {
            ballast.add(s.allocate(I8.TYPE, size));
          } catch (OutOfDeviceMemoryException full) {
            size /= 2;
          }
        }
        ballast.forEach(DeviceBuffer::close);
        assertRecovers(s, job, "filling the device");
      }
    }
  }

  @Test
  void aLoopThatFailsInOneThreadEndsInAll() {
    AtomicInteger working = new AtomicInteger();
    for (int round = 0; round < 20; round++) {
      assertThatThrownBy(
              () ->
                  Chunks.of(64, 64, 1)
                      .forEach(
                          (chunk, _, _) -> {
                            if (chunk == 5) {
                              throw new OutOfMemoryError("planted");
                            }
                            working.incrementAndGet();
                            LockSupport.parkNanos(chunk % 2 * 2_000_000L);
                            working.decrementAndGet();
                          }))
          .hasMessage("planted");
      assertThat(working).hasValue(0);
    }
  }

  @Test
  void aDeviceClosesAfterTheHeapWasFull() throws Exception {
    Command child =
        Command.run(
            Command.java("-Xmx32m", "-XX:+UseSerialGC", FullHeap.class.getName(), DEVICE_ID));
    assertThat(child.succeeded().strip()).isEqualTo("12");
  }

  static final class FullHeap {
    private static List<Object> hog;

    public static void main(String[] args) throws InterruptedException {
      int recovered = 0;
      for (int round = 0; round < 12; round++) {
        Device device = Device.open(args[0]);
        DeviceStream s = device.newStream();
        DeviceBuffer<F64> x = s.upload(new double[] {3, 4});
        Supplier<Object> work =
            List.<Supplier<Object>>of(
                    () -> s.allocate(F64.TYPE, 1),
                    () -> s.upload(new double[] {1}),
                    () -> s.capture(() -> s.blas().scal(1, x)),
                    s::scope)
                .get(round % 4);
        var _ = work.get();
        fillHeap(work, round);
        recovered += s.blas().nrm2(x) == 5 ? 1 : 0;
        Thread closer = Thread.ofPlatform().daemon().start(device::close);
        recovered -= closer.join(Duration.ofSeconds(60)) ? 0 : 1;
      }
      System.out.println(recovered);
    }

    private static void fillHeap(Supplier<Object> work, int round) {
      hog = new ArrayList<>(1 << 16);
      try {
        while (true) {
          hog.add(new byte[(1 << 16) + 8 * round]);
        }
      } catch (OutOfMemoryError e) {
        hog.removeLast();
      }
      try {
        while (true) {
          hog.add(work.get());
        }
      } catch (OutOfMemoryError expected) {
        // Any other failure ends the program, and needs room to be printed.
      } finally {
        hog = null;
      }
    }

    private FullHeap() {}
  }
}
