package dev.culebra.sparse;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.direct.DirectSolver;
import dev.culebra.internal.view.Checks;
import java.util.Arrays;

/**
 * The complete factors of a square sparse matrix, which solve with it directly. They are made and
 * used by the host, in double precision, whatever the device. They live on Java's heap, and do not
 * depend on the matrix or its device staying open. Any thread may use them, on any stream.
 *
 * @param <T> the element type
 */
public abstract sealed class SparseFactors<T extends Numeric<?>>
    implements Preconditioner<T>, AutoCloseable permits SparseLu, SparseCholesky {
  private final DirectSolver solver;
  private final long order;

  SparseFactors(HostCsr<T> a, boolean isCholesky) {
    solver = new DirectSolver(a, isCholesky);
    order = a.rows();
  }

  /**
   * Solves a x = b, and refines x until its backward error is that of rounding. The two may
   * overlap. If this throws, x is unchanged. It blocks.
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
    solver.solve(stream, b.transposed(), x.transposed());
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
    solver.factorise(stream.sparse().download(a));
  }

  /** {@return how many numbers the factors hold} It does not block. */
  public final long nnz() {
    return solver.entries();
  }

  /** Lets go of the factors. Closing again does nothing. */
  @Override
  public final void close() {
    solver.close();
  }
}
