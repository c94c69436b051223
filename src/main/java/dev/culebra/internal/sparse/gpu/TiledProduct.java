package dev.culebra.internal.sparse.gpu;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.RecordKernels;
import dev.culebra.internal.view.Strided;

/**
 * A sparse matrix times a dense operand, by {@code sparse_tiled.cu}. Its time does not depend on
 * the lengths of the rows, it adds long sums in double, and it gives the same bits in each run.
 */
final class TiledProduct {
  static final String FILE = "sparse_tiled.cu";

  private static final int THREADS = 256;
  private static final int CAPACITY = 1792;
  private static final int PACK_BYTES = 16;

  /** Columns in one launch, which bounds the scratch memory. */
  private static final int MOST_COLUMNS = 1024;

  /** So much of b stays in a large GPU's cache while the matrix streams through it. */
  private static final long CACHED_BYTES = 16 << 20;

  /** With fewer, a team's load is less than a line of the cache. */
  private static final int LANES_OF_A_LINE = 8;

  private TiledProduct() {}

  /**
   * The kernels' argument.
   *
   * @param bStep the elements between the rows of b
   * @param tileItems the entries and rows in a tile
   * @param bounds each tile's first row and entry
   * @param carries two rows of partial sums for each tile, {@code carryStep} elements apart
   * @param lanes the threads that span a panel of columns
   */
  record Product(
      Compressed a,
      boolean conjugated,
      Num alpha,
      long bStep,
      Num beta,
      Strided c,
      boolean storesPacks,
      long tiles,
      long tileItems,
      long bounds,
      long carries,
      long carryStep,
      long lanes) {}

  /** {@return whether a view's rows can be moved 16 bytes at a time} */
  private static boolean hasPacks(Strided view) {
    int pack = PACK_BYTES / view.width();
    return !view.conjugated()
        && view.colStep() == 1
        && Strided.isAligned(view.address())
        && view.rowStep() % pack == 0
        && view.cols() % pack == 0;
  }

  /** Sets c to alpha a b + beta c. The matrix has entries, and 32-bit indices. */
  static void multiply(
      Job job, Num alpha, Compressed a, boolean conjugated, Strided b, Num beta, Strided c) {
    int processors = ((GpuStream) job.call().backend()).device().properties().processors();
    for (long first = 0; first < c.cols(); first += MOST_COLUMNS) {
      long width = Math.min(MOST_COLUMNS, c.cols() - first);
      int pack = width == 1 ? 1 : PACK_BYTES / c.width();
      long packs = Math.ceilDiv(width, pack);
      int lanes = lanesFor(packs, b.rows());
      int panels = (int) Math.ceilDiv(packs, lanes);
      long items = a.nnz() + a.rows();
      long tileItems = Math.clamp(items * panels / (4L * processors), THREADS, CAPACITY);
      int tiles = (int) Math.ceilDiv(items, tileItems);
      try (Job part = job.nest()) {
        Strided input = readable(part, b.columns(first, width), packs * pack);
        Strided output = c.columns(first, width);
        Product product =
            new Product(
                a,
                conjugated,
                alpha,
                input.rowStep(),
                beta,
                output,
                hasPacks(output),
                tiles,
                tileItems,
                part.keys(tiles + 1L).address(),
                part.values(2L * tiles * packs * pack).address(),
                packs * pack,
                lanes);
        RecordKernels.launch(part, FILE, "cut", product).forEach(tiles + 1L);
        // Blocks start in the order of their numbers, so one panel is at work at a time.
        RecordKernels.launch(part, FILE, width == 1 ? "multiply_vector" : "multiply_rows", product)
            .arg(input.address())
            .run(tiles, panels, 1, THREADS, 1, 1, 0);
        RecordKernels.launch(part, FILE, "join", product).forEach(tiles * width);
      }
    }
  }

  /** Each panel reads the matrix again, so it is two lines wide if the cache allows. */
  private static int lanesFor(long packs, long rowsOfB) {
    long cached = Long.highestOneBit(CACHED_BYTES / (rowsOfB * PACK_BYTES));
    int most =
        cached < LANES_OF_A_LINE / 2
            ? 32
            : Math.clamp(cached, LANES_OF_A_LINE, 2 * LANES_OF_A_LINE);
    return (int) Math.min(most, Long.highestOneBit(2 * packs - 1));
  }

  /** {@return b if the kernel can read it, or else a copy with rows of so many elements} */
  private static Strided readable(Job job, Strided b, long padded) {
    if (b.cols() == 1 ? !b.conjugated() : hasPacks(b)) {
      return b;
    }
    Strided copy = job.dense(padded, b.rows()).transposed().columns(0, b.cols());
    Moves.copy(job.call(), b, copy);
    return copy;
  }
}
