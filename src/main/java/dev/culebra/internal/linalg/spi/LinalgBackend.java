package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/**
 * LAPACK's routines, outside any capture. A matrix is column-major, not conjugated and not empty,
 * and spans under 2<sup>31</sup> elements. A batch is square matrices side by side. An {@code info}
 * is on the device, with one element for each matrix, and means what LAPACK's does.
 */
public interface LinalgBackend {
  /** The matrix is not wide. The pivots count from 1. */
  void getrf(Job job, Strided a, Indices pivots, Indices info);

  /** Factors the lower triangles of a batch. The upper ones may be overwritten. */
  void potrf(Job job, Strided batch, Indices info);

  void geqrf(Job job, Strided a, Values tau);

  /** Replaces reflectors, one in each column, by the first columns of their product Q. */
  void ungqr(Job job, Strided a, Values tau);

  /** Refuses an order that is known to be too large, before any work is spent on it. */
  default void checkEigh(Job job, long order, boolean vectors) {}

  /**
   * Finds the eigenvalues of a batch, which is finite, and leaves the vectors in it if asked. The
   * values are real.
   */
  void eigh(Job job, Strided batch, boolean vectors, Values values, Indices info);

  /** As {@link #checkEigh}, for a matrix's lesser side. */
  default void checkSvd(Job job, long order, boolean vectors) {}

  /**
   * Overwrites a, which is finite, not wide, and less than 1.5 times as tall as wide. The vectors
   * are packed, or {@link Strided#NONE}.
   */
  void svd(Job job, Strided a, Strided u, Values values, Strided vh, Indices info);

  /**
   * Finds the complex eigenvalues of a finite matrix, which it overwrites, and unless they are
   * {@link Strided#NONE}, its packed eigenvectors. Of a real matrix's conjugate pair, the two
   * columns are the first vector's real and imaginary parts. It blocks.
   *
   * @return false, with nothing changed, if the device has no such routine of its own
   */
  default boolean tryGeev(Job job, Strided a, Values values, Strided vectors, Indices info) {
    return false;
  }
}
