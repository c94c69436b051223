package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class StreamOrderTest extends DeviceTest {
  private static final int N = 1 << 20;

  @Test
  void aReaderWaitsForAnotherStreamsWrite() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 2);
    try (DeviceStream other = device.newStream()) {
      GpuWork.stall(stream);
      stream.fill(x, -1);
      assertThat(other.download(x)).containsOnly(-1);
    }
  }

  @Test
  void aWriterWaitsForEveryReader() {
    DeviceBuffer<I32> x = stream.upload(new int[] {1, 2});
    try (DeviceStream slow = device.newStream();
        DeviceStream quick = device.newStream()) {
      DeviceBuffer<I32> late = slow.zeros(I32.TYPE, 2);
      GpuWork.stall(slow);
      slow.copy(x, late);
      assertThat(quick.download(x)).containsExactly(1, 2);
      quick.fill(x, 0);
      assertThat(slow.download(late)).containsExactly(1, 2);
      assertThat(stream.download(x)).containsOnly(0);
    }
  }

  @Test
  void memoryFreedOnOneStreamIsNotReusedWhileAnotherReadsIt() {
    DeviceBuffer<F64> x = stream.allocate(F64.TYPE, N);
    stream.fill(x, 1);
    try (DeviceStream other = device.newStream()) {
      DeviceBuffer<F64> copy = other.allocate(F64.TYPE, N);
      GpuWork.stall(other);
      other.copy(x, copy);
      x.close();
      stream.fill(stream.allocate(F64.TYPE, N), 7);
      assertThat(Arrays.stream(other.download(copy)).sum()).isEqualTo(N);
    }
  }

  @Test
  void norWhileAnotherWritesIt() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1 << 20);
    DeviceBuffer<I32> next;
    try (DeviceStream other = device.newStream()) {
      GpuWork.stall(other);
      other.fill(x.element(0), 1);
      x.close();
      next = stream.zeros(I32.TYPE, 1 << 20);
      stream.synchronize();
    }
    assertThat(stream.download(next.element(0))).containsExactly(0);
  }

  @Test
  void aBufferOutlivesTheStreamThatLastUsedIt() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 2);
    try (DeviceStream other = device.newStream()) {
      GpuWork.stall(other);
      other.fill(x, -1);
    }
    assertThat(stream.download(x)).containsOnly(-1);
  }

  @Test
  void eventsOrderStreamsAndTimeThem() {
    try (DeviceStream other = device.newStream()) {
      DeviceEvent start = stream.record();
      GpuWork.stall(stream);
      DeviceEvent end = stream.record();
      other.waitFor(end);
      DeviceEvent after = other.record();
      after.synchronize();

      assertThat(end.isDone()).isTrue();
      assertThat(end.since(start)).isPositive().isLessThanOrEqualTo(after.since(start));
    }
  }

  @Test
  void codeThatDependsOnAFutureMayCloseTheDevice() {
    Device own = Device.open(DEVICE_ID);
    DeviceStream s = own.newStream();
    GpuWork.stall(s);
    s.whenDone().thenRun(own::close).join();
    assertThatThrownBy(s::synchronize).hasMessageContaining("closed");
  }
}
