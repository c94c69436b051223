package dev.culebra.linalg;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.linalg.Rearrangements;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.List;

/**
 * P A = L U, from {@link Linalg#lu}. The pivots are the largest of their columns, after any scaling
 * that A's rows needed.
 *
 * @param <T> the element type
 */
public final class Lu<T extends Numeric<?>> extends DenseFactors<T> {
  private final int[] rows;
  private final DeviceBuffer<I32> rowsOnDevice;
  private final boolean odd;

  /** The exponents of the rows, in the order of the pivots. */
  private final Exponents pivotExponents;

  private Lu(Work<T> work, Owner owner, DeviceMatrix<T> matrix, Sizes.Survey survey) {
    super(work, owner, matrix, Equilibration.of(work, matrix, survey));
    Pivots pivots = Pivots.of(work, null, packed);
    if (work.allowsSingular) {
      raisePivots(work, survey);
    } else if (pivots.firstZero() >= 0) {
      throw FactorisationException.singular(pivots.firstZero(), true);
    }
    rows = pivots.order((int) matrix.rows());
    odd = pivots.isOdd();
    rowsOnDevice = work.call.allocate(owner, I32.TYPE, rows.length);
    work.stream.upload(rows, rowsOnDevice);
    int[] exponents = new int[scaling.rows().length];
    Arrays.setAll(exponents, i -> scaling.rows()[rows[i]]);
    pivotExponents = Exponents.upload(work, owner, exponents);
  }

  static <T extends Numeric<?>> Lu<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, boolean overwrite) {
    DeviceMatrix<T> matrix = work.columns(a, overwrite, owner);
    return new Lu<>(work, owner, matrix, Sizes.survey(work, matrix, false));
  }

  @Override
  void enter(Work<T> work) {
    super.enter(work);
    work.call.read(rowsOnDevice);
    pivotExponents.read(work);
  }

  private List<Triangular<DeviceMatrix<T>>> factors() {
    return List.of(
        Triangular.of(packed, Fill.LOWER, Diagonal.UNIT),
        Triangular.of(packed, Fill.UPPER, Diagonal.NON_UNIT));
  }

  @Override
  void substitute(Work<T> work, DeviceArray<T> b, DeviceArray<T> x) {
    Strided from = Strided.of(b);
    DeviceMatrix<T> y = work.temporary(from.rows(), from.cols());
    Indices order = new Indices(work.call.read(rowsOnDevice).address(), false);
    Rearrangements.permuteRows(work.job, from, order, Strided.of(y));
    pivotExponents.divideRows(work, y);
    factors().forEach(factor -> work.substitute(factor, y));
    columnExponents.divideRows(work, y);
    work.copy(y, x);
  }

  @Override
  void check(Work<T> work) {
    Conditioning<T> estimate = new Conditioning<>(work, factors());
    if (estimate.growth * Math.sqrt(work.job.precision().epsilon()) > 1) {
      throw FactorisationException.growth(rows.length);
    } else if (estimate.isSingular(scaling.spread())) {
      throw singular(work);
    }
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    return diagonal.times(Num.real(odd ? -1 : 1));
  }

  /** {@return a new matrix that holds L, whose diagonal is 1} It does not block. */
  public DeviceMatrix<T> lower(DeviceStream stream) {
    return using(
        Work.queued(stream, packed.type()),
        work -> {
          DeviceMatrix<T> lower = triangle(work, true);
          pivotExponents.scale(work, lower, 1, -1, pivotExponents);
          stream.fill(lower.diagonal(), 1.0);
          return lower;
        });
  }

  /** {@return a new matrix that holds U} It does not block. */
  public DeviceMatrix<T> upper(DeviceStream stream) {
    return using(
        Work.queued(stream, packed.type()),
        work -> {
          DeviceMatrix<T> upper = triangle(work, false);
          pivotExponents.scale(work, upper, 1, 1, columnExponents);
          return upper;
        });
  }

  /** {@return for each row of L U, which row of A it is, from 0} */
  public int[] permutation() {
    return rows.clone();
  }
}
