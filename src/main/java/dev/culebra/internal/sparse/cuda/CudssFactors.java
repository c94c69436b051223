package dev.culebra.internal.sparse.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.cuda.Cudss;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.Owner;
import dev.culebra.internal.csr.Compressed;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.sparse.spi.VendorFactors;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The factors that cuDSS makes, with its own matching and refinement left off. */
final class CudssFactors implements VendorFactors {
  /** The second of so many estimates is the peak of the device's memory. */
  private static final int ESTIMATES = 16;

  private final CudssHandle vendor;
  private final MemorySegment config;
  private final MemorySegment data;
  private final MemorySegment matrix;
  private final long order;
  private final int type;
  private final boolean isDefinite;
  private final long entries;

  CudssFactors(Job job, Owner owner, Compressed a, boolean isDefinite) {
    boolean isComplex = job.precision().isComplex();
    this.isDefinite = isDefinite;
    order = a.rows();
    type = isComplex ? Cudss.CUDA_C_64F() : Cudss.CUDA_R_64F();
    vendor = CudssHandle.of(job.call(), owner);
    config =
        vendor.create(owner, "ConfigCreate", Cudss::cudssConfigCreate, Cudss::cudssConfigDestroy);
    data =
        vendor.create(
            owner,
            "DataCreate",
            out -> Cudss.cudssDataCreate(vendor.handle(), out),
            made -> Cudss.cudssDataDestroy(vendor.handle(), made));
    // The last stream may be gone before the factors are.
    owner.onCloseOutsideCaptures(vendor::forget);
    int definite = isComplex ? Cudss.CUDSS_MTYPE_HPD() : Cudss.CUDSS_MTYPE_SPD();
    matrix =
        vendor.create(
            owner,
            "MatrixCreateCsr",
            out ->
                Cudss.cudssMatrixCreateCsr(
                    out,
                    order,
                    order,
                    a.nnz(),
                    a.offsets().pointer(),
                    MemorySegment.NULL,
                    a.columns().pointer(),
                    a.values().pointer(),
                    Cudss.CUDA_R_32I(),
                    type,
                    isDefinite ? definite : Cudss.CUDSS_MTYPE_GENERAL(),
                    Cudss.CUDSS_MVIEW_FULL(),
                    Cudss.CUDSS_BASE_ZERO()),
            Cudss::cudssMatrixDestroy);
    execute(job, Cudss.CUDSS_PHASE_ANALYSIS(), job.values(order), job.values(order), 1);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment numbers = arena.allocate(JAVA_LONG, ESTIMATES);
      get(job, Cudss.CUDSS_DATA_LU_NNZ(), numbers, Long.BYTES);
      entries = numbers.get(JAVA_LONG, 0);
      get(job, Cudss.CUDSS_DATA_MEMORY_ESTIMATES(), numbers, numbers.byteSize());
      // This throws if the factors will not fit, and else leaves their room in the pool.
      try (Call call = job.call().nest()) {
        call.scratch(numbers.getAtIndex(JAVA_LONG, 1));
      }
    }
  }

  @Override
  public long factorise(Job job) {
    Values unused = job.values(order);
    execute(job, Cudss.CUDSS_PHASE_FACTORIZATION(), unused, unused, 1);
    if (!isDefinite) {
      return -1;
    }
    MemorySegment info = job.call().slot(VendorHandle.RESULT);
    get(job, Cudss.CUDSS_DATA_INFO(), info, Integer.BYTES);
    // It counts the pivots from 1, in the order of elimination.
    long pivot = Math.min(info.get(JAVA_INT, 0), order);
    if (pivot <= 0) {
      return -1;
    }
    Indices rows = job.indices(order, 0);
    get(job, Cudss.CUDSS_DATA_PERM_REORDER_ROW(), rows.pointer(), order * Integer.BYTES);
    return job.fetch(rows, pivot - 1);
  }

  @Override
  public void pivots(Job job, Values target) {
    get(job, Cudss.CUDSS_DATA_DIAG(), target.pointer(), order * job.precision().byteSize());
  }

  @Override
  public void solve(Job job, Values b, Values x, long count) {
    execute(job, Cudss.CUDSS_PHASE_SOLVE(), b, x, count);
  }

  @Override
  public long entries() {
    return entries;
  }

  private void execute(Job job, int phase, Values b, Values x, long count) {
    Owner owner = job.temporaryOwner("descriptors");
    MemorySegment given = describe(owner, b, count);
    MemorySegment found = describe(owner, x, count);
    vendor.run(
        job.call(),
        "Execute",
        handle -> Cudss.cudssExecute(handle, phase, config, data, matrix, found, given));
  }

  private MemorySegment describe(Owner owner, Values columns, long count) {
    return vendor.create(
        owner,
        "MatrixCreateDn",
        out ->
            Cudss.cudssMatrixCreateDn(
                out, order, count, order, columns.pointer(), type, Cudss.CUDSS_LAYOUT_COL_MAJOR()),
        Cudss::cudssMatrixDestroy);
  }

  private void get(Job job, int name, MemorySegment target, long bytes) {
    vendor.run(
        job.call(),
        "DataGet",
        handle -> Cudss.cudssDataGet(handle, data, name, target, bytes, job.call().slot(0)));
  }
}
