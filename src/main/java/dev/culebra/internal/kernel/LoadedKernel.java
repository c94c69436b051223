package dev.culebra.internal.kernel;

import dev.culebra.DeviceStream;
import dev.culebra.internal.Call;
import dev.culebra.internal.cache.DiskCache;
import dev.culebra.internal.cuda.KernelParameters;
import dev.culebra.internal.gpu.GpuDevice;
import dev.culebra.internal.gpu.GpuPlatform;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.gpu.RuntimeCompiler;
import dev.culebra.internal.primitives.gpu.HipccKernel;
import dev.culebra.kernel.Grid;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A user's kernel on one device. */
public record LoadedKernel(
    String name, GpuDevice device, MemorySegment function, List<Integer> parameterSizes) {
  private static final Pattern OWN_INCLUDE = Pattern.compile("#\\s*include\\s*(?:[^<\\s]|<[/.])");

  public static LoadedKernel compile(
      DeviceStream stream, String source, String name, List<String> options) {
    GpuDevice device = deviceOf(stream);
    RuntimeCompiler.Code code =
        compile(device.platform(), device.properties().architecture(), source, name, options);
    return load(stream, code.image(), code.symbols().getFirst(), name);
  }

  /** {@return the machine code, and the kernel's symbol} It needs no GPU. */
  public static RuntimeCompiler.Code compile(
      GpuPlatform platform, String architecture, String source, String name, List<String> options) {
    if ((source + name + options).indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "the source, name or an option holds a NUL, which would cut it short");
    }
    List<String> all = new ArrayList<>(options);
    platform.toolkit().install().includeFolders().forEach(folder -> all.add("-I" + folder));
    Supplier<RuntimeCompiler.Code> compiler =
        () ->
            HipccKernel.isNeeded(source, architecture)
                ? HipccKernel.compile(source, name, architecture, options)
                : platform.compiler().compile(name, source, architecture, all, List.of(name));
    if (OWN_INCLUDE.matcher(source).find() || options.stream().anyMatch(LoadedKernel::namesFiles)) {
      return compiler.get();
    }
    String version = platform.libraries().getLast().describe();
    String key = String.join("\0", version, architecture, String.join("\0", all), name, source);
    Path cached =
        DiskCache.get(
            key,
            ".bin",
            file -> {
              RuntimeCompiler.Code code = compiler.get();
              try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
                out.writeUTF(code.symbols().getFirst());
                out.write(code.image());
              }
            });
    try (DataInputStream in = new DataInputStream(Files.newInputStream(cached))) {
      String symbol = in.readUTF();
      return new RuntimeCompiler.Code(in.readAllBytes(), List.of(symbol));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean namesFiles(String option) {
    return option.startsWith("-I") || option.contains("include") || option.startsWith("-isystem");
  }

  public static LoadedKernel load(DeviceStream stream, byte[] image, String symbol, String name) {
    GpuDevice device = deviceOf(stream);
    CodeImage checked = CodeImage.of(image);
    try (Call call = Call.begin(stream)) {
      String key = DiskCache.hash(Base64.getEncoder().encodeToString(image));
      MemorySegment function =
          device.modules().function(device.modules().shared(key, () -> image), symbol);
      List<Integer> sizes =
          device.properties().architecture().startsWith("sm_")
              ? KernelParameters.sizes(function)
              : checked.amdParameterSizes(symbol);
      if (sizes.stream().mapToInt(size -> Math.ceilDiv(size, 16) * 16).sum() > Launch.MAX_BYTES) {
        throw new IllegalArgumentException(
            name
                + " has parameters of more than "
                + Launch.MAX_BYTES
                + " bytes, each rounded up to 16");
      }
      return new LoadedKernel(name, device, function, sizes);
    }
  }

  public void launch(Call call, Grid grid, List<MemorySegment> arguments) {
    if (!(call.backend() instanceof GpuStream stream) || !stream.device().equals(device)) {
      throw new IllegalArgumentException(name + " was made for another Device than this stream's");
    }
    if (grid.blocksX() > 0 && grid.blocksY() > 0 && grid.blocksZ() > 0) {
      Launch launch = stream.launch(function);
      arguments.forEach(launch::bytes);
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
