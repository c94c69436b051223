package dev.culebra.internal.platform;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceProperties;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.VendorException;
import dev.culebra.internal.cuda.CudaRuntimeTable;
import dev.culebra.internal.cuda.NvrtcTable;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuRuntime;
import dev.culebra.internal.gpu.GpuRuntime.Attribute;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.hip.HipRuntimeTable;
import dev.culebra.internal.hip.HiprtcTable;
import dev.culebra.internal.load.Install;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A GPU vendor: where its tables come from, and which devices it has. */
public enum GpuPlatform {
  CUDA(Vendor.CUDA, NativeLibrary.NVRTC, NativeLibrary.CUDA_DRIVER, NativeLibrary.CUDA_RUNTIME),
  HIP(Vendor.HIP, NativeLibrary.HIPRTC, NativeLibrary.HIP_RUNTIME);

  /** The oldest compute capability that each major version of CUDA has code for. */
  private static final Map<Integer, Integer> OLDEST_GPU = Map.of(12, 50, 13, 75);

  private static final String USE_CUDA_12 =
      "Install CUDA 12 (with conda, add cuda-version=12), and name it in CULEBRA_CUDA_HOME.";

  private static final int NAME_BYTES = 256;

  private final Vendor vendor;
  private final NativeLibrary compiler;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<NativeLibrary> runtimeLibraries;

  GpuPlatform(Vendor vendor, NativeLibrary compiler, NativeLibrary... runtimeLibraries) {
    this.vendor = vendor;
    this.compiler = compiler;
    this.runtimeLibraries = List.of(runtimeLibraries);
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Toolkit toolkit() {
    return vendor.toolkit();
  }

  public boolean gpuSeemsPresent() {
    return toolkit().gpuSeemsPresent();
  }

  public List<NativeLibrary> libraries() {
    List<NativeLibrary> all = new ArrayList<>(runtimeLibraries);
    Platforms.families().forEach(family -> all.addAll(family.libraries(vendor)));
    all.add(compiler);
    return all;
  }

  /** {@return the run-time compiler} It needs no GPU. */
  public RuntimeCompiler compiler() {
    return new RuntimeCompiler(this == CUDA ? new NvrtcTable() : new HiprtcTable());
  }

  private GpuRuntime loadRuntime() {
    runtimeLibraries.forEach(NativeLibrary::load);
    return this == CUDA ? new CudaRuntimeTable() : new HipRuntimeTable();
  }

  public List<DeviceProperties> devices() {
    GpuRuntime runtime = loadRuntime();
    return IntStream.range(0, count(runtime)).mapToObj(i -> properties(runtime, i)).toList();
  }

  public GpuDevice open(int ordinal) {
    HeadStart.search(toolkit());
    GpuRuntime runtime = loadRuntime();
    HeadStart.prepare(runtime);
    int count = count(runtime);
    String id = id() + ":" + ordinal;
    if (ordinal >= count) {
      throw new DeviceUnavailableException(
          "there is no " + id + "; the last GPU is " + id() + ":" + (count - 1));
    }
    GpuStatus status = new GpuStatus(runtime, id);
    status.checkAlive();
    if (attribute(runtime, Attribute.MEMORY_POOLS, ordinal) == 0) {
      throw new DeviceUnavailableException(
          id
              + " has no stream-ordered memory pools, which Culebra needs. On a virtual GPU, enable"
              + " unified memory or use a whole GPU; on Windows, leave TCC mode for WDDM or MCDM");
    }
    DeviceProperties properties = properties(runtime, ordinal);
    if (this == CUDA) {
      requireKnownToToolkit(properties);
    }
    return new GpuDevice(vendor, this::compiler, runtime, status, ordinal, properties);
  }

  private void requireKnownToToolkit(DeviceProperties gpu) {
    Install install = toolkit().install();
    int capability = Vendor.capability(gpu.architecture());
    if (capability < Objects.requireNonNull(OLDEST_GPU.get(install.major()))) {
      throw new DeviceUnavailableException(
          "%s is a %s (%s), which is too old for %s. %s"
              .formatted(
                  gpu.id(),
                  gpu.name(),
                  gpu.architecture(),
                  install,
                  capability < Collections.min(OLDEST_GPU.values())
                      ? "Culebra needs sm_50 or later."
                      : USE_CUDA_12));
    }
  }

  private int count(GpuRuntime runtime) {
    String none = "no " + (this == CUDA ? "NVIDIA" : "AMD") + " GPU can be used";
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      new GpuStatus(runtime, id()).check(runtime.getDeviceCount(count), "GetDeviceCount");
      if (count.get(JAVA_INT, 0) == 0) {
        throw new DeviceUnavailableException(none + ": the driver lists none");
      }
      return count.get(JAVA_INT, 0);
    } catch (VendorException e) {
      String remedy =
          e.status().equals("cudaErrorInsufficientDriver")
              ? "\nThe driver is older than %s needs: 580 for CUDA 13, and 525 for CUDA 12."
                      .formatted(toolkit().install())
                  + " Update it, or else: "
                  + USE_CUDA_12
              : "";
      throw new DeviceUnavailableException(none + ": " + e.getMessage() + remedy);
    }
  }

  private DeviceProperties properties(GpuRuntime runtime, int ordinal) {
    GpuStatus status = new GpuStatus(runtime, id());
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(NAME_BYTES);
      MemorySegment memory = arena.allocate(JAVA_LONG);
      status.checkModule(runtime.deviceGetName(name, NAME_BYTES - 1, ordinal), "DeviceGetName");
      status.checkModule(runtime.deviceTotalMem(memory, ordinal), "DeviceTotalMem");
      return new DeviceProperties(
          id() + ":" + ordinal,
          name.getString(0),
          runtime.architecture(arena, ordinal),
          memory.get(JAVA_LONG, 0),
          attribute(runtime, Attribute.PROCESSORS, ordinal),
          attribute(runtime, Attribute.WARP_SIZE, ordinal),
          attribute(runtime, Attribute.MAX_THREADS_PER_BLOCK, ordinal),
          attribute(runtime, Attribute.SHARED_MEMORY_PER_BLOCK, ordinal));
    }
  }

  private int attribute(GpuRuntime runtime, Attribute attribute, int ordinal) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment value = arena.allocate(JAVA_INT);
      new GpuStatus(runtime, id())
          .check(runtime.deviceGetAttribute(value, attribute, ordinal), "DeviceGetAttribute");
      return value.get(JAVA_INT, 0);
    }
  }
}
