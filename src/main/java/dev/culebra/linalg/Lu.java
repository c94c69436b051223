package dev.culebra.linalg;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.blas.Diagonal;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Triangular;
import dev.culebra.internal.Owner;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Strided;
import dev.culebra.internal.linalg.Rearrangements;
import java.util.stream.IntStream;

/**
 * P A = L U, with partial pivoting, from {@link Linalg#lu}.
 *
 * @param <T> the element type
 */
public final class Lu<T extends Numeric<?>> extends DenseFactors<T> {
  private final int[] rows;
  private final DeviceBuffer<I32> rowsOnDevice;
  private final int exchanges;

  private Lu(
      Owner owner,
      DeviceMatrix<T> packed,
      int[] rows,
      DeviceBuffer<I32> rowsOnDevice,
      int exchanges) {
    super(owner, packed);
    this.rows = rows;
    this.rowsOnDevice = rowsOnDevice;
    this.exchanges = exchanges;
  }

  static <T extends Numeric<?>> Lu<T> of(
      Work<T> work, Owner owner, DeviceMatrix<T> a, boolean overwrite) {
    int n = (int) a.rows();
    DeviceMatrix<T> packed = work.columns(a, overwrite, owner);
    int[] pivots = n == 0 ? new int[1] : factor(work, Strided.of(packed));
    if (pivots[n] != 0) {
      throw FactorisationException.singular(pivots[n] - 1L);
    }
    int[] rows = IntStream.range(0, n).toArray();
    int exchanges = 0;
    for (int step = 0; step < n; step++) {
      // After an overflow to NaN, a pivot may be anything.
      int other = Math.clamp(pivots[step] - 1L, step, n - 1);
      int held = rows[step];
      rows[step] = rows[other];
      rows[other] = held;
      exchanges += other == step ? 0 : 1;
    }
    DeviceBuffer<I32> rowsOnDevice = work.call.allocate(owner, I32.TYPE, n);
    work.stream.upload(rows, rowsOnDevice);
    return new Lu<>(owner, packed, rows, rowsOnDevice, exchanges);
  }

  /** {@return LAPACK's pivots, and then its info} */
  private static int[] factor(Work<?> work, Strided a) {
    work.requireFinite(a, false);
    DeviceBuffer<I32> report = work.call.temporary(I32.TYPE, a.rows() + 1);
    Indices pivots = new Indices(work.call.write(report).address(), false);
    work.backend().getrf(work.job, a, pivots, pivots.from(a.rows()));
    return work.stream.download(report);
  }

  @Override
  void enter(Work<T> work) {
    super.enter(work);
    work.call.read(rowsOnDevice);
  }

  @Override
  void substitute(Work<T> work, DeviceMemory<T> b, DeviceMemory<T> x) {
    Strided from = Strided.of(b);
    DeviceMatrix<T> y = work.temporary(from.rows(), from.cols());
    Indices order = new Indices(work.call.read(rowsOnDevice).address(), false);
    Rearrangements.permuteRows(work.job, from, order, Strided.of(y));
    work.substitute(Triangular.of(packed, Fill.LOWER, Diagonal.UNIT), y);
    work.substitute(Triangular.of(packed, Fill.UPPER, Diagonal.NON_UNIT), y);
    work.copy(y, x);
  }

  @Override
  Determinant fromDiagonal(Work<T> work, Determinant diagonal) {
    return diagonal.times(Num.real(exchanges % 2 == 0 ? 1 : -1));
  }

  /** {@return a new matrix that holds L, whose diagonal is 1} It does not block. */
  public DeviceMatrix<T> lower(DeviceStream stream) {
    return using(
        Work.queued(stream, packed.type()),
        work -> {
          DeviceMatrix<T> lower = triangle(work, true);
          stream.fill(lower.diagonal(), 1.0);
          return lower;
        });
  }

  /** {@return a new matrix that holds U} It does not block. */
  public DeviceMatrix<T> upper(DeviceStream stream) {
    return using(Work.queued(stream, packed.type()), work -> triangle(work, false));
  }

  /** {@return for each row of L U, which row of A it is, from 0} */
  public int[] permutation() {
    return rows.clone();
  }
}
