package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Substitution;

/**
 * The incomplete factorisation L U with no fill and no pivoting, from {@link Sparse#ilu0}. {@link
 * TriangularSolver} says who owns it and which threads may use it.
 *
 * @param <T> the element type
 */
public final class Ilu0<T extends Numeric<?>> extends Factorisation<T> {
  Ilu0(Substitution substitution, ElementType<T> type) {
    super(substitution, type);
  }

  /**
   * {@return a copy of L, with its diagonal of ones stored} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing, or the last refactoring failed
   */
  public CsrMatrix<T> lower(DeviceStream stream) {
    return triangle(stream, true, true);
  }

  /**
   * {@return a copy of U} It blocks.
   *
   * @throws IllegalStateException if the stream is capturing, or the last refactoring failed
   */
  public CsrMatrix<T> upper(DeviceStream stream) {
    return triangle(stream, false, false);
  }
}
