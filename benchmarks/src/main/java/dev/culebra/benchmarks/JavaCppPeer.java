package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.BarePeer.check;
import static org.bytedeco.cuda.global.cublas.CUBLAS_OP_N;
import static org.bytedeco.cuda.global.cublas.cublasCreate_v2;
import static org.bytedeco.cuda.global.cublas.cublasDaxpy_v2;
import static org.bytedeco.cuda.global.cublas.cublasDgemm_v2;
import static org.bytedeco.cuda.global.cublas.cublasDgemv_v2;
import static org.bytedeco.cuda.global.cublas.cublasSetStream_v2;
import static org.bytedeco.cuda.global.cudart.cudaFree;
import static org.bytedeco.cuda.global.cudart.cudaMalloc;
import static org.bytedeco.cuda.global.cudart.cudaMemcpy;
import static org.bytedeco.cuda.global.cudart.cudaMemcpyDefault;
import static org.bytedeco.cuda.global.cudart.cudaStreamCreateWithFlags;
import static org.bytedeco.cuda.global.cudart.cudaStreamNonBlocking;
import static org.bytedeco.cuda.global.cudart.cudaStreamSynchronize;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.bytedeco.cuda.cublas.cublasContext;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.javacpp.DoublePointer;

/** JavaCPP's presets. Native copies of scalars and arrays are made once and reused. */
final class JavaCppPeer implements Peer {
  private final cublasContext handle = new cublasContext();
  private final CUstream_st stream = new CUstream_st();
  private final DoublePointer alpha = new DoublePointer(1L);
  private final DoublePointer zero = new DoublePointer(1L).put(0.0);
  private final List<Runnable> cleanups = new ArrayList<>();

  JavaCppPeer() {
    check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    check(cublasCreate_v2(handle));
    check(cublasSetStream_v2(handle, stream));
  }

  @Override
  public Work open(List<String> name) {
    return switch (name.getFirst()) {
      case "axpy" -> axpy();
      case "gemv" -> gemv(CulebraPeer.size(name));
      case "gemm" -> gemm(CulebraPeer.size(name));
      case "upload" -> transfer(true);
      case "download" -> transfer(false);
      default -> throw new IllegalArgumentException("no such work: " + name);
    };
  }

  private DoublePointer upload(double[] values) {
    DoublePointer device = new DoublePointer();
    check(cudaMalloc(device, bytes(values)));
    cleanups.add(() -> check(cudaFree(device)));
    try (DoublePointer host = new DoublePointer(values)) {
      check(cudaMemcpy(device, host, bytes(values), cudaMemcpyDefault));
    }
    check(cudart.cudaDeviceSynchronize());
    return device;
  }

  private static long bytes(double[] values) {
    return (long) values.length * Double.BYTES;
  }

  private Work work(IntConsumer loop, DoublePointer output, int length) {
    return Peer.work(
        loop,
        () -> check(cudaStreamSynchronize(stream)),
        () -> {
          double[] all = new double[length];
          try (DoublePointer host = new DoublePointer((long) length)) {
            check(cudaMemcpy(host, output, bytes(all), cudaMemcpyDefault));
            host.get(all);
          }
          return Data.digest(all);
        });
  }

  private Work axpy() {
    DoublePointer x = upload(Data.doubles(Data.SMALL_VECTOR, 1));
    DoublePointer y = upload(Data.doubles(Data.SMALL_VECTOR, 2));
    return work(
        count -> {
          for (int i = 0; i < count; i++) {
            check(cublasDaxpy_v2(handle, Data.SMALL_VECTOR, alpha.put(Data.alpha(i)), x, 1, y, 1));
          }
        },
        y,
        Data.SMALL_VECTOR);
  }

  private Work gemv(int n) {
    DoublePointer a = upload(Data.doubles(n * n, 1));
    DoublePointer x = upload(Data.doubles(n, 2));
    DoublePointer y = upload(new double[n]);
    return work(
        count -> {
          for (int i = 0; i < count; i++) {
            check(
                cublasDgemv_v2(
                    handle, CUBLAS_OP_N, n, n, alpha.put(Data.alpha(i)), a, n, x, 1, zero, y, 1));
          }
        },
        y,
        n);
  }

  private Work gemm(int n) {
    DoublePointer a = upload(Data.doubles(n * n, 1));
    DoublePointer b = upload(Data.doubles(n * n, 2));
    DoublePointer c = upload(new double[n * n]);
    return work(
        count -> {
          for (int i = 0; i < count; i++) {
            check(
                cublasDgemm_v2(
                    handle,
                    CUBLAS_OP_N,
                    CUBLAS_OP_N,
                    n,
                    n,
                    n,
                    alpha.put(1.0),
                    a,
                    n,
                    b,
                    n,
                    zero,
                    c,
                    n));
          }
        },
        c,
        n * n);
  }

  /** The presets take no Java array for a {@code void*}, so it passes through native memory. */
  private Work transfer(boolean up) {
    double[] values = Data.doubles(Data.TRANSFER_LENGTH, 1);
    double[] empty = new double[values.length];
    DoublePointer device = upload(up ? empty : values);
    DoublePointer staging = new DoublePointer((long) values.length);
    cleanups.add(staging::close);
    IntConsumer loop =
        count -> {
          for (int i = 0; i < count; i++) {
            if (up) {
              check(cudaMemcpy(device, staging.put(values), bytes(values), cudaMemcpyDefault));
            } else {
              check(cudaMemcpy(staging, device, bytes(values), cudaMemcpyDefault));
              staging.get(empty);
            }
          }
        };
    return up
        ? work(loop, device, values.length)
        : Peer.work(loop, () -> {}, () -> Data.digest(empty));
  }

  @Override
  public void release() {
    cleanups.forEach(Runnable::run);
    cleanups.clear();
  }
}
