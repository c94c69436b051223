package dev.culebra.sparse;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.direct.DirectSolver;
import dev.culebra.internal.view.Checks;
import java.util.Arrays;

/**
 * The complete factors of a square sparse matrix, in double precision, which solve with it
 * directly. cuDSS makes them where it is installed, and else the host. They are owned as a buffer
 * is, and do not depend on the matrix staying open. Any thread may use them, on any stream of their
 * device.
 *
 * @param <T> the element type
 */
public abstract sealed class SparseFactors<T extends Numeric<?>>
    implements Preconditioner<T>, AutoCloseable permits SparseLu, SparseCholesky {
  private final DirectSolver solver;
  private final long order;

  SparseFactors(DeviceStream stream, SparseMatrix<T> a, boolean isCholesky) {
    solver = DirectSolver.of(stream, a.operand, a.type(), isCholesky);
    order = a.rows();
    solver.owner().standFor(this);
  }

  /**
   * Solves a x = b, and refines x until its backward error is below 1e-12. The two may overlap. If
   * this throws, x is unchanged. It blocks.
   *
   * @throws IllegalArgumentException if the sizes do not match, or b is not finite
   * @throws ArithmeticException if x overflows, or its backward error stays above 1e-12
   * @throws IllegalStateException if the stream is capturing, or the last refactoring failed
   */
  public final void solve(DeviceStream stream, DeviceVector<T> b, DeviceVector<T> x) {
    Checks.length("b", b, order);
    Checks.length("x", x, order);
    solver.solve(stream, b, x);
  }

  /** Solves for each column, as {@link #solve(DeviceStream, DeviceVector, DeviceVector)} does. */
  public final void solve(DeviceStream stream, DeviceMatrix<T> b, DeviceMatrix<T> x) {
    if (b.rows() != order || !Arrays.equals(b.shape(), x.shape())) {
      throw new IllegalArgumentException(
          "b is %s and x is %s, but both must have %d rows and the same columns"
              .formatted(b, x, order));
    }
    solver.solve(stream, b, x);
  }

  /** Solves, so that the factors of a nearby matrix can precondition. It blocks. */
  @Override
  public final void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    solve(stream, r, z);
  }

  /**
   * Factorises new values in the same pattern. The analysis is kept as long as it serves, and the
   * pivots are chosen anew. It blocks.
   *
   * @throws IllegalArgumentException if the pattern differs, or a value is not finite; the old
   *     factors then stay
   * @throws ZeroPivotException if it fails; other methods then throw until this succeeds
   * @throws IllegalStateException if the stream is capturing
   */
  public final void refactor(DeviceStream stream, SparseMatrix<T> a) {
    solver.refactor(stream, a.operand);
  }

  /** {@return how many numbers the factors hold} It does not block. */
  public final long nnz() {
    return solver.entries();
  }

  /**
   * {@return whether the host holds them, on Java's heap} So it does without cuDSS, and for values
   * on which cuDSS's pivots fail, since those cannot leave the order of its analysis.
   */
  public final boolean isOnHost() {
    return solver.isOnHost();
  }

  /** Frees the factors. Closing again does nothing. */
  @Override
  public final void close() {
    solver.owner().close();
  }
}
