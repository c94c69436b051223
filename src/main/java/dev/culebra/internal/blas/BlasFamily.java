package dev.culebra.internal.blas;

import dev.culebra.internal.blas.cuda.CublasTable;
import dev.culebra.internal.blas.gpu.BlasTable;
import dev.culebra.internal.blas.gpu.GpuBlas;
import dev.culebra.internal.blas.hip.HipblasTable;
import dev.culebra.internal.blas.host.HostBlas;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.StepSource;
import java.util.ArrayList;
import java.util.List;

/** The declaration of BLAS. */
public final class BlasFamily {
  public static final Family<BlasBackend> BACKEND =
      Family.of(
          HostBlas::new,
          GpuBlas::new,
          new Family.Table<BlasTable>(NativeLibrary.CUBLAS, CublasTable::new),
          new Family.Table<BlasTable>(NativeLibrary.HIPBLAS, HipblasTable::new),
          BlasFamily::kernels);

  private BlasFamily() {}

  private static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>(KernelSource.InPrecision.all("blas.cu"));
    all.addAll(StepSource.declaredIn(Givens.class));
    return all;
  }
}
