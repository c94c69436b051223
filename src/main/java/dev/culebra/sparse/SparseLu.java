package dev.culebra.sparse;

import dev.culebra.HostCsr;
import dev.culebra.Numeric;

/**
 * An LU factorisation with pivoting, from {@link Sparse#lu}. {@link SparseFactors} says who owns it
 * and which threads may use it.
 *
 * @param <T> the element type
 */
public final class SparseLu<T extends Numeric<?>> extends SparseFactors<T> {
  SparseLu(HostCsr<T> a) {
    super(a, false);
  }
}
