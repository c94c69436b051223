package dev.culebra.internal.load;

import static java.lang.foreign.MemorySegment.NULL;

import dev.culebra.CulebraException;
import dev.culebra.Device;
import dev.culebra.ffi.cuda.Cublas;
import dev.culebra.ffi.cuda.CudaRuntime;
import dev.culebra.ffi.cuda.Cusparse;
import dev.culebra.ffi.hip.Hipblas;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

/** The child JVM of the loading tests: takes each step, and prints its outcome on one line. */
final class LoadProbe {
  private LoadProbe() {}

  public static void main(String[] steps) {
    for (String step : steps) {
      try {
        System.out.println(take(step));
      } catch (CulebraException e) {
        System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage().replace('\n', ' '));
      }
    }
  }

  private static Object take(String step) {
    if (step.startsWith("/")) {
      return SymbolLookup.libraryLookup(step, Arena.global()) != null;
    }
    return switch (step) {
      case "cuda:0" -> Device.open(step);
      case "best" -> Device.open();
      case "root" -> Toolkit.CUDA.install().root();
      case "includes" -> Toolkit.CUDA.install().includeFolders();
      case "constant" -> Cublas.CUBLAS_OP_T();
      case "mapped" -> Platform.mappedFiles("libcu");
      case "cublasCreate" -> Cublas.cublasCreate_v2(NULL);
      case "properties" -> CudaRuntime.cudaGetDeviceProperties(NULL, 0);
      case "hasCudss" -> NativeLibrary.CUDSS.available();
      case "spmv" -> Cusparse.cusparseSpMV(NULL, 0, NULL, NULL, NULL, NULL, NULL, 0, 0, NULL);
      case "scalEx" -> Hipblas.hipblasScalEx_64(NULL, 0, NULL, 0, NULL, 0, 0, 0);
      case "hipblasCreate" -> Hipblas.hipblasCreate(NULL);
      default -> NativeLibrary.valueOf(step).describe();
    };
  }
}
