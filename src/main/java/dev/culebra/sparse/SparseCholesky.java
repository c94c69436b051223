package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.Numeric;

/**
 * A Cholesky factorisation, from {@link Sparse#cholesky}. {@link SparseFactors} says who owns it
 * and which threads may use it.
 *
 * @param <T> the element type
 */
public final class SparseCholesky<T extends Numeric<?>> extends SparseFactors<T> {
  SparseCholesky(DeviceStream stream, SparseMatrix<T> a) {
    super(stream, a, true);
  }
}
