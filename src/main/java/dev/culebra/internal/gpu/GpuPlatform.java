package dev.culebra.internal.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.DeviceProperties;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.VendorException;
import dev.culebra.internal.cuda.CudaRuntimeTable;
import dev.culebra.internal.cuda.NvrtcTable;
import dev.culebra.internal.gpu.GpuRuntime.Attribute;
import dev.culebra.internal.hip.HipRuntimeTable;
import dev.culebra.internal.hip.HiprtcTable;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A GPU vendor: where its tables come from, and which devices it has. */
public enum GpuPlatform {
  CUDA,
  HIP;

  private static final int NAME_BYTES = 256;

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  public Toolkit toolkit() {
    return this == CUDA ? Toolkit.CUDA : Toolkit.ROCM;
  }

  public boolean gpuSeemsPresent() {
    return toolkit().gpuSeemsPresent();
  }

  public List<NativeLibrary> libraries() {
    return this == CUDA
        ? List.of(
            NativeLibrary.CUDA_DRIVER,
            NativeLibrary.CUDA_RUNTIME,
            NativeLibrary.CUBLAS,
            NativeLibrary.CUSPARSE,
            NativeLibrary.NVRTC)
        : List.of(
            NativeLibrary.HIP_RUNTIME,
            NativeLibrary.HIPBLAS,
            NativeLibrary.HIPSPARSE,
            NativeLibrary.HIPRTC);
  }

  /** {@return the run-time compiler} It needs no GPU. */
  public RuntimeCompiler compiler() {
    return new RuntimeCompiler(this == CUDA ? new NvrtcTable() : new HiprtcTable());
  }

  private GpuRuntime loadRuntime() {
    if (this == HIP) {
      NativeLibrary.HIP_RUNTIME.load();
      return new HipRuntimeTable();
    }
    NativeLibrary.CUDA_DRIVER.load();
    NativeLibrary.CUDA_RUNTIME.load();
    return new CudaRuntimeTable();
  }

  public List<DeviceProperties> devices() {
    GpuRuntime runtime = loadRuntime();
    return IntStream.range(0, count(runtime)).mapToObj(i -> properties(runtime, i)).toList();
  }

  public GpuDevice open(int ordinal) {
    GpuRuntime runtime = loadRuntime();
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
          id + " has no stream-ordered memory pools, which Culebra needs");
    }
    return new GpuDevice(this, runtime, status, ordinal, properties(runtime, ordinal));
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
      throw new DeviceUnavailableException(none + ": " + e.getMessage());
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
