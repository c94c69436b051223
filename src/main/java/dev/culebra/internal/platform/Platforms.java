package dev.culebra.internal.platform;

import dev.culebra.CulebraException;
import dev.culebra.DeviceProperties;
import dev.culebra.DeviceUnavailableException;
import dev.culebra.PlatformReport;
import dev.culebra.internal.blas.BlasFamily;
import dev.culebra.internal.core.DeviceBackend;
import dev.culebra.internal.core.ExitGuard;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.fft.FftFamily;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.host.HostDevice;
import dev.culebra.internal.jvm.Log;
import dev.culebra.internal.krylov.Engine;
import dev.culebra.internal.linalg.LinalgFamily;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.multigrid.Hierarchy;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.sparse.SparseFamily;
import dev.culebra.internal.sparse.direct.Scaled;
import dev.culebra.internal.step.Job;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a device's id into a back end. */
public final class Platforms {
  public static final String HOST = HostDevice.ID;
  private static final Pattern GPU_ID = Pattern.compile("(cuda|hip):(\\d{1,9})");

  private Platforms() {}

  /** {@return every family of routines} */
  public static List<Family<?>> families() {
    return List.of(
        Job.STEPS,
        Evaluation.BACKEND,
        BlasFamily.BACKEND,
        SparseFamily.BACKEND,
        Scaled.FAMILY,
        LinalgFamily.BACKEND,
        FftFamily.BACKEND,
        PrimitiveFamily.BACKEND,
        Hierarchy.FAMILY,
        Engine.Maker.FAMILY);
  }

  public static DeviceBackend open(String id) {
    if (id.equals("auto")) {
      return openBest();
    }
    if (id.equals(HOST)) {
      return new HostDevice();
    }
    Matcher gpu = GPU_ID.matcher(id);
    if (!gpu.matches()) {
      throw new IllegalArgumentException(
          "'" + id + "' is no device; use auto, host, cuda:N or hip:N");
    }
    GpuPlatform platform = gpu.group(1).equals("cuda") ? GpuPlatform.CUDA : GpuPlatform.HIP;
    return ExitGuard.during(() -> platform.open(Integer.parseInt(gpu.group(2))));
  }

  private static DeviceBackend openBest() {
    DeviceBackend gpu =
        firstGpu(
            (platform, failure) -> {
              platform.toolkit().checkSettings();
              if (platform.gpuSeemsPresent()) {
                Log.LOGGER.log(Level.WARNING, "Passing over a GPU: " + failure.getMessage());
              }
            });
    return gpu != null ? gpu : new HostDevice();
  }

  public static DeviceBackend openGpu() {
    StringBuilder reasons = new StringBuilder("no GPU can be opened");
    DeviceBackend gpu = firstGpu((_, failure) -> reasons.append('\n').append(failure.getMessage()));
    if (gpu == null) {
      throw new DeviceUnavailableException(reasons.toString());
    }
    return gpu;
  }

  private static @Nullable DeviceBackend firstGpu(
      BiConsumer<GpuPlatform, CulebraException> onFailure) {
    for (GpuPlatform platform : GpuPlatform.values()) {
      try {
        return ExitGuard.during(() -> platform.open(0));
      } catch (CulebraException e) {
        onFailure.accept(platform, e);
      }
    }
    return null;
  }

  public static List<PlatformReport> survey() {
    List<PlatformReport> reports = new ArrayList<>();
    for (GpuPlatform platform : GpuPlatform.values()) {
      reports.add(report(platform.id(), platform::devices, platform.libraries()));
    }
    reports.add(
        report(
            HOST,
            () -> List.of(new HostDevice().properties()),
            List.of(NativeLibrary.CBLAS, NativeLibrary.LAPACK)));
    return List.copyOf(reports);
  }

  private static PlatformReport report(
      String name, Supplier<List<DeviceProperties>> finder, List<NativeLibrary> libraries) {
    List<DeviceProperties> devices = new ArrayList<>();
    List<String> loaded = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    attempt(() -> devices.addAll(finder.get()), problems);
    for (NativeLibrary library : libraries) {
      attempt(() -> loaded.add(library.describe()), problems);
    }
    return new PlatformReport(name, devices, loaded, problems);
  }

  private static void attempt(Runnable step, List<String> problems) {
    try {
      step.run();
    } catch (CulebraException e) {
      String problem = String.valueOf(e.getMessage());
      if (!problems.contains(problem)) {
        problems.add(problem);
      }
    }
  }
}
