package dev.culebra.solve;

import dev.culebra.DeviceMatrix;
import dev.culebra.Numeric;
import dev.culebra.sparse.LinearOperator;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Solver} was given besides its settings.
 *
 * @param anyMethod whether it chooses the method
 * @param source the matrix from which it is to choose and build a preconditioner
 */
record Given<T extends Numeric<?>>(
    boolean anyMethod,
    @Nullable Preconditioner<T> preconditioner,
    @Nullable SparseMatrix<T> source,
    @Nullable DeviceMatrix<T> nullSpace) {

  boolean leavesAChoice() {
    return anyMethod || source != null;
  }

  /** {@return the matrix to choose by and to factorise: the system's own, if it has entries} */
  @Nullable SparseMatrix<T> entriesOf(LinearOperator<T> a) {
    return a instanceof SparseMatrix<T> own ? own : source;
  }
}
