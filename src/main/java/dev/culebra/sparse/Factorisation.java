package dev.culebra.sparse;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Substitution;

/**
 * Triangular factors whose product agrees with a matrix wherever that stores an entry, analysed for
 * solving. They do not depend on the matrix staying open. {@link TriangularSolver} says who owns
 * them and which threads may use them.
 *
 * @param <T> the element type
 */
public abstract sealed class Factorisation<T extends Numeric<?>>
    implements Preconditioner<T>, AutoCloseable permits Ilu0, Ic0 {
  private final Substitution substitution;
  private final ElementType<T> type;

  Factorisation(Substitution substitution, ElementType<T> type) {
    this.substitution = substitution;
    this.type = type;
    substitution.matrix().owner().standFor(this);
  }

  /**
   * Solves with both factors; {@code z} may be {@code r} itself. This does not block, and can be
   * captured in a graph.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   * @throws IllegalStateException if the last values that it was given failed
   */
  @Override
  public final void apply(DeviceStream stream, DeviceVector<T> r, DeviceVector<T> z) {
    substitution.solve(stream, r, z);
  }

  @Override
  public final boolean isCapturable() {
    return true;
  }

  /**
   * Solves for each column, as {@link TriangularSolver} does. The first with a new number of
   * columns may block.
   *
   * @throws IllegalArgumentException if the sizes do not match, or the two overlap without being
   *     the same view
   * @throws IllegalStateException if the last values that it was given failed
   */
  public final void apply(DeviceStream stream, DeviceMatrix<T> r, DeviceMatrix<T> z) {
    substitution.solve(stream, r, z);
  }

  /**
   * Factorises a matrix with the same pattern, with the same options. No analysis is repeated,
   * though the {@link LevelPolicy} may have put one off until now. It blocks.
   *
   * @throws IllegalArgumentException if the pattern differs; the old factors then stay
   * @throws ZeroPivotException if it fails; other methods then throw until this succeeds
   * @throws IllegalStateException if the stream is capturing
   */
  public final void refactor(DeviceStream stream, SparseMatrix<T> a) {
    substitution.update(stream, a.operand);
  }

  /**
   * {@return for each row and column of the factors, which of the matrix it is} It counts up from
   * 0, unless the order is {@linkplain IluOptions#multicolour multicolour}. It does not block.
   */
  public final DeviceBuffer<I64> permutation(DeviceStream stream) {
    return substitution.permutation(stream);
  }

  final CsrMatrix<T> triangle(DeviceStream stream, boolean lower, boolean unitDiagonal) {
    return new CsrMatrix<>(substitution.triangle(stream, lower, unitDiagonal), type);
  }

  /** Frees the factors. It may wait for the device. Closing again does nothing. */
  @Override
  public final void close() {
    substitution.matrix().owner().close();
  }
}
