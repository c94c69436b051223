package dev.culebra.internal.blas.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.host.Chunks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Products of narrow types, a tile at a time. */
final class MixedGemm {
  private static final int FLOAT_TILE = 1024;
  private static final int BYTE_TILE = 128;

  private MixedGemm() {}

  /** Widens to float, which is exact, and leaves the sums to sgemm. */
  static void halves(CblasLevel3 cblas, Arguments args, boolean bfloat) {
    long depth = Math.min(FLOAT_TILE, args.k);
    Arguments tile = args.copy();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment wideA = arena.allocate(JAVA_FLOAT, Math.min(FLOAT_TILE, args.m) * depth);
      MemorySegment wideB = arena.allocate(JAVA_FLOAT, Math.min(FLOAT_TILE, args.n) * depth);
      for (long inner = 0; inner < args.k; inner += FLOAT_TILE) {
        long k = Math.min(FLOAT_TILE, args.k - inner);
        for (long col = 0; col < args.n; col += FLOAT_TILE) {
          long n = Math.min(FLOAT_TILE, args.n - col);
          tile.b.set(widen(args.b.block(inner, col, k, n), wideB, bfloat));
          for (long row = 0; row < args.m; row += FLOAT_TILE) {
            long m = Math.min(FLOAT_TILE, args.m - row);
            tile.a.set(widen(args.a.block(row, inner, m, k), wideA, bfloat));
            tile.c.set(args.c.block(row, col, m, n));
            tile.shape(m, n, k);
            cblas.run(Routine.GEMM, tile);
          }
        }
        tile.beta.set(1, 0);
      }
    }
  }

  private static Operand widen(Operand narrow, MemorySegment room, boolean bfloat) {
    long rows = narrow.storedRows;
    for (long col = 0; col < narrow.storedCols; col++) {
      long column = narrow.addressOf(0) + col * narrow.ld * Short.BYTES;
      for (long row = 0; row < rows; row++) {
        short bits = ALL.get(JAVA_SHORT, column + row * Short.BYTES);
        float value = bfloat ? Float.intBitsToFloat(bits << 16) : Float.float16ToFloat(bits);
        room.setAtIndex(JAVA_FLOAT, row + col * rows, value);
      }
    }
    Operand wide = Operand.dense(room, Float.BYTES, rows, narrow.storedCols);
    wide.transposed = narrow.transposed;
    return wide;
  }

  static void bytes(Arguments args) {
    long down = Math.ceilDiv(args.m, BYTE_TILE);
    long tiles = down * Math.ceilDiv(args.n, BYTE_TILE);
    Chunks.share(
        tiles,
        tiles * BYTE_TILE * args.k,
        (from, to) -> {
          for (long tile = from; tile < to; tile++) {
            byteTile(args, tile % down * BYTE_TILE, tile / down * BYTE_TILE);
          }
        });
  }

  private static void byteTile(Arguments args, long firstRow, long firstCol) {
    int rows = (int) Math.min(BYTE_TILE, args.m - firstRow);
    int cols = (int) Math.min(BYTE_TILE, args.n - firstCol);
    int[][] sums = new int[cols][rows];
    int[] columnOfA = new int[rows];
    for (long inner = 0; inner < args.k; inner++) {
      for (int row = 0; row < rows; row++) {
        columnOfA[row] = ALL.get(JAVA_BYTE, args.a.addressOf(0, firstRow + row, inner));
      }
      for (int col = 0; col < cols; col++) {
        int factor = ALL.get(JAVA_BYTE, args.b.addressOf(0, inner, firstCol + col));
        int[] sum = sums[col];
        for (int row = 0; row < rows; row++) {
          sum[row] += factor * columnOfA[row];
        }
      }
    }
    int alpha = (int) args.alpha.re;
    int beta = (int) args.beta.re;
    for (int col = 0; col < cols; col++) {
      for (int row = 0; row < rows; row++) {
        long c = args.c.addressOf(0, firstRow + row, firstCol + col);
        ALL.set(JAVA_INT, c, alpha * sums[col][row] + beta * ALL.get(JAVA_INT, c));
      }
    }
  }
}
