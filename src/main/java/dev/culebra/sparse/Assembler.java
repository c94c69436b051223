package dev.culebra.sparse;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementType;
import dev.culebra.Numeric;
import dev.culebra.internal.sparse.Reassembly;

/**
 * A matrix that is assembled again and again from triplets in the same places, from {@link
 * Sparse#assembler}. The stream or scope that made it owns it, and any thread may use it, on any
 * stream of its device.
 *
 * @param <T> the element type
 */
public final class Assembler<T extends Numeric<?>> implements AutoCloseable {
  private final Reassembly reassembly;
  private final CsrMatrix<T> matrix;

  Assembler(Reassembly reassembly, ElementType<T> type) {
    this.reassembly = reassembly;
    this.matrix = new CsrMatrix<>(reassembly.matrix(), type);
  }

  /** {@return its matrix, which is closed with it; not a copy} It does not block. */
  public CsrMatrix<T> matrix() {
    return matrix;
  }

  /**
   * Overwrites the matrix with the sums of new values, one for each triplet. It can be captured in
   * a graph. It does not block.
   *
   * @throws IllegalArgumentException if there are more or fewer, or they overlap the matrix's own
   */
  public void assemble(DeviceStream stream, DeviceVector<T> values) {
    reassembly.assemble(stream, values);
  }

  /**
   * Frees it and its matrix, behind the work that uses them. Closing again does nothing. It does
   * not block.
   */
  @Override
  public void close() {
    reassembly.close();
  }
}
