package dev.culebra.internal.linalg;

import dev.culebra.internal.family.Family;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.linalg.cuda.CusolverTable;
import dev.culebra.internal.linalg.gpu.GpuLinalg;
import dev.culebra.internal.linalg.gpu.GpuStacks;
import dev.culebra.internal.linalg.gpu.SolverTable;
import dev.culebra.internal.linalg.hip.HipsolverTable;
import dev.culebra.internal.linalg.host.HostLinalg;
import dev.culebra.internal.linalg.host.HostStacks;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.linalg.spi.StackBackend;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.StepSource;
import java.util.List;
import java.util.stream.Stream;

/** The declaration of the dense factorisations. */
public final class LinalgFamily {
  public static final Family<LinalgBackend> BACKEND =
      Family.of(
          _ -> new HostLinalg(),
          GpuLinalg::new,
          new Family.Table<SolverTable>(NativeLibrary.CUSOLVER, CusolverTable::new),
          new Family.Table<SolverTable>(NativeLibrary.HIPSOLVER, HipsolverTable::new),
          LinalgFamily::kernels);

  /** Its kernels are listed with those of {@link #BACKEND}. */
  public static final Family<StackBackend> STACKS =
      Family.of(HostStacks::new, queue -> new GpuStacks(queue.device().properties()), List::of);

  private LinalgFamily() {}

  private static List<KernelSource> kernels() {
    List<KernelSource> steps =
        StepSource.declaredIn(
            Rearrangements.class,
            Ranges.class,
            Reports.class,
            Powers.class,
            Entries.class,
            GpuLinalg.class);
    return Stream.concat(steps.stream(), GpuStacks.kernels().stream()).toList();
  }
}
