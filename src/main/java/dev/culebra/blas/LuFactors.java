package dev.culebra.blas;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/**
 * The LU factors of a batch, from {@link Blas#getrf}. The factors are in the batch's own matrices,
 * which must stay open and unchanged; this owns only the pivots. The stream or {@link Scope} that
 * made it owns it, and any thread may use it.
 *
 * <p>A column-major matrix holds L below its diagonal and U in the rest, where P A = L U. A
 * row-major one is factored where it lies too, so its transpose holds the factors of A's transpose.
 * Solves and inverses are those of A either way.
 *
 * @param <T> the element type
 */
public final class LuFactors<T extends Numeric<?>> implements AutoCloseable {
  final Batch<DeviceMatrix<T>> matrices;

  /** Never given out: a wrong pivot would send a solve outside its matrix. */
  final DeviceBuffer<I32> pivots;

  private final DeviceStream stream;
  private final Owner owner;

  LuFactors(
      DeviceStream stream, Owner owner, Batch<DeviceMatrix<T>> matrices, DeviceBuffer<I32> pivots) {
    this.stream = stream;
    this.owner = owner;
    this.matrices = matrices;
    this.pivots = pivots;
    owner.standFor(this);
  }

  long order() {
    return matrices.size() == 0 ? 0 : matrices.first().rows();
  }

  void enter(Invocation in, boolean write) {
    Call call = in.call();
    call.hold(owner);
    MemorySegment address = write ? call.write(pivots) : call.read(pivots);
    in.args.x.set(Operand.dense(address, Integer.BYTES, 1, order()));
    in.args.shape(order(), order(), 0);
  }

  /** {@return a view as the factors of each matrix's transpose} Closing either closes both. */
  public LuFactors<T> transposed() {
    return new LuFactors<>(stream, owner, matrices.map(DeviceMatrix::transposed), pivots);
  }

  /** {@return a view as the factors of each conjugate transpose} Closing either closes both. */
  public LuFactors<T> adjoint() {
    return new LuFactors<>(stream, owner, matrices.map(DeviceMatrix::adjoint), pivots);
  }

  /**
   * {@return for each step of one item's factorisation, the row from 0 that was exchanged with the
   * step's own} It blocks.
   *
   * @throws IndexOutOfBoundsException if there is no such item
   * @throws IllegalStateException if the stream is capturing
   */
  public int[] pivots(long item) {
    long first = Objects.checkIndex(item, matrices.size()) * order();
    int[] fromOne = stream.download(pivots.slice(first, order()));
    return Arrays.stream(fromOne).map(row -> row - 1).toArray();
  }

  /**
   * Frees the pivots, behind the work that uses them. Closing again does nothing. It does not
   * block.
   */
  @Override
  public void close() {
    owner.close();
  }
}
