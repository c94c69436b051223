package dev.culebra.internal.fft.hip;

import dev.culebra.ffi.hip.Hipfft;
import dev.culebra.internal.fft.gpu.FftTable;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.load.LoaderLock;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** hipFFT. */
public final class HipfftTable implements FftTable {
  public HipfftTable() {
    NativeLibrary.HIPFFT.load();
  }

  @Override
  public String prefix() {
    return "hipfft";
  }

  @Override
  public String statusName(int status) {
    return Map.of(
            Hipfft.HIPFFT_INVALID_PLAN(),
            "HIPFFT_INVALID_PLAN",
            Hipfft.HIPFFT_ALLOC_FAILED(),
            "HIPFFT_ALLOC_FAILED",
            Hipfft.HIPFFT_INVALID_VALUE(),
            "HIPFFT_INVALID_VALUE",
            Hipfft.HIPFFT_INTERNAL_ERROR(),
            "HIPFFT_INTERNAL_ERROR",
            Hipfft.HIPFFT_EXEC_FAILED(),
            "HIPFFT_EXEC_FAILED",
            Hipfft.HIPFFT_SETUP_FAILED(),
            "HIPFFT_SETUP_FAILED",
            Hipfft.HIPFFT_INVALID_SIZE(),
            "HIPFFT_INVALID_SIZE",
            Hipfft.HIPFFT_NOT_SUPPORTED(),
            "HIPFFT_NOT_SUPPORTED")
        .getOrDefault(status, "status " + status);
  }

  @Override
  public int allocationFailed() {
    return Hipfft.HIPFFT_ALLOC_FAILED();
  }

  /** rocFFT may use any input as workspace. */
  @Override
  public boolean keepsInput(Kind kind) {
    return false;
  }

  @Override
  public int create(MemorySegment out) {
    return Hipfft.hipfftCreate(out);
  }

  @Override
  public int destroy(MemorySegment plan) {
    return Hipfft.hipfftDestroy(plan);
  }

  @Override
  public int setAutoAllocation(MemorySegment plan, int allocate) {
    return Hipfft.hipfftSetAutoAllocation(plan, allocate);
  }

  @Override
  public int type(Kind kind, boolean single) {
    return switch (kind) {
      case COMPLEX -> single ? Hipfft.HIPFFT_C2C() : Hipfft.HIPFFT_Z2Z();
      case FROM_REAL -> single ? Hipfft.HIPFFT_R2C() : Hipfft.HIPFFT_D2Z();
      case TO_REAL -> single ? Hipfft.HIPFFT_C2R() : Hipfft.HIPFFT_Z2D();
    };
  }

  @Override
  public int makePlanMany(
      MemorySegment plan,
      int rank,
      MemorySegment lengths,
      MemorySegment inShape,
      long inStride,
      long inDistance,
      MemorySegment outShape,
      long outStride,
      long outDistance,
      int type,
      long batch,
      MemorySegment workBytes) {
    // rocFFT compiles a plan's kernels.
    return LoaderLock.holding(
        () ->
            Hipfft.hipfftMakePlanMany64(
                plan,
                rank,
                lengths,
                inShape,
                inStride,
                inDistance,
                outShape,
                outStride,
                outDistance,
                type,
                batch,
                workBytes));
  }

  @Override
  public int setStream(MemorySegment plan, MemorySegment stream) {
    return Hipfft.hipfftSetStream(plan, stream);
  }

  @Override
  public int setWorkArea(MemorySegment plan, MemorySegment work) {
    return Hipfft.hipfftSetWorkArea(plan, work);
  }

  @Override
  public int execute(
      MemorySegment plan,
      Kind kind,
      boolean single,
      MemorySegment in,
      MemorySegment out,
      boolean inverse) {
    int sign = inverse ? Hipfft.HIPFFT_BACKWARD() : Hipfft.HIPFFT_FORWARD();
    return switch (kind) {
      case COMPLEX ->
          single
              ? Hipfft.hipfftExecC2C(plan, in, out, sign)
              : Hipfft.hipfftExecZ2Z(plan, in, out, sign);
      case FROM_REAL ->
          single ? Hipfft.hipfftExecR2C(plan, in, out) : Hipfft.hipfftExecD2Z(plan, in, out);
      case TO_REAL ->
          single ? Hipfft.hipfftExecC2R(plan, in, out) : Hipfft.hipfftExecZ2D(plan, in, out);
    };
  }
}
