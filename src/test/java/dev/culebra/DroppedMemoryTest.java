package dev.culebra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the program can no longer reach is freed, and nothing else is. */
@Tag(Simulator.TAG)
class DroppedMemoryTest extends DeviceTest {
  private static final int LENGTH = 1 << 17;
  private static final long BYTES = 8L * LENGTH;

  private Device own;
  private DeviceStream s;

  @BeforeEach
  void openSmallDevice() {
    own = Device.open(DEVICE_ID);
    own.pool().setLimit(40 * BYTES);
    s = own.newStream();
  }

  @AfterEach
  void closeSmallDevice() {
    own.close();
  }

  private void dropMany() {
    for (int i = 0; i < 100; i++) {
      s.fill(s.allocate(F64.TYPE, LENGTH), -1);
    }
  }

  @Test
  void buffersAreFreedBeforeAnAllocationFailsAndAViewKeepsItsOwn() {
    DeviceVector<F64> kept = s.upload(new double[] {1, 2}).reversed();
    dropMany();
    try (Scope _ = s.scope()) {
      dropMany();
    }
    assertThat(s.download(kept)).containsExactly(2, 1);
  }

  @Test
  void buffersDoNotPileUpWithNoLimit() {
    assumeNotSimulated();
    own.pool().setLimit(Long.MAX_VALUE);
    for (int i = 0; i < 64; i++) {
      s.allocate(I8.TYPE, 64 << 20);
    }
    assertThat(own.pool().usage().peakBytes()).isLessThan(1L << 30);
  }

  @Test
  void aJobThatClosesItsScopeIsSoonLeftAlone() {
    assumeNotSimulated();
    assumeTrue(own.properties().memoryBytes() >= 6L << 30);
    own.pool().setLimit(Long.MAX_VALUE);
    long held = 0;
    for (int run = 0; run < 5; run++) {
      try (Scope _ = s.scope()) {
        DeviceBuffer<I8> kept = s.allocate(I8.TYPE, 256 << 20);
        for (int i = 0; i < 7; i++) {
          s.allocate(I8.TYPE, 64 << 20);
        }
        held = own.pool().usage().usedBytes();
        kept.close();
      }
    }
    assertThat(held).isGreaterThanOrEqualTo((256L + 7 * 64) << 20);
  }

  @Test
  void matricesAndFactorsAreFreedButNotWhileAPartIsHeld() {
    assumeNotSimulated();
    DeviceBuffer<F64> ones = s.allocate(F64.TYPE, LENGTH);
    s.fill(ones, 1);
    DeviceBuffer<F64> kept = s.sparse().fromDiagonal(ones).values();
    DeviceMatrix<F64> identity = s.zeros(F64.TYPE, 400 * 400).asRowMajor(400, 400);
    s.fill(identity.diagonal(), 1);
    for (int i = 0; i < 50; i++) {
      s.sparse().fromDiagonal(ones);
      s.linalg().lu(identity);
    }
    assertThat(s.blas().asum(kept)).isEqualTo(LENGTH);
  }

  @Test
  void aGraphKeepsWhatItUses() {
    DeviceBuffer<F64> target = s.zeros(F64.TYPE, LENGTH);
    DeviceGraph graph = copyOfSevens(target);
    dropMany();
    graph.launch();
    assertThat(s.download(target)).containsOnly(7);
  }

  private DeviceGraph copyOfSevens(DeviceBuffer<F64> target) {
    DeviceBuffer<F64> source = s.allocate(F64.TYPE, LENGTH);
    s.fill(source, 7);
    return s.capture(() -> s.copy(source, target));
  }

  @Test
  void aBufferWhoseAddressWasHandedOutIsKept() {
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 100; i++) {
                s.allocate(F64.TYPE, LENGTH).address();
              }
            })
        .isInstanceOf(OutOfDeviceMemoryException.class);
  }
}
