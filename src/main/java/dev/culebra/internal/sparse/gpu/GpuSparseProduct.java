package dev.culebra.internal.sparse.gpu;

import static dev.culebra.internal.step.FailedCheck.Report.NOWHERE;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Counts;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.step.FailedCheck;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.RecordKernels;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sparse times sparse, by {@code sparse_multiply.cu}. The vendors' routines take memory for every
 * term, and need not add them in one order.
 */
final class GpuSparseProduct {
  static final String FILE = "sparse_multiply.cu";

  private static final int SHARED_THREADS = 64;
  private static final int THREADS = 256;
  private static final long SHARED_SLOTS = 1024;
  private static final int TABLE_GROWTH = 4;

  private final Job job;
  private final Compressed a;
  private final Compressed b;
  private final int processors;

  /**
   * The kernels' argument. A list of rows is their count, and then their numbers.
   *
   * @param lengths where to count each row's columns, or none, to list them in c
   * @param deferred the list of rows that are too long for this kernel
   * @param room the blocks' hash tables of so many slots, or the sums of c's long rows
   * @param lanes how many threads share a row of b
   */
  record Product(
      Compressed a,
      Compressed b,
      Compressed c,
      Indices lengths,
      Indices rows,
      Indices deferred,
      long room,
      long slots,
      long lanes,
      FailedCheck.Report report) {}

  private record Round(Indices rows, long count, long slots) {}

  GpuSparseProduct(Job job, Compressed a, Compressed b) {
    this.job = job;
    this.a = a;
    this.b = b;
    processors = job.stream().device().properties().processors();
  }

  /** Rows that overfill their tables go on to a round with larger ones. */
  @Nullable Csr pattern(long most) {
    Indices starts = job.keys(a.rows() + 1);
    Indices rows = newList(a.rows());
    launch("short_columns", a, starts, Indices.NONE, rows, 0, 0, NOWHERE).forEach(a.rows());
    List<Round> rounds = new ArrayList<>();
    for (long count, slots = SHARED_SLOTS;
        (count = job.fetch(rows, 0)) > 0;
        slots *= TABLE_GROWTH) {
      rounds.add(new Round(rows, count, slots));
      rows = newList(count);
      hash(rounds.getLast(), a, starts, rows);
    }
    long entries = Counts.positions(job, starts, a.rows());
    if (entries > most) {
      return null;
    }
    Csr result = Csr.temporary(job, a.rows(), b.cols(), entries);
    Compressed c = result.write(job.call());
    job.copy(starts, 0, c.offsets(), a.rows() + 1);
    launch("short_columns", c, Indices.NONE, Indices.NONE, Indices.NONE, 0, 0, NOWHERE)
        .forEach(a.rows());
    rounds.forEach(round -> hash(round, c, Indices.NONE, Indices.NONE));
    return result;
  }

  /** Each row fills 3/16 of its table, so that tables take a small multiple of the result. */
  private void hash(Round round, Compressed c, Indices lengths, Indices deferred) {
    boolean shared = round.slots == SHARED_SLOTS;
    int blocks = (int) Math.min(round.count, (shared ? 128L : 4L) * processors);
    try (Call call = job.call().nest()) {
      long tables = shared ? 0 : call.scratch(blocks * round.slots * Long.BYTES).address();
      launch("long_columns", c, lengths, round.rows, deferred, tables, round.slots, NOWHERE)
          .run(blocks, shared ? SHARED_THREADS : THREADS);
    }
  }

  void values(Compressed c, FailedCheck.Report report) {
    try (Call call = job.call().nest()) {
      Indices rows = newList(a.rows());
      long sums =
          job.precision().isSingle()
              ? Strided.scratch(call, job.precision().wide().kind(), c.nnz(), 1).address()
              : c.values().address();
      launch("short_values", c, Indices.NONE, Indices.NONE, rows, 0, 0, report).forEach(a.rows());
      launch("long_values", c, Indices.NONE, rows, Indices.NONE, sums, 0, report)
          .run(
              (int) Math.min(a.rows(), 128L * processors),
              a.rows() < 8L * processors ? THREADS : SHARED_THREADS);
    }
  }

  private Indices newList(long capacity) {
    Indices list = job.keys(capacity + 1);
    job.fill(list.address(), Long.BYTES, 0);
    return list;
  }

  private Launch launch(
      String kernel,
      Compressed c,
      Indices lengths,
      Indices rows,
      Indices deferred,
      long room,
      long slots,
      FailedCheck.Report report) {
    long lanes = Math.clamp(Long.highestOneBit(3 * b.nnz() / 2 / Math.max(1, b.rows())), 1, 32);
    return RecordKernels.launch(
        job,
        FILE,
        kernel,
        new Product(a, b, c, lengths, rows, deferred, room, slots, lanes, report));
  }
}
