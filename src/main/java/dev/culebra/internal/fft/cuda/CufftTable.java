package dev.culebra.internal.fft.cuda;

import dev.culebra.ffi.cuda.Cufft;
import dev.culebra.internal.fft.gpu.FftTable;
import dev.culebra.internal.fft.spi.Transform.Kind;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** cuFFT. */
public final class CufftTable implements FftTable {
  public CufftTable() {
    NativeLibrary.CUFFT.load();
  }

  private static int id(MemorySegment plan) {
    return (int) plan.address();
  }

  @Override
  public String prefix() {
    return "cufft";
  }

  @Override
  public String statusName(int status) {
    return Map.ofEntries(
            Map.entry(Cufft.CUFFT_INVALID_PLAN(), "CUFFT_INVALID_PLAN"),
            Map.entry(Cufft.CUFFT_ALLOC_FAILED(), "CUFFT_ALLOC_FAILED"),
            Map.entry(Cufft.CUFFT_INVALID_VALUE(), "CUFFT_INVALID_VALUE"),
            Map.entry(Cufft.CUFFT_INTERNAL_ERROR(), "CUFFT_INTERNAL_ERROR"),
            Map.entry(Cufft.CUFFT_EXEC_FAILED(), "CUFFT_EXEC_FAILED"),
            Map.entry(Cufft.CUFFT_SETUP_FAILED(), "CUFFT_SETUP_FAILED"),
            Map.entry(Cufft.CUFFT_INVALID_SIZE(), "CUFFT_INVALID_SIZE"),
            Map.entry(Cufft.CUFFT_NOT_SUPPORTED(), "CUFFT_NOT_SUPPORTED"),
            Map.entry(Cufft.CUFFT_MISSING_DEPENDENCY(), "CUFFT_MISSING_DEPENDENCY"),
            Map.entry(Cufft.CUFFT_NVRTC_FAILURE(), "CUFFT_NVRTC_FAILURE"),
            Map.entry(Cufft.CUFFT_NVJITLINK_FAILURE(), "CUFFT_NVJITLINK_FAILURE"))
        .getOrDefault(status, "status " + status);
  }

  @Override
  public int allocationFailed() {
    return Cufft.CUFFT_ALLOC_FAILED();
  }

  @Override
  public boolean keepsInput(Kind kind) {
    return kind != Kind.TO_REAL;
  }

  @Override
  public int create(MemorySegment out) {
    return Cufft.cufftCreate(out);
  }

  @Override
  public int destroy(MemorySegment plan) {
    return Cufft.cufftDestroy(id(plan));
  }

  @Override
  public int setAutoAllocation(MemorySegment plan, int allocate) {
    return Cufft.cufftSetAutoAllocation(id(plan), allocate);
  }

  @Override
  public int type(Kind kind, boolean single) {
    return switch (kind) {
      case COMPLEX -> single ? Cufft.CUFFT_C2C() : Cufft.CUFFT_Z2Z();
      case FROM_REAL -> single ? Cufft.CUFFT_R2C() : Cufft.CUFFT_D2Z();
      case TO_REAL -> single ? Cufft.CUFFT_C2R() : Cufft.CUFFT_Z2D();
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
    return Cufft.cufftMakePlanMany64(
        id(plan),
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
        workBytes);
  }

  @Override
  public int setStream(MemorySegment plan, MemorySegment stream) {
    return Cufft.cufftSetStream(id(plan), stream);
  }

  @Override
  public int setWorkArea(MemorySegment plan, MemorySegment work) {
    return Cufft.cufftSetWorkArea(id(plan), work);
  }

  @Override
  public int execute(
      MemorySegment plan,
      Kind kind,
      boolean single,
      MemorySegment in,
      MemorySegment out,
      boolean inverse) {
    int sign = inverse ? Cufft.CUFFT_INVERSE() : Cufft.CUFFT_FORWARD();
    return switch (kind) {
      case COMPLEX ->
          single
              ? Cufft.cufftExecC2C(id(plan), in, out, sign)
              : Cufft.cufftExecZ2Z(id(plan), in, out, sign);
      case FROM_REAL ->
          single ? Cufft.cufftExecR2C(id(plan), in, out) : Cufft.cufftExecD2Z(id(plan), in, out);
      case TO_REAL ->
          single ? Cufft.cufftExecC2R(id(plan), in, out) : Cufft.cufftExecZ2D(id(plan), in, out);
    };
  }
}
