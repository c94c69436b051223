package dev.culebra.sparse;

import dev.culebra.HostCsr;
import dev.culebra.Numeric;

/**
 * A Cholesky factorisation, from {@link Sparse#cholesky}. {@link SparseFactors} says who owns it
 * and which threads may use it.
 *
 * @param <T> the element type
 */
public final class SparseCholesky<T extends Numeric<?>> extends SparseFactors<T> {
  SparseCholesky(HostCsr<T> a) {
    super(a, true);
  }
}
