package dev.culebra.internal.load;

import dev.culebra.DeviceUnavailableException;
import java.lang.foreign.SymbolLookup;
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
  HIP_RUNTIME("HIP runtime", Toolkit.ROCM, Component.AMDHIP),
  HIPRTC("hipRTC", Toolkit.ROCM, Component.HIPRTC),
  HIPBLAS("hipBLAS", Toolkit.ROCM, Component.HIPBLAS),
  HIPSPARSE("hipSPARSE", Toolkit.ROCM, Component.HIPSPARSE),
  HIPSOLVER("hipSOLVER", Toolkit.ROCM, Component.HIPSOLVER, "linalg()"),
  HIPFFT("hipFFT", Toolkit.ROCM, Component.HIPFFT, "fft()"),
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
   * {@return whether the library can be opened} This loads it, if so.
   *
   * @throws DeviceUnavailableException if it cannot, though a setting names its folder
   */
  public boolean available() {
    try {
      load();
      return true;
    } catch (DeviceUnavailableException e) {
      if (addOn != null && addOn.home().value().isPresent()) {
        throw e;
      }
      return false;
    }
  }

  /** {@return the library's symbols} The first {@code find} loads the library. */
  public SymbolLookup lookup() {
    return symbol -> opened.get().symbols().find(symbol);
  }

  /** {@return whether the library exports {@code symbol}} This loads the library. */
  public boolean has(String symbol) {
    return lookup().find(symbol).isPresent();
  }

  /** {@return the library's name, version and file} This loads the library. */
  public String describe() {
    return opened.get().description();
  }
}
