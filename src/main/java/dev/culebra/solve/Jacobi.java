package dev.culebra.solve;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.krylov.InverseDiagonal;
import dev.culebra.sparse.Preconditioner;
import dev.culebra.sparse.SparseMatrix;

/**
 * The preconditioner that divides by a matrix's diagonal. On a GPU the solvers fuse it into their
 * kernels, so it adds almost nothing to an iteration.
 *
 * <p>It holds its own copy of the diagonal. The stream or scope that made it owns it, and any
 * thread may use it, on any stream of its device. Only making and refactoring one block.
 *
 * @param <T> the element type
 */
public final class Jacobi<T extends Numeric<?>> implements Preconditioner<T>, AutoCloseable {
  final InverseDiagonal<T> diagonal;

  private Jacobi(InverseDiagonal<T> diagonal) {
    this.diagonal = diagonal;
  }

  /**
   * {@return the preconditioner for a square matrix} It blocks.
   *
   * @throws dev.culebra.sparse.ZeroPivotException with the first row whose diagonal entry is not
   *     stored, or is zero, not finite, or too small to invert
   * @throws IllegalArgumentException if {@code a} is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public static <T extends Numeric<?>> Jacobi<T> of(DeviceStream stream, SparseMatrix<T> a) {
    Solver.requireSquare(a);
    return InverseDiagonal.of(stream, a, Jacobi::new);
  }

  /**
   * Takes the diagonal of another matrix of the same order. It blocks.
   *
   * @throws IllegalArgumentException if the matrix has another shape
   * @throws dev.culebra.sparse.ZeroPivotException as {@link #of(DeviceStream, SparseMatrix)} does;
   *     the old diagonal then stays
   * @throws IllegalStateException if the stream is capturing
   */
  public void refactor(DeviceStream stream, SparseMatrix<T> a) {
    Solver.requireSquare(a);
    if (a.rows() != diagonal.order()) {
      throw new IllegalArgumentException(
          "the preconditioner has order " + diagonal.order() + ", but a has order " + a.rows());
    }
    diagonal.refactor(stream, a);
  }

  /**
   * Divides {@code r} by the diagonal; {@code z} may be {@code r} itself. It does not block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   */
  @Override
  public void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    requireOrder(r.length());
    requireOrder(z.length());
    diagonal.apply(stream, r, z);
  }

  void requireOrder(long length) {
    if (length != diagonal.order()) {
      throw new IllegalArgumentException(
          "the preconditioner has order "
              + diagonal.order()
              + ", but a vector has length "
              + length);
    }
  }

  @Override
  public boolean isCapturable() {
    return true;
  }

  /**
   * Frees the diagonal behind the work that is queued on it. Closing again does nothing. It does
   * not block.
   */
  @Override
  public void close() {
    diagonal.close();
  }
}
