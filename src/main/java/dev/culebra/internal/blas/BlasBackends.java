package dev.culebra.internal.blas;

import dev.culebra.internal.Extension;
import dev.culebra.internal.StreamBackend;
import dev.culebra.internal.blas.cuda.CublasTable;
import dev.culebra.internal.blas.gpu.GpuBlas;
import dev.culebra.internal.blas.hip.HipblasTable;
import dev.culebra.internal.blas.host.HostBlas;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.host.HostStream;

/** Chooses a queue's back end. */
public final class BlasBackends {
  public static final Extension<BlasBackend> OF_QUEUE =
      new Extension<>(BlasBackends::make, BlasBackend::close);

  private BlasBackends() {}

  private static BlasBackend make(StreamBackend queue) {
    if (!(queue instanceof GpuStream gpu)) {
      return new HostBlas((HostStream) queue);
    }
    return new GpuBlas(
        gpu,
        switch (gpu.device().platform()) {
          case CUDA -> new CublasTable();
          case HIP -> new HipblasTable();
        });
  }
}
