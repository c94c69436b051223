package dev.culebra.internal.sparse.host;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sparse times sparse, a row at a time, in memory for one row of the result. */
final class HostSparseProduct {
  private final Compressed a;
  private final Compressed b;

  /** The last column met of those that end in the same bits. It spares sorting most repeats. */
  private final long[] recent = new long[1 << 10];

  private final long[] recentRows = new long[recent.length];
  private long[] columns = new long[64];
  private int count;

  private HostSparseProduct(Compressed a, Compressed b) {
    this.a = a;
    this.b = b;
    Arrays.fill(recentRows, -1);
  }

  private static void share(Compressed a, Compressed b, Chunks.Range rows) {
    Chunks.share(a.rows(), a.rows() + a.nnz() * (1 + b.nnz() / Math.max(1, b.rows())), rows);
  }

  static @Nullable Csr pattern(Job job, Compressed a, Compressed b, long most) {
    Indices starts = job.keys(a.rows() + 1);
    share(a, b, (from, to) -> new HostSparseProduct(a, b).measure(from, to, starts));
    long entries = Counts.positions(job, starts, a.rows());
    if (entries > most) {
      return null;
    }
    Csr result = Csr.temporary(job, a.rows(), b.cols(), entries);
    Compressed c = result.write(job.call());
    job.copy(starts, 0, c.offsets(), a.rows() + 1);
    share(a, b, (from, to) -> new HostSparseProduct(a, b).list(from, to, c));
    return result;
  }

  static void values(Compressed a, Compressed b, Compressed c, FailedCheck.Report report) {
    share(a, b, (from, to) -> new HostSparseProduct(a, b).add(from, to, c, report));
  }

  private void measure(long from, long to, Indices lengths) {
    for (long row = from; row < to; row++) {
      collectColumns(row);
      lengths.set(row, count);
    }
  }

  private void list(long from, long to, Compressed c) {
    for (long row = from; row < to; row++) {
      collectColumns(row);
      for (int i = 0; i < count; i++) {
        c.columns().set(c.start(row) + i, columns[i]);
      }
    }
  }

  /** In double, whatever the precision. */
  private void add(long from, long to, Compressed c, FailedCheck.Report report) {
    double[] sums = new double[2 * columns.length];
    for (long row = from; row < to; row++) {
      long start = c.start(row);
      count = Math.toIntExact(c.end(row) - start);
      if (columns.length < count) {
        columns = new long[count];
        sums = new double[Math.multiplyExact(2, count)];
      }
      for (int i = 0; i < count; i++) {
        columns[i] = c.columns().get(start + i);
      }
      Arrays.fill(sums, 0, 2 * count, 0);
      if (!addRow(row, sums)) {
        report.add(0, row);
      }
      for (int i = 0; i < count; i++) {
        c.values().set(start + i, new Num(sums[2 * i], sums[2 * i + 1]));
      }
    }
  }

  private boolean addRow(long row, double[] sums) {
    for (long left = a.start(row); left < a.end(row); left++) {
      long inner = a.columns().get(left);
      Num factor = a.values().get(left);
      for (long right = b.start(inner), end = b.end(inner); right < end; right++) {
        int at = Arrays.binarySearch(columns, 0, count, b.columns().get(right));
        if (at < 0) {
          return false;
        }
        Num term = factor.times(b.values().get(right));
        sums[2 * at] += term.re();
        sums[2 * at + 1] += term.im();
      }
    }
    return true;
  }

  private void collectColumns(long row) {
    count = 0;
    for (long left = a.start(row); left < a.end(row); left++) {
      long inner = a.columns().get(left);
      for (long right = b.start(inner), end = b.end(inner); right < end; right++) {
        collect(row, b.columns().get(right));
      }
    }
    dropRepeats();
  }

  private void collect(long row, long column) {
    int slot = (int) column & (recent.length - 1);
    if (recentRows[slot] == row && recent[slot] == column) {
      return;
    }
    recentRows[slot] = row;
    recent[slot] = column;
    if (count == columns.length) {
      dropRepeats();
      columns = Arrays.copyOf(columns, Math.max(columns.length, Math.multiplyExact(4, count)));
    }
    columns[count++] = column;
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
