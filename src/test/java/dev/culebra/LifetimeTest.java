package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.core.Call;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.io.StringReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Simulator.TAG)
class LifetimeTest extends DeviceTest {
  private static final int MIB = 1 << 20;

  @Test
  void closingAViewClosesTheAllocationOnce() {
    DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 4);
    x.slice(1, 2).close();
    x.close();
    assertThat(x.isOpen()).isFalse();
    assertThatThrownBy(() -> stream.download(x.reversed()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("32 bytes")
        .hasMessageContaining("is closed");
    assertThatThrownBy(x::address).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void theLastUserFreesABufferClosedDuringACall() {
    long before = device.pool().usage().usedBytes();
    DeviceBuffer<I8> x = stream.allocate(I8.TYPE, 100);
    stream.runNative(
        () -> {
          x.close();
          assertThat(device.pool().usage().usedBytes()).isEqualTo(before + 100);
        },
        x);
    assertThat(device.pool().usage().usedBytes()).isEqualTo(before);
  }

  @Test
  void aTemporaryLastsAsLongAsItsCall() {
    DeviceBuffer<I32> temporary;
    try (Call call = Call.begin(stream)) {
      temporary = call.temporary(I32.TYPE, 1);
      stream.fill(temporary, 3);
      assertThat(stream.download(temporary)).containsExactly(3);
    }
    assertThat(temporary.isOpen()).isFalse();
  }

  @Test
  void ownersCloseWhatTheyHold() {
    Device own = Device.open(DEVICE_ID);
    DeviceStream first = own.newStream();
    DeviceStream second = own.newStream();
    DeviceBuffer<I32> x = first.zeros(I32.TYPE, 1);
    DeviceBuffer<I32> y = second.zeros(I32.TYPE, 1);
    DeviceEvent event = second.record();
    DeviceGraph graph = second.capture(() -> second.copy(x, y));

    first.close();
    assertThat(List.of(x.isOpen(), y.isOpen())).containsExactly(false, true);
    own.close();
    own.close();

    assertThat(y.isOpen()).isFalse();
    for (Runnable use :
        new Runnable[] {
          second::synchronize,
          event::isDone,
          graph::launch,
          own::newStream,
          own.pool()::trim,
          own.pool()::usage
        }) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
  }

  @Test
  void scopesNestAndKeep() {
    DeviceBuffer<I32> dropped;
    DeviceBuffer<I32> keptOnce;
    DeviceBuffer<I32> keptTwice;
    DeviceEvent event;
    try (Scope outer = stream.scope()) {
      try (Scope inner = stream.scope()) {
        dropped = stream.zeros(I32.TYPE, 1);
        keptOnce = inner.keep(stream.zeros(I32.TYPE, 1));
        keptTwice = inner.keep(stream.upload(new int[] {4}));
        event = inner.keep(stream.record());
        assertThatThrownBy(() -> inner.keep(keptOnce)).hasMessageContaining("does not own");
      }
      assertThat(List.of(dropped.isOpen(), keptOnce.isOpen())).containsExactly(false, true);
      event.synchronize();
      outer.keep(keptTwice);
    }
    assertThat(keptOnce.isOpen()).isFalse();
    assertThatThrownBy(event::synchronize).isInstanceOf(IllegalStateException.class);
    assertThat(stream.download(keptTwice)).containsExactly(4);
  }

  @Test
  void aScopeLeavesOtherThreadsBuffersAlone() {
    DeviceBuffer<I32> theirs;
    try (Scope _ = stream.scope()) {
      theirs =
          CompletableFuture.supplyAsync(() -> stream.zeros(I32.TYPE, 1), Thread::startVirtualThread)
              .join();
    }
    assertThat(theirs.isOpen()).isTrue();
  }

  @Test
  void theLimitIsKeptAndRunningOutIsRecoverable() {
    try (Device own = Device.open(DEVICE_ID)) {
      DeviceStream s = own.newStream();
      own.pool().setLimit(3 * MIB);
      DeviceBuffer<I8> first = s.allocate(I8.TYPE, 2 * MIB);
      assertThatThrownBy(() -> s.allocate(I8.TYPE, 2 * MIB))
          .isInstanceOfSatisfying(
              OutOfDeviceMemoryException.class,
              e ->
                  assertThat(
                          List.of(
                              e.requestedBytes(), e.usage().usedBytes(), e.usage().limitBytes()))
                      .containsExactly(2L * MIB, 2L * MIB, 3L * MIB));
      first.close();
      s.allocate(I8.TYPE, 3 * MIB).close();

      own.pool().setLimit(Long.MAX_VALUE);
      assertThatThrownBy(() -> s.allocate(I8.TYPE, 1L << 50))
          .isInstanceOf(OutOfDeviceMemoryException.class);
      assertThatThrownBy(() -> s.allocatePinned(I8.TYPE, 1L << 50))
          .isInstanceOf(OutOfDeviceMemoryException.class);
      own.pool().trim();
      MemoryUsage usage = own.pool().usage();
      assertThat(List.of(usage.usedBytes(), usage.reservedBytes(), usage.peakBytes()))
          .containsExactly(0L, 0L, 3L * MIB);
      assertThat(s.download(s.scalar(I32.TYPE, 258))).containsExactly(258);
    }
  }

  @Test
  void devicesAreOpenedOnlyAsAsked() {
    assertThat(device.id()).isEqualTo(DEVICE_ID);
    assertThat(device.properties().memoryBytes()).isGreaterThan(device.pool().usage().freeBytes());
    assertThatThrownBy(() -> Device.open("cuda:99")).isInstanceOf(DeviceUnavailableException.class);
    assertThatThrownBy(() -> Device.open("gpu"))
        .hasMessageContaining("auto, host, cuda:N or hip:N");
  }

  @Test
  void withoutAGpuOnlyAutoFallsToTheHost() {
    assumeTrue(
        Device.survey().stream()
            .allMatch(p -> p.platform().equals("host") || p.devices().isEmpty()),
        "needs no GPU");
    assertThatThrownBy(Device::openGpu).isInstanceOf(DeviceUnavailableException.class);
    try (Device best = Device.open()) {
      assertThat(best.id()).isEqualTo("host");
    }
  }

  @Test
  void aScopeKeepsAnInnerScopeAndAGroup() {
    DeviceBuffer<I32> inInner;
    DeviceBuffer<I32> inGroup;
    DeviceBuffer<I32> dropped;
    AutoCloseable whole;
    ResourceGroup group;
    try (Scope outer = stream.scope()) {
      dropped = stream.zeros(I32.TYPE, 1);
      group = stream.newGroup();
      whole = group.standFor(new StringReader("stands in for a user's object"));
      inGroup = group.make(() -> stream.zeros(I32.TYPE, 1));
      Scope inner = stream.scope();
      inInner = stream.zeros(I32.TYPE, 1);
      outer.keep(inner);
      outer.keep(whole);
    }
    assertThat(List.of(dropped.isOpen(), inInner.isOpen(), inGroup.isOpen()))
        .containsExactly(false, true, true);
    group.close();
    assertThatThrownBy(() -> stream.download(inGroup))
        .hasMessageEndingWith("which belonged to a group, is closed");
    assertThatThrownBy(() -> group.make(() -> 1)).isInstanceOf(IllegalStateException.class);
  }
}
