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

  /** {@return a vendor's handle that no routine of ours uses, until the stream closes} */
  MemorySegment userHandle(Call call);
}
