package dev.culebra.internal.sparse;

import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.family.Family;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.sparse.cuda.CusparseTable;
import dev.culebra.internal.sparse.gpu.GpuSparse;
import dev.culebra.internal.sparse.gpu.SparseTable;
import dev.culebra.internal.sparse.hip.HipsparseTable;
import dev.culebra.internal.sparse.host.HostSparse;
import dev.culebra.internal.sparse.spi.SparseBackend;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.StepSource;
import java.util.ArrayList;
import java.util.List;

/** The declaration of the sparse routines. */
public final class SparseFamily {
  public static final Family<SparseBackend> BACKEND =
      Family.of(
          HostSparse::new,
          GpuSparse::new,
          new Family.Table<SparseTable>(NativeLibrary.CUSPARSE, CusparseTable::new),
          new Family.Table<SparseTable>(NativeLibrary.HIPSPARSE, HipsparseTable::new),
          SparseFamily::kernels);

  private SparseFamily() {}

  public static SparseBackend on(Job job) {
    return BACKEND.on(job.call());
  }

  /** {@return a new matrix, ready for a user} */
  public static Csr publish(Job job, Csr matrix) {
    on(job).inspect(job, matrix);
    return matrix.keep(job);
  }

  private static List<KernelSource> kernels() {
    List<KernelSource> all = new ArrayList<>(GpuSparse.kernels());
    all.addAll(
        StepSource.declaredIn(
            Assembly.class,
            Blocks.class,
            Colouring.class,
            Edits.class,
            Grouping.class,
            RelaxedFactors.class,
            Patterns.class,
            Reassembly.class,
            Submatrices.class,
            Exports.class,
            Imports.class,
            Pivots.class,
            Selection.class,
            Substitution.class,
            Tridiagonal.class));
    return all;
  }
}
