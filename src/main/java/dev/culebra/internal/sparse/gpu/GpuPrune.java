package dev.culebra.internal.sparse.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.csr.Csr;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The vendor's pruneCsr2csr. */
record GpuPrune(Job job, SparseHandle vendor, Compressed a, double threshold) {
  /**
   * {@return the pruned matrix, or null where the vendor has no routine that keeps our contract}
   */
  static @Nullable Csr prune(Job job, Compressed a, double threshold) {
    // rocSPARSE also drops whatever is not above the least normal float.
    if (job.precision().isComplex() || threshold < Float.MIN_NORMAL) {
      return null;
    }
    GpuPrune prune = new GpuPrune(job, SparseHandle.of(job), a, threshold);
    return prune.vendor.table.has(prune.name()) ? prune.run() : null;
  }

  private String name() {
    return job.precision() + "pruneCsr2csr";
  }

  private Csr run() {
    boolean single = job.precision().isSingle();
    Compressed counted =
        new Compressed(
            a.rows(), a.cols(), 0, job.indices(a.rows() + 1, 0), a.columns(), a.values());
    long size =
        vendor.bufferSize(
            job.call(),
            name() + "_bufferSizeExt",
            out -> invoke(vendor.table.pruneBufferSize(single), counted, out));
    MemorySegment buffer = job.call().scratch(size);
    Csr result = Csr.temporary(job, a.rows(), a.cols(), count(counted, buffer));
    Compressed c = result.write(job.call());
    job.copy(counted.offsets(), 0, c.offsets(), a.rows() + 1);
    if (c.nnz() > 0) {
      vendor.check(invoke(vendor.table.prune(single), c, buffer), name());
    }
    return result;
  }

  private int count(Compressed c, MemorySegment buffer) {
    job.call().synchronize();
    MemorySegment nnz = job.call().slot(SparseHandle.RESULT);
    SparseTable.PruneNnz function = vendor.table.pruneNnz(job.precision().isSingle());
    // It takes the same arguments as the others, but for those that describe the result.
    SparseTable.Prune counter =
        (handle,
            rows,
            cols,
            size,
            kind,
            values,
            offsets,
            columns,
            limit,
            kindC,
            _,
            offsetsC,
            _,
            last) ->
            function.call(
                handle, rows, cols, size, kind, values, offsets, columns, limit, kindC, offsetsC,
                nnz, last);
    vendor.check(invoke(counter, c, buffer), name() + "Nnz");
    job.call().synchronize();
    return nnz.get(JAVA_INT, 0);
  }

  private int invoke(SparseTable.Prune function, Compressed c, MemorySegment last) {
    return function.call(
        vendor.handle(),
        (int) a.rows(),
        (int) a.cols(),
        (int) a.nnz(),
        vendor.general,
        a.values().pointer(),
        a.offsets().pointer(),
        a.columns().pointer(),
        SparseHandle.scalar(job, 0, new Num(threshold, 0)),
        vendor.general,
        c.values().pointer(),
        c.offsets().pointer(),
        c.columns().pointer(),
        last);
  }
}
