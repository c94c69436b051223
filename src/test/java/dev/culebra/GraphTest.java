package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class GraphTest extends DeviceTest {
  @Test
  void captureRunsNothingAndEachLaunchReadsAfresh() {
    DeviceBuffer<I32> in = stream.upload(new int[] {1, 2, 3});
    DeviceBuffer<I32> out = stream.zeros(I32.TYPE, 3);
    DeviceGraph graph = stream.capture(() -> stream.copy(in.reversed(), out));
    assertThat(stream.download(out)).containsOnly(0);

    graph.launch();
    assertThat(stream.download(out)).containsExactly(3, 2, 1);
    try (DeviceStream other = device.newStream()) {
      GpuWork.stall(other);
      other.fill(in.element(0), 9);
      graph.launch();
      assertThat(other.download(out)).containsExactly(3, 2, 9);
    }
  }

  @Test
  void aGraphKeepsItsMemoryUntilItCloses() {
    DeviceBuffer<I32> out = stream.zeros(I32.TYPE, 2);
    long before = device.pool().usage().usedBytes();
    DeviceBuffer<I32> in = stream.upload(new int[] {5, 6});
    DeviceGraph graph =
        stream.capture(
            () -> {
              try (DeviceBuffer<I32> temporary = stream.allocate(I32.TYPE, 2)) {
                stream.copy(in, temporary);
                stream.copy(temporary, out);
              }
            });
    in.close();
    stream.fill(stream.allocate(I32.TYPE, 2), 7);

    graph.launch();
    graph.close();

    assertThat(stream.download(out)).containsExactly(5, 6);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before + 8);
    assertThatThrownBy(graph::launch).hasMessage("a graph is closed");
  }

  @Test
  void whatNeedsTheHostThrowsAndLeavesTheStreamUsable() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1});
    DeviceGraph empty = stream.capture(() -> {});
    for (Runnable blocking :
        new Runnable[] {
          () -> stream.download(x),
          () -> stream.upload(new int[1]),
          stream::synchronize,
          stream::record,
          () -> stream.whenDone().join(),
          () -> stream.capture(() -> {}),
          empty::launch,
          stream::close,
          device::close
        }) {
      assertThatThrownBy(
              () ->
                  stream.capture(
                      () -> {
                        stream.fill(x, 2);
                        blocking.run();
                      }))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("cannot be");
    }
    empty.launch();
    assertThat(stream.download(x)).containsExactly(1);
  }

  @Test
  void otherStreamsCarryOnDuringACapture() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    DeviceBuffer<I32> doomed = stream.zeros(I32.TYPE, 1);
    GpuWork.stall(stream);
    stream.fill(x, -1);
    Runnable elsewhere =
        () -> {
          try (DeviceStream other = device.newStream()) {
            assertThat(other.download(x)).containsExactly(-1);
            other.allocatePinned(I8.TYPE, 1).close();
            doomed.close();
          }
          device.pool().trim();
        };
    DeviceGraph graph =
        stream.capture(
            () -> {
              stream.fill(x, 3);
              CompletableFuture.runAsync(elsewhere, Thread::startVirtualThread).join();
            });
    graph.launch();
    assertThat(stream.download(x)).containsExactly(3);
  }

  @Test
  void aVirtualThreadMayChangeCarrierDuringACapture() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 50);
    Runnable work =
        () -> {
          for (int i = 0; i < 50; i++) {
            stream.fill(x.element(i), i);
            LockSupport.parkNanos(100_000);
          }
        };
    CompletableFuture.supplyAsync(() -> stream.capture(work), Thread::startVirtualThread)
        .join()
        .launch();
    assertThat(stream.download(x)).isEqualTo(IntStream.range(0, 50).toArray());
  }
}
