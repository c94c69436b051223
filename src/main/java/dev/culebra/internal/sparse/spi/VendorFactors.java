package dev.culebra.internal.sparse.spi;

import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Values;

/**
 * A vendor's complete factors of a matrix of doubles. Its pivots are mostly those of the diagonal,
 * and it may replace a tiny one, so no result can be trusted unchecked. One call at a time may use
 * them, and must wait for the device before it ends.
 */
public interface VendorFactors {
  /** Makes factors that last as long as an owner, as must the matrix's arrays. */
  interface Analyser {
    /**
     * A definite matrix is stored whole.
     *
     * @throws dev.culebra.OutOfDeviceMemoryException if the factors would not fit
     */
    VendorFactors analyse(Job job, Owner owner, Compressed a, boolean isDefinite);
  }

  /** {@return a row in which a definite matrix proves not to be, or -1} */
  long factorise(Job job);

  /** Writes the pivots, in any order. */
  void pivots(Job job, Values target);

  /** Both have so many packed columns. */
  void solve(Job job, Values b, Values x, long count);

  long entries();
}
