package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.csr.SparseOperand;

/**
 * A sparse matrix on a device, in compressed rows whose columns ascend and do not repeat. Its
 * values can be changed. Its indices were checked when it was made, and cannot be: {@link
 * Sparse#toCsr} gives a copy of them. They have 32 bits where that is enough, and otherwise 64.
 *
 * <p>The stream or scope that made it owns it. Any thread may use it, on any stream of its device,
 * and nothing here blocks.
 *
 * @param <T> the element type
 */
public final class CsrMatrix<T extends Numeric<?>> extends SparseMatrix<T>
    implements AutoCloseable {

  CsrMatrix(Csr stored, ElementType<T> type) {
    super(SparseOperand.of(stored), type);
    stored.owner().standFor(this);
  }

  /** {@return the values, row by row; not a copy} The matrix owns them: do not close them. */
  public DeviceBuffer<T> values() {
    return operand.stored().values().reinterpret(type());
  }

  /**
   * Frees the matrix behind the work that is queued on it. Solvers and factorisations made from it
   * stay usable. Closing again does nothing. It does not block.
   */
  @Override
  public void close() {
    operand.stored().owner().close();
  }
}
