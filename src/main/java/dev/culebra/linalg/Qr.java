package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.Owner;
import dev.culebra.internal.compute.Moves;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import java.util.stream.IntStream;

/**
 * A = Q R, for a matrix of any shape and rank, from {@link Linalg#qr}. With k the lesser of A's
 * sides, Q has k orthonormal columns and R has k rows.
 *
 * <p>Its {@link #solve} gives the x of least residual. That needs independent columns: it throws
 * {@link IllegalArgumentException} for a wide matrix, and {@link FactorisationException} if R has a
 * 0 on its diagonal. {@link Linalg#leastSquares} takes any matrix.
 *
 * @param <T> the element type
 */
public final class Qr<T extends Numeric<?>> extends DenseFactors<T> {
  private final DeviceBuffer<T> tau;

  /** The first 0 on R's diagonal, or -1. */
  private final int firstZero;

  private Qr(Owner owner, DeviceMatrix<T> packed, DeviceBuffer<T> tau, int firstZero) {
    super(owner, packed);
    this.tau = tau;
    this.firstZero = firstZero;
  }

  /** With {@code transposed}, a message speaks of the matrix whose adjoint {@code a} is. */
  static <T extends Numeric<?>> Qr<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, boolean overwrite, boolean transposed) {
    DeviceMatrix<T> packed = work.columns(a, overwrite, owner);
    DeviceBuffer<T> tau = work.call.allocate(owner, a.type(), Math.min(a.rows(), a.cols()));
    if (tau.length() > 0) {
      work.requireFinite(Strided.of(packed), transposed);
      work.backend().geqrf(work.job, Strided.of(packed), Strided.write(work.call, tau).values());
    }
    Num[] diagonal = work.download(packed.diagonal());
    int firstZero =
        IntStream.range(0, diagonal.length)
            .filter(i -> diagonal[i].isZero())
            .findFirst()
            .orElse(-1);
    return new Qr<>(owner, packed, tau, firstZero);
  }

  /** The libraries write to the reflectors while they apply them. */
  @Override
  void enter(Work<T> work) {
    work.call.write(packed);
    work.call.read(tau);
  }

  @Override
  void substitute(Work<T> work, DeviceMemory<T> b, DeviceMemory<T> x) {
    work.call.refuseCapture("a solve by QR");
    if (packed.rows() < packed.cols()) {
      throw new IllegalArgumentException(
          "a solve by QR needs a matrix that is not wide, unlike " + packed + "; use leastSquares");
    } else if (firstZero >= 0) {
      throw FactorisationException.singular(firstZero);
    }
    DeviceMatrix<T> y = work.copyOf(b);
    multiply(work, true, y);
    DeviceMatrix<T> top = y.submatrix(0, 0, packed.cols(), y.cols());
    work.substitute(square(), top);
    work.copy(top, x);
  }

  /** {@return R, of a matrix that is not wide} */
  Triangular<DeviceMatrix<T>> square() {
    return Triangular.of(
        packed.submatrix(0, 0, tau.length(), tau.length()), Fill.UPPER, Diagonal.NON_UNIT);
  }

  /** Multiplies c, which is not empty, by the square Q or its adjoint. */
  void multiply(Work<T> work, boolean adjoint, DeviceMatrix<T> c) {
    work.backend().unmqr(work.job, reflectors(), Strided.of(tau).values(), adjoint, Strided.of(c));
  }

  private Strided reflectors() {
    return Strided.of(packed).columns(0, tau.length());
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    Determinant product = diagonal;
    for (Num each : work.download(tau)) {
      // A reflector's one eigenvalue other than 1.
      product = each.isZero() ? product : product.times(each.over(each.conjugate()).negated());
    }
    return product;
  }

  /**
   * {@return a new matrix that holds Q} It does not block.
   *
   * @throws IllegalStateException if the stream is capturing
   */
  public DeviceMatrix<T> q(DeviceStream stream) {
    return using(
        Work.blocking(stream, packed.type(), "forming Q"),
        work -> {
          DeviceMatrix<T> q = work.result(packed.rows(), tau.length());
          if (tau.length() > 0) {
            Strided target = Strided.write(work.call, q);
            Moves.copy(work.call, reflectors(), target);
            work.backend().ungqr(work.job, target, Strided.of(tau).values());
          }
          return q;
        });
  }

  /** {@return a new matrix that holds R} It does not block. */
  public DeviceMatrix<T> r(DeviceStream stream) {
    return using(Work.queued(stream, packed.type()), work -> triangle(work, false));
  }
}
