package dev.culebra;

import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.DeviceCore;
import dev.culebra.internal.jvm.Log;
import dev.culebra.internal.platform.Platforms;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A GPU, or the host's CPU standing in for one.
 *
 * {@snippet :
 * try (Device device = Device.open();
 *     DeviceStream stream = device.newStream()) {
 *   DeviceBuffer<F64> x = stream.upload(new double[] {3, 4});
 *   double norm = stream.blas().nrm2(x);
 * }
 * }
 *
 * <p>Whoever opens a device owns it, and it owns its streams. Any thread may use it. Opening is
 * slow, so share one: two instances for the same GPU have separate pools and cannot use each
 * other's buffers.
 */
public final class Device implements AutoCloseable {
  private static final Cleaner LEAK_REPORTER = Cleaner.create();

  /** It is loaded by name, so a tool that minimises a jar needs this mention to keep it. */
  @SuppressWarnings("UnusedVariable")
  private static final Class<?> ACCESS = RootAccess.class;

  private final DeviceCore core;
  private final MemoryPool pool;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Device(DeviceBackend backend) {
    core = new DeviceCore(backend);
    pool = new MemoryPool(core);
    LEAK_REPORTER.register(core, leakReport(core.toString(), closed));
  }

  private static Runnable leakReport(String id, AtomicBoolean closed) {
    return () -> {
      if (!closed.get()) {
        Log.LOGGER.log(Level.WARNING, "Leak: device " + id + " was never closed");
      }
    };
  }

  /**
   * Opens the first NVIDIA GPU, or else the first AMD GPU, or else the host. If there is a GPU that
   * cannot be opened, a warning is logged with the reason. It blocks while the libraries load.
   *
   * @throws DeviceUnavailableException if a setting such as {@code CULEBRA_CUDA_HOME} names a
   *     broken install
   */
  public static Device open() {
    return open("auto");
  }

  /**
   * Opens {@code cuda:N}, {@code hip:N} or {@code host}, and nothing in its place; {@code auto} is
   * {@link #open()}. It blocks while the libraries load.
   *
   * @throws IllegalArgumentException if {@code id} has none of those forms
   * @throws DeviceUnavailableException if there is no such device, or its libraries are missing
   */
  public static Device open(String id) {
    return new Device(Platforms.open(id));
  }

  /**
   * Opens the first NVIDIA GPU, or else the first AMD GPU. It blocks while the libraries load.
   *
   * @throws DeviceUnavailableException if neither can be opened
   */
  public static Device openGpu() {
    return new Device(Platforms.openGpu());
  }

  /**
   * {@return the devices and libraries of CUDA, HIP and the host} It loads every library it finds.
   * It blocks.
   */
  public static List<PlatformReport> survey() {
    return Platforms.survey();
  }

  /** {@return what {@link #open(String)} takes for this device, such as {@code cuda:0}} */
  public String id() {
    return properties().id();
  }

  /** {@return whether this is a GPU, and not the host} */
  public boolean isGpu() {
    return !id().equals(Platforms.HOST);
  }

  /** {@return its name, memory and shape} */
  public DeviceProperties properties() {
    return core.backend().properties();
  }

  /** {@return its memory pool} */
  public MemoryPool pool() {
    return pool;
  }

  /**
   * {@return a new stream} Streams are cheap, since they share the vendors' handles. It does not
   * block.
   *
   * @throws IllegalStateException if the device is closed
   */
  public DeviceStream newStream() {
    return new DeviceStream(this, core.newStream());
  }

  /**
   * {@return a stream that queues work on another library's {@code cudaStream_t} or {@code
   * hipStream_t}} Closing it leaves the handle to its owner. <b>Unchecked:</b> the handle must be a
   * live stream of this GPU until then, or the JVM may crash. It does not block.
   *
   * @throws UnsupportedOperationException on the host, which has no such handles
   * @throws IllegalStateException if the device is closed
   */
  public DeviceStream wrapStream(MemorySegment handle) {
    return new DeviceStream(this, core.wrapStream(MemorySegment.ofAddress(handle.address())));
  }

  /**
   * {@return a range that NVIDIA's or AMD's profilers show under {@code name}, until it is closed}
   * On the host, and where the install has no NVTX or rocTX, it does nothing. It does not block,
   * but for opening that library.
   */
  public ProfilerRange range(String name) {
    Runnable end = core.backend().startRange(Objects.requireNonNull(name, "name"));
    return end == null ? ProfilerRange.NONE : new ProfilerRange(end);
  }

  /**
   * Waits for its streams, closes them, and frees its memory. If another library still holds an
   * exported array, the device's pool goes when it lets go. Closing again does nothing.
   *
   * @throws IllegalStateException from inside a call on one of its streams
   */
  @Override
  public void close() {
    try {
      core.close();
    } finally {
      closed.set(core.hasEnded());
    }
  }

  @Override
  public String toString() {
    return id() + " (" + properties().name() + ")";
  }
}
