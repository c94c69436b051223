package dev.culebra.internal.formula.gpu;

/**
 * How threads share each row of a kernel.
 *
 * @param width how many of a block's threads take each part of a row; a power of two
 */
record Teams(int width, int parts) {
  static final int THREADS = 256;
  static final int WARP = 32;
  private static final int MOST_THREADS = 1024;

  /** So wide a block leaves each thread few registers. */
  private static final int MOST_COST_IF_WIDE = 128;

  static final Teams ALONE = new Teams(1, 1);

  /** A thread's share of a row, if threads are plenty: few enough to stay cached between sweeps. */
  private static final int ELEMENTS_PER_THREAD = 32;

  /** So many neighbouring floats fill a sector, which is the least that memory moves. */
  private static final int SECTOR = 8;

  private static final int PACKS_IN_SECTOR = SECTOR / Tiling.PACK;

  /** More parts than this are joined in two launches, the first of which takes them in batches. */
  private static final int MOST_JOINED = 2048;

  private static final int BATCH = 32;

  static long threadsToFill(int processors) {
    return 8L * processors * THREADS;
  }

  static int powerOfTwo(long least, int most) {
    return Integer.highestOneBit(2 * Math.clamp(least, 1, most) - 1);
  }

  /** {@return the teams for rows that stay whole} Rows that share a pack count as one. */
  private static Teams uncut(long rows, long adjoining, long length, boolean rowsAreNearer) {
    int width = powerOfTwo(Math.ceilDiv(length, ELEMENTS_PER_THREAD), THREADS);
    return new Teams(
        rowsAreNearer
            ? Math.min(width, THREADS / powerOfTwo(Math.min(rows, 2 * adjoining), WARP))
            : Math.max(width, powerOfTwo(length / 16, SECTOR)),
        1);
  }

  /**
   * {@return the teams for rows that are swept several times} The wider they are, the fewer rows
   * are open at once, so a long one is still cached at its next sweep.
   */
  static Teams ofSweeps(long rows, long adjoining, long length, boolean rowsAreNearer, long cost) {
    return !rowsAreNearer && length >= 16L * MOST_THREADS && cost <= MOST_COST_IF_WIDE
        ? new Teams(MOST_THREADS, 1)
        : uncut(rows, adjoining, length, rowsAreNearer);
  }

  /** {@return the size of a block} */
  int threads() {
    return Math.max(THREADS, width);
  }

  /**
   * {@return the teams for rows that are cut if they are too few}
   *
   * @param adjoining how many lie side by side, where rows are nearer
   */
  static Teams of(long rows, long adjoining, long length, boolean rowsAreNearer, int processors) {
    Teams whole = uncut(rows, adjoining, length, rowsAreNearer);
    if (2 * rows * whole.width >= threadsToFill(processors)
        || length / whole.width <= 4 * ELEMENTS_PER_THREAD) {
      return whole;
    }
    // Where all rows adjoin, the next part's lie beside them, so a warp reads a run however few
    // they are.
    int width =
        rowsAreNearer && adjoining == rows ? Math.min(whole.width, THREADS / WARP) : whole.width;
    int parts =
        (int)
            Math.min(
                threadsToFill(processors) / (rows * width),
                length / width / (2 * ELEMENTS_PER_THREAD));
    int multiple = parts > MOST_JOINED ? BATCH : rowsAreNearer && parts > SECTOR ? SECTOR : 1;
    return new Teams(width, parts - parts % multiple);
  }

  /** {@return wider teams, if these leave processors idle} Then only the number of turns counts. */
  Teams widened(long rows, long turns, boolean rowsAreNearer, int processors) {
    long wanted = Math.min(turns, (long) processors * THREADS / rows);
    int widest = rowsAreNearer ? THREADS / powerOfTwo(rows, PACKS_IN_SECTOR) : THREADS;
    return parts > 1 ? this : new Teams(Math.max(width, powerOfTwo(wanted, widest)), 1);
  }

  /** {@return whether teams that each scan a whole row fill the GPU, or the rows are short} */
  static boolean areBusyScanning(long rows, long length, boolean rowsAreNearer, int processors) {
    return rows >= (rowsAreNearer ? 64L : 4L) * processors
        || length <= (rowsAreNearer ? THREADS : 16 * THREADS);
  }

  /** {@return the teams that scan rows} Within one warp, the members need no barrier. */
  static Teams ofScans(long rows, long length, int processors) {
    int widest = Math.max(WARP, powerOfTwo(threadsToFill(processors) / 2 / rows, THREADS));
    return new Teams(Math.min(uncut(rows, rows, length, false).width, widest), 1);
  }

  /** The same where rows are nearer, and have so many runs each. A block still reads sectors. */
  static Teams ofColumns(long packs, long runs, int pack, int processors) {
    int widest = THREADS / powerOfTwo(packs, SECTOR / pack);
    return new Teams(powerOfTwo(Math.min(runs, threadsToFill(processors) / 4 / packs), widest), 1);
  }

  /** {@return the teams that join these parts' folds, into fewer parts or one} */
  Teams joining() {
    int left = parts > MOST_JOINED ? parts / BATCH : 1;
    return new Teams(powerOfTwo(parts / left / 4, THREADS), left);
  }
}
