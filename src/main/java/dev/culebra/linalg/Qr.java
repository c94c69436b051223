package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.Numeric;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.linalg.Entries;
import dev.culebra.internal.linalg.spi.Tolerances;
import dev.culebra.internal.view.Strided;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A = Q R, for a matrix of any shape and rank, from {@link Linalg#qr}. With k the lesser of A's
 * sides, Q has k orthonormal columns and R has k rows.
 *
 * <p>Its {@link #solve} gives the x of least residual. That needs independent columns: it throws
 * {@link IllegalArgumentException} for a wide matrix, and {@link FactorisationException} if they
 * are dependent to working precision. {@link Linalg#leastSquares} takes any matrix.
 *
 * @param <T> the element type
 */
public final class Qr<T extends Numeric<?>> extends DenseFactors<T> {
  /** Where the rows' binary exponents differ by more, reflections could drown the light rows. */
  private static final int UNEVEN = 10;

  final Reflectors<T> reflectors;
  final @Nullable Weighted<T> weighted;

  /**
   * What a matrix with uneven rows needs besides: its heavy rows come first, and each solution is
   * refined against a copy.
   */
  record Weighted<T extends Numeric<?>>(DeviceMatrix<T> original, Pivots pivots, int refinements) {}

  private Qr(
      Work<T> work,
      Owner owner,
      DeviceMatrix<T> matrix,
      Sizes.Survey survey,
      @Nullable DeviceMatrix<T> original) {
    super(work, owner, matrix, Equilibration.ofColumns(work, survey));
    if (original == null) {
      weighted = null;
    } else {
      // Each step gains at least half the digits.
      int gain = -Math.getExponent(work.job.precision().epsilon()) / 2;
      weighted =
          new Weighted<>(
              original, Pivots.of(work, owner, packed), Math.ceilDiv(survey.rowSpread(), gain));
      work.copy(original, packed);
      Exponents.NONE.scale(work, packed, 0, -1, columnExponents);
      weighted.pivots.exchange(work, false, packed);
    }
    reflectors = Reflectors.of(work, owner, packed);
    if (work.allowsSingular && weighted == null) {
      raisePivots(work, survey);
    }
  }

  /** With {@code transposed}, a message speaks of the matrix whose adjoint {@code a} is. */
  static <T extends Numeric<?>> Qr<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, boolean overwrite, boolean transposed) {
    DeviceMatrix<T> matrix = work.columns(a, overwrite, owner);
    Sizes.Survey survey = Sizes.survey(work, matrix, transposed);
    boolean uneven = survey.rowSpread() > UNEVEN && a.rows() >= a.cols();
    return new Qr<>(
        work, owner, matrix, survey, uneven ? work.columns(matrix, false, owner) : null);
  }

  @Override
  void enter(Work<T> work) {
    super.enter(work);
    work.call.read(reflectors.tau());
    if (weighted != null) {
      work.call.read(weighted.original);
      work.call.read(weighted.pivots.onDevice());
    }
  }

  @Override
  void substitute(Work<T> work, DeviceArray<T> b, DeviceArray<T> x) {
    work.copy(leastResidual(work, b, y -> solveTriangle(work, false, y)), x);
  }

  /** Replaces y by the inverse of R, or of its adjoint, times y. */
  void solveTriangle(Work<T> work, boolean adjoint, DeviceMatrix<T> y) {
    if (adjoint) {
      columnExponents.divideRows(work, y);
      work.substitute(reflectors.r().adjoint(), y);
    } else {
      work.substitute(reflectors.r(), y);
      columnExponents.divideRows(work, y);
    }
  }

  /** {@return the x that brings A x nearest to b}, given what inverts R. */
  DeviceMatrix<T> leastResidual(Work<T> work, DeviceArray<T> b, Consumer<DeviceMatrix<T>> inverse) {
    // The reflections must not underflow where A and b are both tiny.
    int shift = scaling.cols().length == 0 ? 0 : Equilibration.middle(scaling.cols()) / 2;
    return refined(
        work,
        false,
        b,
        side -> {
          DeviceMatrix<T> y = work.copyOf(side);
          work.multiplyByPowerOfTwo(-shift, y);
          if (weighted != null) {
            weighted.pivots.exchange(work, false, y);
          }
          reflectors.multiply(work, true, y);
          DeviceMatrix<T> top = y.submatrix(0, 0, packed.cols(), y.cols());
          inverse.accept(top);
          work.multiplyByPowerOfTwo(shift, top);
          return top;
        });
  }

  /** {@return the least x that A's adjoint takes to b}, given what inverts R's adjoint. */
  DeviceMatrix<T> leastNorm(Work<T> work, DeviceArray<T> b, Consumer<DeviceMatrix<T>> inverse) {
    return refined(
        work,
        true,
        b,
        side -> {
          DeviceMatrix<T> top = work.copyOf(side);
          inverse.accept(top);
          DeviceMatrix<T> y = reflectors.expand(work, top);
          if (weighted != null) {
            weighted.pivots.exchange(work, true, y);
          }
          return y;
        });
  }

  private DeviceMatrix<T> refined(
      Work<T> work,
      boolean adjoint,
      DeviceArray<T> b,
      Function<DeviceArray<T>, DeviceMatrix<T>> solver) {
    DeviceMatrix<T> x = solver.apply(b);
    for (int step = 0; weighted != null && step < weighted.refinements; step++) {
      try (Call _ = work.call.nest()) {
        DeviceMatrix<T> rest = work.copyOf(b);
        work.stream
            .blas()
            .gemm(-1, adjoint ? weighted.original.adjoint() : weighted.original, x, 1, rest);
        // A heavy row's rounding would drown the light rows again.
        Entries.dropNegligible(
            work.job,
            Strided.of(rest),
            Tolerances.ROUNDINGS * work.job.precision().epsilon(),
            Strided.of(b));
        work.stream.blas().geam(1, x, 1, solver.apply(rest), x);
      }
    }
    return x;
  }

  @Override
  void check(Work<T> work) {
    // What rounding leaves of a dependent column grows with the length of the sums.
    double terms = (double) (packed.rows() - packed.cols()) + Math.sqrt((double) packed.cols());
    double noise = ColumnSpace.noise(work, Tolerances.ROUNDINGS, terms);
    if (!ColumnSpace.of(work, this).isWellConditioned(noise)
        && (weighted == null
            || !ColumnSpace.ofEquilibrated(work, weighted.original).isWellConditioned(noise))) {
      throw singular(work);
    }
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    Determinant product =
        diagonal.times(Num.real(weighted != null && weighted.pivots.isOdd() ? -1 : 1));
    for (Num each : work.download(reflectors.tau())) {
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
        work -> formQ(work, work.result(packed.rows(), reflectors.tau().length())));
  }

  DeviceMatrix<T> formQ(Work<T> work, DeviceMatrix<T> q) {
    if (q.cols() > 0) {
      Strided target = Strided.write(work.call, q);
      Moves.copy(work.call, Strided.of(packed).columns(0, q.cols()), target);
      work.backend().ungqr(work.job, target, Strided.of(reflectors.tau()).values());
    }
    if (weighted != null) {
      weighted.pivots.exchange(work, true, q);
    }
    return q;
  }

  /** {@return a new matrix that holds R} It does not block. */
  public DeviceMatrix<T> r(DeviceStream stream) {
    return using(
        Work.queued(stream, packed.type()),
        work -> {
          DeviceMatrix<T> r = triangle(work, false);
          Exponents.NONE.scale(work, r, 0, 1, columnExponents);
          return r;
        });
  }
}
