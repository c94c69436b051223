package dev.culebra.kernel;

/**
 * How many threads a kernel runs on. It is immutable, and any thread may use it.
 *
 * @param sharedBytes the size of a block's {@code extern __shared__} memory
 */
public record Grid(
    int blocksX,
    int blocksY,
    int blocksZ,
    int threadsX,
    int threadsY,
    int threadsZ,
    int sharedBytes) {
  private static final int USUAL_THREADS = 256;

  /**
   * Checks the sizes. A grid of no blocks is legal, and launches nothing.
   *
   * @throws IllegalArgumentException if one is negative, or a block has no threads
   */
  public Grid {
    if ((blocksX | blocksY | blocksZ | sharedBytes) < 0
        || threadsX < 1
        || threadsY < 1
        || threadsZ < 1) {
      throw new IllegalArgumentException(
          "a grid cannot have %d x %d x %d blocks of %d x %d x %d threads and %d shared bytes"
              .formatted(blocksX, blocksY, blocksZ, threadsX, threadsY, threadsZ, sharedBytes));
    }
  }

  /**
   * {@return a grid in one dimension}
   *
   * @throws IllegalArgumentException as the constructor does
   */
  public static Grid of(int blocks, int threadsPerBlock) {
    return new Grid(blocks, 1, 1, threadsPerBlock, 1, 1, 0);
  }

  /**
   * {@return enough blocks of 256 threads to give each of {@code count} elements its own}
   *
   * @throws IllegalArgumentException if {@code count} is negative, or no grid is large enough
   */
  public static Grid covering(long count) {
    long blocks = Math.ceilDiv(count, USUAL_THREADS);
    if (count < 0 || blocks > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("no grid covers " + count + " elements");
    }
    return of((int) blocks, USUAL_THREADS);
  }

  /**
   * {@return this grid with so much {@code extern __shared__} memory in each block}
   *
   * @throws IllegalArgumentException if {@code bytes} is negative
   */
  public Grid withSharedBytes(int bytes) {
    return new Grid(blocksX, blocksY, blocksZ, threadsX, threadsY, threadsZ, bytes);
  }
}
