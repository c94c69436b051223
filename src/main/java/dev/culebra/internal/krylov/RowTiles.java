package dev.culebra.internal.krylov;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.I32;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuKernel;
import dev.culebra.internal.gpu.GpuStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A CSR matrix cut into runs of rows that are about equal work, and whose products fit in a block's
 * shared memory.
 *
 * @param bounds each tile's first row and entry, and then the last one's ends
 */
record RowTiles(Csr matrix, DeviceBuffer<I32> bounds, long count) {
  private static final GpuKernel CUT = new GpuKernel("krylov_setup.cu", "cut_tiles");

  private static final Csr.Key<Optional<RowTiles>> KEY = new Csr.Key<>();

  /** A tile ends with a whole row, so it needs room past its share. Any row this long fits. */
  private static final int SPARE_ENTRIES = 1024;

  /** Smaller tiles would only add blocks to wait for. */
  private static final int LEAST_WEIGHT = 256;

  private static final int ROWS_PER_TURN = FusedEngine.THREADS - 6;

  static int capacity(Precision precision) {
    return precision.isComplex() ? 2048 : 3072;
  }

  /**
   * {@return null if the matrix has a very long row or 64-bit indices} The first call for a matrix
   * blocks, and the matrix keeps the result.
   */
  static @Nullable RowTiles of(DeviceStream stream, Csr matrix) {
    Optional<RowTiles> tiles = matrix.prepared(KEY);
    return (tiles != null ? tiles : matrix.prepare(KEY, cut(stream, matrix))).orElse(null);
  }

  private static long weight(long total, long rows, int processors, Precision precision) {
    int most = capacity(precision) - SPARE_ENTRIES;
    // Threads add up a row each, and a few rows more than there are threads would cost a whole
    // turn.
    long perTurn = ROWS_PER_TURN * total / rows;
    long wholeTurns = perTurn < most ? most / perTurn * perTurn : most;
    return Math.min(wholeTurns, Math.max(LEAST_WEIGHT, Math.ceilDiv(total, processors)));
  }

  private static Optional<RowTiles> cut(DeviceStream stream, Csr matrix) {
    Precision precision = Precision.of(matrix.type());
    long total = matrix.nnz() + matrix.rows();
    long weight =
        weight(total, matrix.rows(), stream.device().properties().processors(), precision);
    long count = Math.ceilDiv(total, weight);
    try (Call call = Call.begin(stream)) {
      Compressed arrays = matrix.read(call);
      if (arrays.offsets().wide()) {
        return Optional.empty();
      }
      DeviceBuffer<I32> bounds = call.allocate(matrix.owner(), I32.TYPE, 2 * (count + 1));
      DeviceScalar<I32> overfull = call.temporary(I32.TYPE, 1).element(0);
      stream.fill(overfull, 0L);
      long table = call.write(bounds).address();
      long flag = call.write(overfull).address();
      ((GpuStream) call.backend())
          .launch(call, CUT, precision)
          .arg(arrays.offsets().address())
          .arg((int) matrix.rows())
          .arg(count)
          .arg(weight)
          .arg(capacity(precision))
          .arg(table)
          .arg(flag)
          .forEach(count + 1);
      return stream.getLong(overfull) == 0
          ? Optional.of(new RowTiles(matrix, bounds, count))
          : Optional.empty();
    }
  }
}
