package dev.culebra.linalg;

import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.Scope;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.scaling.Magnitudes;
import dev.culebra.internal.view.Strided;
import java.util.function.Function;

/**
 * The factors of a dense matrix, for any number of solves. The stream or {@link Scope} that made
 * them owns them. Any thread may use them, on any stream of their device.
 *
 * @param <T> the element type
 */
public abstract class DenseFactors<T extends Numeric<?>> implements AutoCloseable {
  /** Column-major, as LAPACK leaves them. They are those of the scaled matrix. */
  final DeviceMatrix<T> packed;

  final Equilibration scaling;
  final Exponents rowExponents;
  final Exponents columnExponents;
  private final Owner owner;

  /** Whether a solve may go on. Finding out costs as much as a few solves, so the first does it. */
  private volatile boolean solvable;

  /** Scales a matrix where it lies, for the subclass to factor. */
  DenseFactors(Work<T> work, Owner owner, DeviceMatrix<T> matrix, Equilibration scaling) {
    this.owner = owner;
    this.packed = matrix;
    this.scaling = scaling;
    this.solvable = work.allowsSingular;
    rowExponents = Exponents.upload(work, owner, scaling.rows());
    columnExponents = Exponents.upload(work, owner, scaling.cols());
    rowExponents.scale(work, packed, -1, -1, columnExponents);
  }

  /** Passes the factors through the gate. */
  void enter(Work<T> work) {
    work.call.read(packed);
    rowExponents.read(work);
    columnExponents.read(work);
  }

  /** Solves, with the factors and both sides through the gate and no side empty. */
  abstract void substitute(Work<T> work, DeviceArray<T> b, DeviceArray<T> x);

  /** Throws if the matrix is singular to working precision. It blocks. */
  abstract void check(Work<T> work);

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
   * Solves A x = b, for a vector or for each column of a matrix. The two may overlap. The first
   * solve blocks, to estimate A's condition; later ones do not. Any can be captured.
   *
   * @throws FactorisationException if A is singular to working precision, after scaling; x is then
   *     unchanged. See {@link Linalg#allowingSingular}.
   * @throws IllegalArgumentException if the sizes do not match
   */
  public final void solve(DeviceStream stream, DeviceArray<T> b, DeviceArray<T> x) {
    try (Work<T> work = Work.queued(stream, packed.type())) {
      work.call.hold(owner);
      work.admitSides(packed, b, x);
      enter(work);
      if (Strided.of(x).count() > 0) {
        requireSolvable(work);
        substitute(work, b, x);
      }
    }
  }

  final void requireSolvable(Work<T> work) {
    if (packed.rows() < packed.cols()) {
      throw new IllegalArgumentException(
          "a solve by QR needs a matrix that is not wide, unlike " + packed + "; use leastSquares");
    } else if (solvable) {
      return;
    } else if (work.call.isCapturing()) {
      work.call.enclose(() -> checkAside(work.stream.device()));
      work.call.activate();
    } else {
      try (Call _ = work.call.nest()) {
        check(work);
      }
    }
    solvable = true;
  }

  /** A stream that is capturing runs nothing, so another does the check. */
  private void checkAside(Device device) {
    try (DeviceStream other = device.newStream();
        Work<T> work = Work.queued(other, packed.type())) {
      enter(work);
      check(work);
    }
  }

  /** {@return the exception for a singular matrix, which names its least pivot} */
  final FactorisationException singular(Work<T> work) {
    long order = Math.min(packed.rows(), packed.cols());
    double[] sizes = Sizes.download(work, Magnitudes.of(packed.diagonal()), order);
    int least = 0;
    for (int i = 1; i < sizes.length; i++) {
      least = sizes[i] < sizes[least] ? i : least;
    }
    return FactorisationException.singular(least, sizes[least] == 0);
  }

  /** Raises the pivots that are less than rounding, so that a solve gives a large, finite x. */
  final void raisePivots(Work<T> work, Sizes.Survey survey) {
    int largest = scaling == Equilibration.NONE ? Sizes.range(survey.columns()).getMax() : 0;
    double epsilon = work.job.precision().epsilon();
    Entries.raise(work.job, Strided.of(packed.diagonal()), Math.scalb(epsilon, largest));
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
          return fromDiagonal(work, product).timesPowerOfTwo(scaling.total());
        });
  }

  /** {@return a triangle of the first rows, with zeros elsewhere, and still scaled} */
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
