package dev.culebra.sparse;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Substitution;

/**
 * One triangle of a sparse matrix, analysed once for many solves. It holds a copy of the matrix.
 *
 * <p>The stream or scope that made it owns it. Any thread may use it, on any stream of its device,
 * and solves then take turns, in graphs too.
 *
 * @param <T> the element type
 */
public final class TriangularSolver<T extends Numeric<?>> implements AutoCloseable {
  private final Substitution substitution;

  TriangularSolver(Substitution substitution) {
    this.substitution = substitution;
    substitution.matrix().owner().standFor(this);
  }

  /**
   * Solves for {@code x}, which may be {@code b} itself but not otherwise overlap it. This does not
   * block, and can be captured in a graph.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   * @throws IllegalStateException if the last values that it was given failed
   */
  public void solve(DeviceStream stream, DeviceVector<T> b, DeviceVector<T> x) {
    substitution.solve(stream, b, x);
  }

  /**
   * Solves for each column. It can be captured in a graph; outside one, the first solve with a new
   * number of columns may block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   * @throws IllegalStateException if the last values that it was given failed
   */
  public void solve(DeviceStream stream, DeviceMatrix<T> b, DeviceMatrix<T> x) {
    substitution.solve(stream, b, x);
  }

  /**
   * Takes the values of a matrix with the same pattern, and keeps the analysis. It blocks.
   *
   * @throws IllegalArgumentException if the pattern differs; the old values then stay
   * @throws ZeroPivotException if the diagonal has a zero; solves then throw until an update
   *     succeeds
   * @throws IllegalStateException if the stream is capturing
   */
  public void update(DeviceStream stream, SparseMatrix<T> a) {
    substitution.update(stream, a.operand);
  }

  /**
   * Does what {@link #update} does, under the name that a {@link Factorisation} has for it. It
   * blocks and throws as that does.
   */
  public void refactor(DeviceStream stream, SparseMatrix<T> a) {
    update(stream, a);
  }

  /** Frees the solver. It may wait for the device. Closing again does nothing. */
  @Override
  public void close() {
    substitution.matrix().owner().close();
  }
}
