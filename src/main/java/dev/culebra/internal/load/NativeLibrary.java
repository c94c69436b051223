package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The libraries behind the generated bindings. Each is opened at most once, on first need, and
 * stays open. Any thread may use them.
 */
public enum NativeLibrary {
  CUDA_DRIVER(GpuLibraries::openDriver),
  CUDA_RUNTIME("CUDA runtime", Toolkit.CUDA, Component.CUDART),
  NVRTC("NVRTC", Toolkit.CUDA, Component.NVRTC),
  CUBLAS("cuBLAS", Toolkit.CUDA, Component.CUBLAS),
  CUSPARSE("cuSPARSE", Toolkit.CUDA, Component.CUSPARSE),
  CUSOLVER("cuSOLVER", Toolkit.CUDA, Component.CUSOLVER, "linalg()"),
  CUFFT("cuFFT", Toolkit.CUDA, Component.CUFFT, "fft()"),
  CUBLAS_LT("cuBLASLt", Toolkit.CUDA, Component.CUBLAS_LT),
  CUDSS(AddOn.CUDSS),
  NCCL(AddOn.NCCL),
  NVTX(() -> GpuLibraries.openEither("NVTX", Toolkit.CUDA, Component.NVTX, Component.NV_TOOLS_EXT)),
  HIP_RUNTIME("HIP runtime", Toolkit.ROCM, Component.AMDHIP),
  HIPRTC("hipRTC", Toolkit.ROCM, Component.HIPRTC),
  HIPBLAS("hipBLAS", Toolkit.ROCM, Component.HIPBLAS),
  HIPSPARSE("hipSPARSE", Toolkit.ROCM, Component.HIPSPARSE),
  HIPSOLVER("hipSOLVER", Toolkit.ROCM, Component.HIPSOLVER, "linalg()"),
  HIPFFT("hipFFT", Toolkit.ROCM, Component.HIPFFT, "fft()"),
  RCCL("RCCL", Toolkit.ROCM, Component.RCCL, "Rccl"),
  ROCTX(() -> GpuLibraries.openEither("rocTX", Toolkit.ROCM, Component.ROCTX, Component.ROCTX64)),
  CBLAS(HostBlas::open),
  LAPACK(() -> HostBlas.openLapack(CBLAS.opened.get()));

  @SuppressWarnings("ImmutableEnumChecker") // memoised
  private final Once<SharedObject> opened;

  private final @Nullable AddOn addOn;

  NativeLibrary(Supplier<SharedObject> opener) {
    this.opened = new Once<>(opener);
    this.addOn = null;
  }

  NativeLibrary(AddOn addOn) {
    this.opened = new Once<>(addOn::open);
    this.addOn = addOn;
  }

  NativeLibrary(String title, Toolkit toolkit, Component component) {
    this(() -> GpuLibraries.open(title, toolkit, component));
  }

  /** An optional library, which only {@code user} needs. */
  NativeLibrary(String title, Toolkit toolkit, Component component, String user) {
    this(() -> GpuLibraries.openOptional(title, toolkit, component, user));
  }

  /**
   * Opens the library unless it is open. Call this before touching its header class, which cannot
   * be initialised in a JVM that denies native access.
   *
   * @throws DeviceUnavailableException if it cannot be opened, with the same message each time
   */
  public void load() {
    opened.get();
  }

  /**
   * {@return whether the library can be opened} This loads it, if so. Asking again is cheap.
   *
   * @throws DeviceUnavailableException if it cannot, though a setting names its folder
   */
  public boolean available() {
    if (opened.succeeds()) {
      return true;
    }
    if (addOn != null && addOn.home().value().isPresent()) {
      load();
    }
    return false;
  }

  /** {@return the symbols that the bindings fit} The first {@code find} loads the library. */
  public SymbolLookup lookup() {
    return symbol -> refuses(symbol) ? Optional.empty() : opened.get().symbols().find(symbol);
  }

  /** {@return whether the library exports {@code symbol}} This loads the library. */
  public boolean has(String symbol) {
    return lookup().find(symbol).isPresent();
  }

  /** {@return whether the library has {@code symbol} in a form that the bindings do not fit} */
  public boolean refuses(String symbol) {
    SharedObject library = opened.get();
    return library.misfits().contains(symbol) && library.symbols().find(symbol).isPresent();
  }

  /** {@return the library's name, version and file} This loads the library. */
  public String describe() {
    return opened.get().description();
  }
}
