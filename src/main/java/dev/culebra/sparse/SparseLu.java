package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.Numeric;

/**
 * An LU factorisation with pivoting, from {@link Sparse#lu}. {@link SparseFactors} says who owns it
 * and which threads may use it.
 *
 * @param <T> the element type
 */
public final class SparseLu<T extends Numeric<?>> extends SparseFactors<T> {
  SparseLu(DeviceStream stream, SparseMatrix<T> a) {
    super(stream, a, false);
  }
}
