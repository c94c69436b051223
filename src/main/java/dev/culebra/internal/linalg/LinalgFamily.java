package dev.culebra.internal.linalg;

import dev.culebra.internal.family.Family;
import dev.culebra.internal.linalg.cuda.CusolverTable;
import dev.culebra.internal.linalg.gpu.GpuLinalg;
import dev.culebra.internal.linalg.gpu.SolverTable;
import dev.culebra.internal.linalg.hip.HipsolverTable;
import dev.culebra.internal.linalg.host.HostLinalg;
import dev.culebra.internal.linalg.spi.LinalgBackend;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.StepSource;

/** The declaration of the dense factorisations. */
public final class LinalgFamily {
  public static final Family<LinalgBackend> BACKEND =
      Family.of(
          _ -> new HostLinalg(),
          GpuLinalg::new,
          new Family.Table<SolverTable>(NativeLibrary.CUSOLVER, CusolverTable::new),
          new Family.Table<SolverTable>(NativeLibrary.HIPSOLVER, HipsolverTable::new),
          () ->
              StepSource.declaredIn(
                  Rearrangements.class,
                  Ranges.class,
                  Reports.class,
                  Powers.class,
                  Entries.class,
                  GpuLinalg.class));

  private LinalgFamily() {}
}
