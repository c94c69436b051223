package dev.culebra.internal.family;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Extension;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Vendor;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.load.NativeLibrary;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One family of routines: its back ends, its vendors' libraries and its kernels. Make it a
 * constant, and list it in {@code Platforms.families}.
 *
 * @param <B> the back ends' interface
 */
public final class Family<B> {
  private final Extension<B> key;
  private final Map<Vendor, NativeLibrary> libraries;
  private final Supplier<List<KernelSource>> kernels;

  /** A vendor's library, and the table of its functions. */
  public record Table<T>(NativeLibrary library, Supplier<T> maker) {}

  private Family(
      Function<HostStream, B> host,
      Function<GpuStream, B> gpu,
      Map<Vendor, NativeLibrary> libraries,
      Supplier<List<KernelSource>> kernels) {
    this.key =
        new Extension<>(
            queue ->
                queue instanceof GpuStream on ? gpu.apply(on) : host.apply((HostStream) queue));
    this.libraries = libraries;
    this.kernels = kernels;
  }

  /** {@return a family that calls no vendor's library} */
  public static <B> Family<B> of(
      Function<HostStream, B> host,
      Function<GpuStream, B> gpu,
      Supplier<List<KernelSource>> kernels) {
    return new Family<>(host, gpu, Map.of(), kernels);
  }

  /** {@return a family whose GPU back end gets its vendor's table} */
  public static <B, T> Family<B> of(
      Function<HostStream, B> host,
      BiFunction<GpuStream, T, B> gpu,
      Table<T> cuda,
      Table<T> hip,
      Supplier<List<KernelSource>> kernels) {
    return new Family<>(
        host,
        queue ->
            gpu.apply(queue, (queue.device().vendor() == Vendor.CUDA ? cuda : hip).maker.get()),
        Map.of(Vendor.CUDA, cuda.library, Vendor.HIP, hip.library),
        kernels);
  }

  /** {@return the back end of the call's queue} */
  public B on(Call call) {
    return call.extension(key);
  }

  public List<NativeLibrary> libraries(Vendor vendor) {
    return Stream.ofNullable(libraries.get(vendor)).toList();
  }

  /** {@return a sample of each form of its device code, for a build with no GPU to compile} */
  public List<KernelSource> kernels() {
    return kernels.get();
  }
}
