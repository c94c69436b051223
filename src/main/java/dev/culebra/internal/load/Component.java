package dev.culebra.internal.load;

import java.util.List;

/** One shared library of a toolkit, and what its file is called in each major version. */
enum Component {
  CUDART("cudart", "#", "#", "cudart64_#.dll"),
  NVRTC_BUILTINS("nvrtc-builtins", "#", "#", "nvrtc-builtins64_#*.dll"),
  NVRTC("nvrtc", "#", "#", "nvrtc64_#0_0.dll", NVRTC_BUILTINS),
  CUBLAS_LT("cublasLt", "#", "#", "cublasLt64_#.dll"),
  CUBLAS("cublas", "#", "#", "cublas64_#.dll", CUBLAS_LT),
  NVJITLINK("nvJitLink", "#", "#", "nvJitLink_#0_0.dll"),
  CUSPARSE("cusparse", "12", "12", "cusparse64_12.dll", NVJITLINK),
  CUSOLVER("cusolver", "11", "12", "cusolver64_%.dll", CUBLAS, CUSPARSE),
  CUFFT("cufft", "11", "12", "cufft64_%.dll", NVJITLINK, NVRTC),
  CUDSS("cudss", "0", "0", "cudss64_0.dll", CUBLAS),
  NCCL("nccl", "2", "2", "nccl.dll"),
  NVTX("nvtx3interop", "1", "1", "nvtx3interop.dll"),
  NV_TOOLS_EXT("nvToolsExt", "1", "1", "nvToolsExt64_1.dll"),

  HSA("hsa-runtime64", "1", "1", "hsa-runtime64.dll"),
  AMDHIP("amdhip64", "#", "#", "amdhip64_#.dll", HSA),
  HIPRTC("hiprtc", "#", "#", "hiprtc0#*.dll"),
  ROCBLAS("rocblas", "4", "5", "rocblas.dll", AMDHIP),
  HIPBLAS("hipblas", "2", "3", "hipblas.dll", ROCBLAS),
  ROCSPARSE("rocsparse", "1", "1", "rocsparse.dll", AMDHIP),
  HIPSPARSE("hipsparse", "1", "4", "hipsparse.dll", ROCSPARSE),
  ROCSOLVER("rocsolver", "0", "0", "rocsolver.dll", ROCBLAS),
  HIPSOLVER("hipsolver", "0", "1", "hipsolver.dll", ROCSOLVER),
  ROCFFT("rocfft", "0", "0", "rocfft.dll", AMDHIP, HIPRTC),
  HIPFFT("hipfft", "0", "0", "hipfft.dll", ROCFFT),
  RCCL("rccl", "1", "1", "rccl.dll", AMDHIP),
  ROCTX("rocprofiler-sdk-roctx", "0", "1", "rocprofiler-sdk-roctx.dll"),
  ROCTX64("roctx64", "4", "4", "roctx64.dll");

  private final String stem;
  private final String olderSoVersion;
  private final String newerSoVersion;
  private final String windowsName;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  private final List<Component> dependencies;

  /**
   * In a name, {@code #} stands for the toolkit's major version, and {@code %} for the library's.
   */
  Component(String stem, String older, String newer, String windowsName, Component... needs) {
    this.stem = stem;
    this.olderSoVersion = older;
    this.newerSoVersion = newer;
    this.windowsName = windowsName;
    this.dependencies = List.of(needs);
  }

  /** The libraries that this one pulls in, which must come from the same install. */
  List<Component> dependencies() {
    return dependencies;
  }

  /** What its packages are called, but for a prefix. */
  String stem() {
    return stem;
  }

  /** How the name of every version's file starts. */
  String prefix() {
    return Platform.WINDOWS ? stem : "lib" + stem + ".so.";
  }

  String fileName(Toolkit toolkit, int major) {
    String soVersion = major == toolkit.majors().getFirst() ? newerSoVersion : olderSoVersion;
    String name = Platform.WINDOWS ? windowsName : prefix() + soVersion;
    return name.replace("%", soVersion).replace("#", Integer.toString(major));
  }
}
