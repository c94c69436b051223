package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.internal.Views;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.compute.Checks;

/** Batched LU. */
final class Factorizations extends Routines {

  Factorizations(Routines shared) {
    super(shared);
  }

  <T extends Numeric<?>> LuFactors<T> factor(
      Invocation in, LuFactors<T> factors, DeviceBuffer<I32> info) {
    if (factors.pivots.length() == 0) {
      stream.fill(info, 0);
      return factors;
    }
    factors.enter(in, true);
    // The stored array is factored; how the matrix sees it matters only to a solve.
    args.a.transposed = false;
    args.a.conjugated = false;
    in.run(Routine.GETRF);
    return factors;
  }

  int[] reportsOn(LuFactors<?> factors, DeviceBuffer<I32> info) {
    try {
      return stream.download(info);
    } catch (RuntimeException | Error e) {
      factors.close();
      throw e;
    }
  }

  /** No vendor has these routines with 64-bit sizes. */
  static void require32Bits(String name, Batch<? extends DeviceMatrix<?>> batch) {
    DeviceMatrix<?> first = batch.first();
    long span = (Checks.end(first) - Views.lowest(first)) / first.type().byteSize();
    if (Math.max(span, batch.size()) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          name
              + " has "
              + batch.size()
              + " matrices that span "
              + span
              + " elements, but LU takes at most "
              + Integer.MAX_VALUE
              + " of either");
    }
  }
}
