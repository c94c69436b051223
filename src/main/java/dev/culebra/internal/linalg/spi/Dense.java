package dev.culebra.internal.linalg.spi;

import dev.culebra.internal.view.Strided;
import java.lang.foreign.MemorySegment;

/** A matrix in LAPACK's terms. */
public record Dense(MemorySegment at, int rows, int cols, int ld) {
  public Dense(Strided a) {
    this(a.pointer(), (int) a.rows(), (int) a.cols(), (int) a.colStep());
  }
}
