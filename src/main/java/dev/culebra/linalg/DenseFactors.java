package dev.culebra.linalg;

import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.internal.Owner;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.linalg.Rearrangements;
import java.util.function.Function;

/**
 * The factors of a dense matrix, for any number of solves. The stream or {@link Scope} that made
 * them owns them. Any thread may use them, on any stream of their device.
 *
 * @param <T> the element type
 */
public abstract class DenseFactors<T extends Numeric<?>> implements AutoCloseable {
  /** Column-major, as LAPACK leaves them. */
  final DeviceMatrix<T> packed;

  private final Owner owner;

  DenseFactors(Owner owner, DeviceMatrix<T> packed) {
    this.owner = owner;
    this.packed = packed;
  }

  /** Passes the factors through the gate. */
  void enter(Work<T> work) {
    work.call.read(packed);
  }

  /** Solves, with the factors and both sides through the gate and no side empty. */
  abstract void substitute(Work<T> work, DeviceMemory<T> b, DeviceMemory<T> x);

  /** {@return the determinant, from the product of the packed diagonal} */
  abstract Determinant fromDiagonal(Work<T> work, Determinant diagonal);

  final <V> V using(Work<T> work, Function<Work<T>, V> action) {
    try (work) {
      work.call.hold(owner);
      enter(work);
      return work.job.finish(action.apply(work));
    }
  }

  /**
   * Solves A x = b, for a vector or for each column of a matrix. The two may overlap. It does not
   * block, and but for a {@link Qr} it can be captured.
   *
   * @throws IllegalArgumentException if the sizes do not match
   */
  public final void solve(DeviceStream stream, DeviceMemory<T> b, DeviceMemory<T> x) {
    try (Work<T> work = Work.queued(stream, packed.type())) {
      work.call.hold(owner);
      work.admitSides(packed, b, x);
      enter(work);
      if (Strided.of(x).count() > 0) {
        substitute(work, b, x);
      }
    }
  }

  /**
   * {@return the determinant of A} It blocks.
   *
   * @throws IllegalArgumentException if A is not square
   * @throws IllegalStateException if the stream is capturing
   */
  public final Determinant determinant(DeviceStream stream) {
    Work.requireSquare(packed);
    return using(
        Work.blocking(stream, packed.type(), "determinant"),
        work -> {
          Determinant product = Determinant.ONE;
          for (Num pivot : work.download(packed.diagonal())) {
            product = product.times(pivot);
          }
          return fromDiagonal(work, product);
        });
  }

  /** {@return a triangle of the first rows, with zeros elsewhere} */
  final DeviceMatrix<T> triangle(Work<T> work, boolean lower) {
    DeviceMatrix<T> out = work.result(Math.min(packed.rows(), packed.cols()), packed.cols());
    Rearrangements.triangle(
        work.job, Strided.of(packed), lower, packed.cols(), Strided.write(work.call, out));
    return out;
  }

  /**
   * Frees the factors, behind the work that uses them. Closing again does nothing. It does not
   * block.
   */
  @Override
  public final void close() {
    owner.close();
  }
}
