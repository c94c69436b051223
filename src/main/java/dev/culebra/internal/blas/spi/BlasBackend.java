package dev.culebra.internal.blas.spi;

import dev.culebra.internal.core.Call;
import java.lang.foreign.MemorySegment;

/** One queue's BLAS. The caller holds the stream's lock. */
public interface BlasBackend {
  /** Queues a routine. It waits only for a result that is not on the device. */
  void run(Call call, Routine routine, Arguments arguments);

  /** {@return the most terms that a product in single precision adds up accurately} */
  long longestSum(Routine routine, boolean batched);

  /** {@return whether a product of halves with so many terms can be stored as halves} */
  default boolean roundsToHalves(long terms, boolean batched) {
    return false;
  }

  /**
   * Queues a product of floats or halves plus a packed vector of its type, which is added to each
   * column; and perhaps the greater of that and 0.
   *
   * @return false, having done nothing, if no one kernel does that
   */
  default boolean tryWithBias(
      Call call, Routine routine, Arguments arguments, long bias, boolean rectifies) {
    return false;
  }

  /** {@return a vendor's handle that no routine of ours uses, until the stream closes} */
  MemorySegment userHandle(Call call);
}
