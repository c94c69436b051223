package dev.culebra.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.Device;
import dev.culebra.DeviceStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * The base of the conformance suite. It runs on the device that {@code -Dculebra.test.device}
 * names, the host by default, and fails if that device is absent.
 */
public abstract class DeviceTest {
  public static final String DEVICE_ID = chooseDevice();

  private static final long LIMIT = Long.getLong("culebra.test.limit", Long.MAX_VALUE);

  private static Device shared;

  protected Device device;
  protected DeviceStream stream;
  private long usedBefore;

  private static String chooseDevice() {
    if (Simulator.isChosen()) {
      Simulator.properties().forEach(System::setProperty);
      return Simulator.deviceId();
    }
    return System.getProperty("culebra.test.device", "host");
  }

  public static synchronized Device sharedDevice() {
    if (shared == null) {
      shared = Device.open(DEVICE_ID);
    }
    return shared;
  }

  @BeforeEach
  final void openStream() {
    device = sharedDevice();
    usedBefore = device.pool().usage().usedBytes();
    stream = device.newStream();
  }

  @AfterEach
  final void closeStream() {
    stream.close();
    // After a fault this throws, so the test that caused it is the one that fails.
    assertThat(device.pool().usage().usedBytes())
        .as("bytes in use after the test")
        .isEqualTo(usedBefore);
  }

  protected final void assumeGpu() {
    assumeTrue(device.isGpu(), "needs a GPU");
  }

  /** For a test that needs more of CUDA than the simulator has. */
  protected static void assumeNotSimulated() {
    assumeFalse(Simulator.isChosen(), "needs a real device");
  }

  /** For tests that take gigabytes or many seconds. */
  protected static void assumeLarge() {
    assumeTrue(isLarge(), "needs -Dculebra.test.large=true");
  }

  protected static boolean isLarge() {
    return Boolean.getBoolean("culebra.test.large");
  }

  /** Returns a count of elements, cut to {@code -Dculebra.test.limit} for a slow device. */
  public static int limited(int count) {
    return limited(count, 1);
  }

  /** The same, for things that each cost as much as so many elements. */
  public static int limited(int count, int cost) {
    return (int) Math.min(count, LIMIT / cost);
  }

  /** For a test whose point is its size. */
  protected static void assumeWithinLimit(long count) {
    assumeTrue(count <= LIMIT, "passes culebra.test.limit");
  }
}
