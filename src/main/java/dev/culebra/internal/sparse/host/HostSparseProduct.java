package dev.culebra.internal.sparse.host;

import dev.culebra.internal.compute.Chunks;
import dev.culebra.internal.compute.Indices;
import dev.culebra.internal.compute.Job;
import dev.culebra.internal.compute.Num;
import dev.culebra.internal.compute.Scan;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import java.util.Arrays;

/** Sparse times sparse, a row at a time, in memory for one row of the result. */
final class HostSparseProduct {
  private final Compressed a;
  private final Compressed b;
  private int[] columns = new int[64];
  private double[] sums = {};
  private int count;

  private HostSparseProduct(Compressed a, Compressed b) {
    this.a = a;
    this.b = b;
  }

  static Csr multiply(Job job, Compressed a, Compressed b, long work) {
    Indices starts = job.indices(a.rows() + 1, Long.MAX_VALUE);
    Chunks.share(
        a.rows(), work, (from, to) -> new HostSparseProduct(a, b).measure(from, to, starts));
    Csr result = Csr.temporary(job, a.rows(), b.cols(), Scan.positions(job, starts, a.rows()));
    Compressed c = result.write(job.call());
    job.copy(starts, 0, c.offsets(), a.rows() + 1);
    Chunks.share(a.rows(), work, (from, to) -> new HostSparseProduct(a, b).fill(from, to, c));
    return result;
  }

  private void measure(long from, long to, Indices lengths) {
    for (long row = from; row < to; row++) {
      collectColumns(row);
      lengths.set(row, count);
    }
  }

  private void fill(long from, long to, Compressed c) {
    for (long row = from; row < to; row++) {
      collectColumns(row);
      long start = c.start(row);
      for (int i = 0; i < count; i++) {
        c.columns().set(start + i, columns[i]);
      }
      // In double, whatever the precision.
      if (sums.length < 2 * count) {
        sums = new double[2 * columns.length];
      }
      Arrays.fill(sums, 0, 2 * count, 0);
      for (long left = a.start(row); left < a.end(row); left++) {
        long inner = a.columns().get(left);
        Num factor = a.values().get(left);
        for (long right = b.start(inner); right < b.end(inner); right++) {
          int at = Arrays.binarySearch(columns, 0, count, (int) b.columns().get(right));
          Num term = factor.times(b.values().get(right));
          sums[2 * at] += term.re();
          sums[2 * at + 1] += term.im();
        }
      }
      for (int i = 0; i < count; i++) {
        c.values().set(start + i, new Num(sums[2 * i], sums[2 * i + 1]));
      }
    }
  }

  private void collectColumns(long row) {
    count = 0;
    for (long left = a.start(row); left < a.end(row); left++) {
      long inner = a.columns().get(left);
      for (long right = b.start(inner); right < b.end(inner); right++) {
        if (count == columns.length) {
          dropRepeats();
          columns = Arrays.copyOf(columns, Math.max(columns.length, Math.multiplyExact(4, count)));
        }
        columns[count++] = (int) b.columns().get(right);
      }
    }
    dropRepeats();
  }

  private void dropRepeats() {
    Arrays.sort(columns, 0, count);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (i == 0 || columns[i] != columns[distinct - 1]) {
        columns[distinct++] = columns[i];
      }
    }
    count = distinct;
  }
}
