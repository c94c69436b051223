package dev.culebra.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.culebra.DeviceBuffer;
import dev.culebra.F64;
import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.ffi.cuda.Cublas;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** jextract's handles with no checks: cuBLAS's on a GPU, and OpenBLAS's on the host. */
final class BarePeer implements Peer {
  /** Only for memory and the stream. */
  private final CulebraPeer memory;

  private final Arena arena = Arena.ofAuto();
  private final MemorySegment alpha = Arena.global().allocate(JAVA_DOUBLE);
  private final MemorySegment zero = Arena.global().allocate(JAVA_DOUBLE);
  private final boolean onGpu;
  private MemorySegment handle = MemorySegment.NULL;

  BarePeer(String deviceId) {
    memory = new CulebraPeer(deviceId);
    onGpu = memory.stream.device().isGpu();
    if (onGpu) {
      MemorySegment out = arena.allocate(ADDRESS);
      check(Cublas.cublasCreate_v2(out));
      handle = out.get(ADDRESS, 0);
      check(Cublas.cublasSetStream_v2(handle, memory.stream.nativeHandle()));
    }
  }

  static void check(int status) {
    if (status != 0) {
      throw new IllegalStateException("a vendor's call failed with status " + status);
    }
  }

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "axpy" -> axpy();
      case "gemv" -> gemv(CulebraPeer.size(name));
      case "gemm" -> hostGemm(CulebraPeer.size(name));
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private Work axpy() {
    MemorySegment x = memory.doubles(Data.SMALL_VECTOR, 1).address();
    DeviceBuffer<F64> output = memory.doubles(Data.SMALL_VECTOR, 2);
    MemorySegment y = output.address();
    return memory.work(
        count -> {
          for (int i = 0; i < count; i++) {
            alpha.set(JAVA_DOUBLE, 0, Data.alpha(i));
            check(Cublas.cublasDaxpy_v2(handle, Data.SMALL_VECTOR, alpha, x, 1, y, 1));
          }
        },
        output);
  }

  private Work gemv(int n) {
    MemorySegment a = memory.doubles(n * n, 1).address();
    MemorySegment x = memory.doubles(n, 2).address();
    DeviceBuffer<F64> output = memory.stream.zeros(F64.TYPE, n);
    MemorySegment y = output.address();
    return memory.work(
        count -> {
          for (int i = 0; i < count; i++) {
            if (onGpu) {
              alpha.set(JAVA_DOUBLE, 0, Data.alpha(i));
              check(
                  Cublas.cublasDgemv_v2(
                      handle, Cublas.CUBLAS_OP_N(), n, n, alpha, a, n, x, 1, zero, y, 1));
            } else {
              Cblas.cblas_dgemv(
                  Cblas.CblasColMajor(),
                  Cblas.CblasNoTrans(),
                  n,
                  n,
                  Data.alpha(i),
                  a,
                  n,
                  x,
                  1,
                  0,
                  y,
                  1);
            }
          }
        },
        output);
  }

  private Work hostGemm(int n) {
    MemorySegment a = memory.doubles(n * n, 1).address();
    MemorySegment b = memory.doubles(n * n, 2).address();
    DeviceBuffer<F64> c = memory.stream.zeros(F64.TYPE, (long) n * n);
    int plain = Cblas.CblasNoTrans();
    return memory.work(
        count -> {
          for (int i = 0; i < count; i++) {
            Cblas.cblas_dgemm(
                Cblas.CblasColMajor(), plain, plain, n, n, n, 1, a, n, b, n, 0, c.address(), n);
          }
        },
        c);
  }

  @Override
  public void release() {
    memory.release();
  }

  @Override
  public void close() {
    if (onGpu) {
      check(Cublas.cublasDestroy_v2(handle));
    }
    memory.close();
  }
}
