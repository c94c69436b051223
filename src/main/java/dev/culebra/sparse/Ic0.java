package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Substitution;

/**
 * The incomplete Cholesky factorisation L Lᴴ with no fill, from {@link Sparse#ic0}. {@link
 * TriangularSolver} says who owns it and which threads may use it.
 *
 * @param <T> the element type
 */
public final class Ic0<T extends Numeric<?>> extends Factorisation<T> {
  Ic0(Substitution substitution, ElementType<T> type) {
    super(substitution, type);
  }

  /**
   * {@return a copy of L} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing, or the last refactoring failed
   */
  public CsrMatrix<T> lower(DeviceStream stream) {
    return triangle(stream, true, false);
  }
}
