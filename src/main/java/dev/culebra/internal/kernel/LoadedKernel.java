package dev.culebra.internal.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.culebra.DeviceStream;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.cuda.KernelParameters;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.kernel.Grid;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A user's kernel on one device.
 *
 * @param parameterSizes null where the driver is too old to tell
 * @param parameters empty unless NVRTC or hipRTC compiled its source
 */
public record LoadedKernel(
    String name,
    GpuDevice device,
    MemorySegment function,
    @Nullable List<Integer> parameterSizes,
    List<Parameter> parameters) {
  private static final Pattern OWN_INCLUDE = Pattern.compile("#\\s*include\\s*(?:[^<\\s]|<[/.])");

  public static LoadedKernel compile(
      DeviceStream stream, String source, String name, List<String> options) {
    GpuDevice device = deviceOf(stream);
    RuntimeCompiler.Code code =
        compile(
            device.vendor(),
            device.compiler(),
            device.properties().architecture(),
            source,
            name,
            options);
    List<Parameter> parameters =
        code.symbols().size() > 1 ? Parameter.read(code.symbols().get(1)) : List.of();
    return load(stream, code.image(), code.symbols().getFirst(), name, parameters);
  }

  /** {@return the machine code, the kernel's symbol, and that of its probe} It needs no GPU. */
  public static RuntimeCompiler.Code compile(
      Vendor vendor,
      RuntimeCompiler runtimeCompiler,
      String architecture,
      String source,
      String name,
      List<String> options) {
    if ((source + name + options).indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "the source, name or an option holds a NUL, which would cut it short");
    }
    List<String> all = new ArrayList<>(options);
    vendor.toolkit().install().includeFolders().forEach(folder -> all.add("-I" + folder));
    Supplier<RuntimeCompiler.Code> compiler =
        () ->
            HipccKernel.isNeeded(source, architecture)
                ? HipccKernel.compile(source, name, architecture, options)
                : runtimeCompiler.compile(
                    name,
                    source + "\n" + Parameter.PROBE,
                    architecture,
                    all,
                    List.of(name, Parameter.probeOf(name)));
    if (OWN_INCLUDE.matcher(source).find() || options.stream().anyMatch(LoadedKernel::namesFiles)) {
      return compiler.get();
    }
    String version = runtimeCompiler.describe();
    String key =
        String.join(
            "\0", Parameter.PROBE, version, architecture, String.join("\0", all), name, source);
    // The symbols, a zero byte, and the image.
    byte[] cached =
        DiskCache.get(
            key,
            () -> {
              RuntimeCompiler.Code code = compiler.get();
              byte[] symbol = (String.join(" ", code.symbols()) + '\0').getBytes(UTF_8);
              return ByteBuffer.allocate(symbol.length + code.image().length)
                  .put(symbol)
                  .put(code.image())
                  .array();
            });
    String symbol = MemorySegment.ofArray(cached).getString(0);
    return new RuntimeCompiler.Code(
        Arrays.copyOfRange(cached, symbol.getBytes(UTF_8).length + 1, cached.length),
        List.of(symbol.split(" ")));
  }

  private static boolean namesFiles(String option) {
    return option.startsWith("-I") || option.contains("include") || option.startsWith("-isystem");
  }

  public static LoadedKernel load(
      DeviceStream stream, byte[] image, String symbol, String name, List<Parameter> parameters) {
    GpuDevice device = deviceOf(stream);
    CodeImage checked = CodeImage.of(image);
    try (Call call = Call.begin(stream)) {
      MemorySegment function = device.modules().function(image, symbol);
      List<Integer> sizes =
          Vendor.isNvidia(device.properties().architecture())
              ? KernelParameters.sizes(function)
              : checked.amdParameterSizes(symbol);
      requireRoom(name, sizes == null ? List.of() : sizes);
      return new LoadedKernel(name, device, function, sizes, parameters);
    }
  }

  private static void requireRoom(String name, List<Integer> sizes) {
    if (sizes.stream().mapToLong(size -> Math.ceilDiv(size, 16) * 16L).sum() > Launch.MAX_BYTES) {
      throw new IllegalArgumentException(
          name
              + " has parameters of more than "
              + Launch.MAX_BYTES
              + " bytes, each rounded up to 16");
    }
  }

  public void launch(Call call, Grid grid, List<MemorySegment> arguments) {
    if (!(call.backend() instanceof GpuStream stream) || !stream.device().equals(device)) {
      throw new IllegalArgumentException(name + " was made for another Device than this stream's");
    }
    if (grid.blocksX() > 0 && grid.blocksY() > 0 && grid.blocksZ() > 0) {
      Launch launch = stream.launch(function);
      if (parameterSizes == null) {
        requireRoom(name, arguments.stream().map(value -> (int) value.byteSize()).toList());
      }
      arguments.forEach(launch::bytes);
      if (parameterSizes == null) {
        launch.padded();
      }
      launch.run(
          grid.blocksX(),
          grid.blocksY(),
          grid.blocksZ(),
          grid.threadsX(),
          grid.threadsY(),
          grid.threadsZ(),
          grid.sharedBytes());
    }
  }

  private static GpuDevice deviceOf(DeviceStream stream) {
    try (Call call = Call.begin(stream)) {
      if (call.backend() instanceof GpuStream gpu) {
        return gpu.device();
      }
      throw new UnsupportedOperationException("a kernel needs a GPU, and this is the host");
    }
  }
}
