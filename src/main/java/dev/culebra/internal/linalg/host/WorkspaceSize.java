package dev.culebra.internal.linalg.host;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.step.Job;

/**
 * What a routine of LAPACK needs to work in, by its documented formulas. Its own queries wrap round
 * in 32 bits, and some versions round them down through a float.
 *
 * @param values the least number of elements
 * @param spare further elements, which let it work in blocks
 */
record WorkspaceSize(long values, long spare, long reals, long integers) {
  /** No routine that we call works on wider blocks. */
  private static final long BLOCK = 64;

  /** Applying a block of reflectors keeps their triangular factor in the workspace too. */
  private static final long TRIANGLE = BLOCK * (BLOCK + 1);

  static WorkspaceSize ofQr(long rows, long cols) {
    return new WorkspaceSize(cols, cols * Math.min(rows, BLOCK), 0, 0);
  }

  static WorkspaceSize ofEigh(Precision precision, long n, boolean vectors) {
    long spare = BLOCK * n + TRIANGLE;
    if (!vectors) {
      return new WorkspaceSize(2 * n + 1, spare, n, 1);
    }
    return precision.isComplex()
        ? new WorkspaceSize(n * n + 2 * n, spare, 2 * n * n + 5 * n + 1, 5 * n + 3)
        : new WorkspaceSize(2 * n * n + 6 * n + 1, spare, 0, 5 * n + 3);
  }

  static WorkspaceSize ofSvd(Precision precision, long m, long n, boolean vectors) {
    long spare = BLOCK * (m + n) + TRIANGLE;
    if (!vectors) {
      return new WorkspaceSize(10 * n + m, spare, 7 * n, 8 * n);
    }
    // LAPACK may begin a tall matrix with a QR.
    long tall = 2 * m >= 3 * n ? m * n : 0;
    return precision.isComplex()
        ? new WorkspaceSize(2 * n + m + tall, spare, 5 * n * n + 7 * n + 2 * tall, 8 * n)
        : new WorkspaceSize(3 * n * n + 7 * n + tall, spare, 0, 8 * n);
  }

  /** {@return the elements with which {@code geev} works in blocks throughout} */
  static int ofGeev(long n) {
    return (int) ((2 * BLOCK + 4) * n + TRIANGLE);
  }

  /** Refuses what LAPACK cannot count. */
  void require(String work) {
    if (Math.max(values, reals) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "the matrix is too large: for %s, the host's LAPACK needs a workspace of %d numbers, and counts only to %d"
              .formatted(work, Math.max(values, reals), Integer.MAX_VALUE));
    }
  }

  /** {@return that much of the job's scratch memory} */
  LapackTable.Workspace allocate(Job job) {
    int count = (int) Math.min(values + spare, Integer.MAX_VALUE);
    return new LapackTable.Workspace(
        job.values(count),
        count,
        job.values(job.precision().isComplex() ? Math.ceilDiv(reals, 2) : 0),
        (int) reals,
        job.indices(integers, 0),
        (int) integers);
  }
}
