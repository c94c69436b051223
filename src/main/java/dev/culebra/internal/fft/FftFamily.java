package dev.culebra.internal.fft;

import dev.culebra.internal.family.Family;
import dev.culebra.internal.fft.cuda.CufftTable;
import dev.culebra.internal.fft.gpu.FftTable;
import dev.culebra.internal.fft.gpu.GpuFft;
import dev.culebra.internal.fft.hip.HipfftTable;
import dev.culebra.internal.fft.host.HostFft;
import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.step.StepSource;

/** The declaration of the Fourier transforms. */
public final class FftFamily {
  public static final Family<FftBackend> BACKEND =
      Family.of(
          HostFft::new,
          GpuFft::new,
          new Family.Table<FftTable>(NativeLibrary.CUFFT, CufftTable::new),
          new Family.Table<FftTable>(NativeLibrary.HIPFFT, HipfftTable::new),
          () -> StepSource.declaredIn(HalfSpectra.class));

  private FftFamily() {}
}
