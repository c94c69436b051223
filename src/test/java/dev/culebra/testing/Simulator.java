package dev.culebra.testing;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.load.NativeLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A GPU that runs on the CPU, behind CUDA's or HIP's own interfaces: see {@code
 * simulator/simulator.h}. The library's whole GPU layer runs on it, kernels included, which g++
 * compiles.
 */
public final class Simulator {
  /**
   * Marks the tests that can run on it, as the device {@code simulated} or {@code simulated-hip}.
   */
  public static final String TAG = "simulated";

  private static final List<String> HEADERS = List.of("simulator.h", "numbers.h", "device.h");
  private static final List<String> SOURCES =
      List.of(
          "streams.cpp",
          "memory.cpp",
          "kernels.cpp",
          "compiler.cpp",
          "blas.cpp",
          "sparse.cpp",
          "direct.cpp");
  private static final String CHOICE = System.getProperty("culebra.test.device", "");
  private static final boolean AMD = CHOICE.equals(TAG + "-hip");
  private static final List<String> LIBRARIES =
      AMD
          ? List.of("libamdhip64.so.7", "libhipblas.so.3", "libhipsparse.so.4", "libhiprtc.so.7")
          : List.of(
              "libcudart.so.13",
              "libcublas.so.13",
              "libcusparse.so.12",
              "libcudss.so.0",
              "libnvrtc.so.13");

  private static final Map<String, MethodHandle> HANDLES = new ConcurrentHashMap<>();

  private Simulator() {}

  public static boolean isChosen() {
    return AMD || CHOICE.equals(TAG);
  }

  static String deviceId() {
    return AMD ? "hip:0" : "cuda:0";
  }

  public static void assumeCuda() {
    assumeTrue(CHOICE.equals(TAG), "needs -Dculebra.test.device=simulated");
  }

  public static void assume() {
    assumeTrue(isChosen(), "needs a simulated device");
  }

  /** Returns the properties that make a JVM find it in place of a toolkit. It is built once. */
  public static synchronized Map<String, String> properties(String... flags) {
    try {
      Map<String, String> files = new TreeMap<>();
      for (String name : Stream.concat(HEADERS.stream(), SOURCES.stream()).toList()) {
        try (InputStream in =
            Simulator.class.getResourceAsStream("/dev/culebra/simulator/" + name)) {
          String text = new String(in.readAllBytes(), UTF_8);
          files.put(name, AMD && SOURCES.contains(name) ? withHipsNames(text) : text);
        }
      }
      Path home =
          Path.of("target", "simulator", DiskCache.hash(files + Arrays.toString(flags)))
              .toAbsolutePath();
      if (!Files.exists(home.resolve(LIBRARIES.getLast()))) {
        build(Files.createDirectories(home), files, flags);
      }
      return Map.of(
          AMD ? "culebra.rocm.home" : "culebra.cuda.home",
          home.toString(),
          "culebra.cuda.driver",
          home.resolve("libcuda.so.1").toString(),
          AMD ? "culebra.hipcc" : "culebra.nvcc",
          "absent",
          "culebra.cache",
          home.resolve("cache").toString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static String withHipsNames(String source) {
    return source
        .replace("_v2", "")
        .replace("HostAlloc", "HostMalloc")
        .replace("FreeHost", "HostFree")
        .replace("cuLaunch", "cuModuleLaunch")
        .replace("GetStatusName", "StatusToString")
        .replace("GetCUBIN", "GetCode")
        .replace("nvrtc", "hiprtc")
        .replaceAll("\\bcu(da)?(?=[A-Z]|blas|sparse)", "hip");
  }

  private static void build(Path home, Map<String, String> files, String... flags)
      throws IOException, InterruptedException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.writeString(home.resolve(file.getKey()), file.getValue());
    }
    Path driver = home.resolve("libcuda.so.1");
    List<String> command = new ArrayList<>(List.of("g++", "-std=c++17", "-O1", "-shared", "-fPIC"));
    command.addAll(List.of("-Wl,-soname,libcuda.so.1", "-DHOME_FOLDER=\"" + home + "\""));
    command.add("-DAMD=" + (AMD ? 1 : 0));
    command.addAll(List.of(flags));
    command.addAll(SOURCES);
    command.addAll(List.of("-o", driver.toString()));
    Command.run(new ProcessBuilder(command).directory(home.toFile())).succeeded();
    for (String library : LIBRARIES) {
      CCompiler.library(
          home.resolve(library), "", "-Wl,--no-as-needed,-rpath," + home, driver.toString());
    }
  }

  /** Calls one of its own functions, all of which take and give 64-bit integers. */
  public static long call(String function, long... arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments.length];
    Arrays.fill(layouts, JAVA_LONG);
    MethodHandle handle =
        HANDLES.computeIfAbsent(
            function,
            _ ->
                Linker.nativeLinker()
                    .downcallHandle(
                        (AMD ? NativeLibrary.HIP_RUNTIME : NativeLibrary.CUDA_DRIVER)
                            .lookup()
                            .find("sim_" + function)
                            .orElseThrow(),
                        FunctionDescriptor.of(JAVA_LONG, layouts))
                    .asSpreader(long[].class, arguments.length));
    try {
      return (long) handle.invokeExact(arguments);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }
}
