package dev.culebra.internal.fft.gpu;

import dev.culebra.internal.fft.spi.FftBackend;
import dev.culebra.internal.fft.spi.Transform.Kind;
import java.lang.foreign.MemorySegment;

/**
 * What is used of cuFFT or hipFFT. An {@code int} result is the vendor's status. A plan is an
 * {@code int} in one and a pointer in the other, and travels as an address in both.
 */
public interface FftTable {
  /** {@return what the functions' names start with} */
  String prefix();

  String statusName(int status);

  int allocationFailed();

  /** As {@link FftBackend#keepsInput}. */
  boolean keepsInput(Kind kind);

  /** Writes to 8 bytes that hold 0. */
  int create(MemorySegment out);

  int destroy(MemorySegment plan);

  int setAutoAllocation(MemorySegment plan, int allocate);

  /** {@return the vendor's number for a kind of transform} */
  int type(Kind kind, boolean single);

  int makePlanMany(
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
      MemorySegment workBytes);

  int setStream(MemorySegment plan, MemorySegment stream);

  int setWorkArea(MemorySegment plan, MemorySegment work);

  int execute(
      MemorySegment plan,
      Kind kind,
      boolean single,
      MemorySegment in,
      MemorySegment out,
      boolean inverse);
}
