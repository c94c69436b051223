package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.culebra.internal.core.Call;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.GpuWork;
import dev.culebra.testing.Simulator;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 12})
  void aCopyWaitsOnlyForTheReaderOfItsOwnBuffer(int count) {
    int chunks = 2 * count + 1;
    DeviceBuffer<I32> seen = stream.zeros(I32.TYPE, chunks);
    try (DeviceStream copies = device.newStream()) {
      List<DeviceBuffer<I32>> buffers =
          Stream.generate(() -> copies.allocate(I32.TYPE, 1)).limit(count).toList();
      List<DeviceEvent> read = new ArrayList<>();
      for (int chunk = 0; chunk < chunks; chunk++) {
        copies.upload(MemorySegment.ofArray(new int[] {chunk}), buffers.get(chunk % count));
        if (chunk == count - 1) {
          GpuWork.stall(stream);
        }
        stream.copy(buffers.get(chunk % count), seen.slice(chunk, 1));
        read.add(stream.record());
      }
      copies.synchronize();
      // The simulator runs only what something has waited for.
      if (Simulator.isChosen()) {
        assertThat(read.get(chunks - 2).isDone()).as("the reader of another buffer").isFalse();
      }
    }
    assertThat(stream.download(seen)).containsExactly(IntStream.range(0, chunks).toArray());
  }

  /** A third stream keeps setting fences between the uses, and only the last use's will do. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStreamWaitsForTheLastOfAnothersUses(boolean byItsMaker) {
    try (DeviceStream slow = device.newStream();
        DeviceStream third = device.newStream()) {
      DeviceBuffer<I32> x = (byItsMaker ? slow : stream).upload(new int[] {1});
      DeviceBuffer<I32> seen = slow.zeros(I32.TYPE, 3);
      for (int i = 0; i < 3; i++) {
        third.fill(slow.zeros(I32.TYPE, 1), 0);
        GpuWork.stall(slow);
        slow.copy(x, seen.slice(i, 1));
      }
      stream.fill(x, 0);
      stream.synchronize();
      assertThat(slow.download(seen)).containsOnly(1);

      slow.fill(x, 0);
      third.fill(slow.zeros(I32.TYPE, 1), 0);
      GpuWork.stall(slow);
      slow.fill(x, -1);
      assertThat(stream.download(x)).containsExactly(-1);
    }
  }

  @Test
  void aFenceThatIsSetDuringACallDoesNotCoverIt() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    DeviceBuffer<I32> unrelated = stream.zeros(I32.TYPE, 1);
    try (DeviceStream other = device.newStream()) {
      stream.runNative(
          () -> {
            other.fill(unrelated, 0);
            GpuWork.stall(stream);
            stream.fill(x, -1);
          });
      assertThat(other.download(x)).containsExactly(-1);
    }
  }

  @Test
  void rawWorkOnAnAddressIsWaitedForToo() {
    DeviceBuffer<I32> x = stream.zeros(I32.TYPE, 1);
    try (DeviceStream other = device.newStream()) {
      other.fill(stream.zeros(I32.TYPE, 1), 0);
      GpuWork.stall(stream);
      try (Call call = Call.begin(stream)) {
        call.backend().fillBytes(x.address().address(), (byte) -1, x.byteSize());
      }
      assertThat(other.download(x)).containsExactly(-1);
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
