package dev.culebra.internal.blas.hip;

import dev.culebra.ffi.hip.HipRuntimeCore;
import dev.culebra.ffi.hip.Hipblas;
import dev.culebra.internal.blas.Gemm;
import dev.culebra.internal.blas.gpu.BlasTable;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** hipBLAS, by its 64-bit forms where it has them. */
public final class HipblasTable implements BlasTable {
  public HipblasTable() {
    NativeLibrary.HIPBLAS.load();
  }

  @Override
  public String prefix() {
    return "hipblas";
  }

  @Override
  public Constants constants() {
    return new Constants(
        new Operations(Hipblas.HIPBLAS_OP_N(), Hipblas.HIPBLAS_OP_T(), Hipblas.HIPBLAS_OP_C()),
        new Choice(Hipblas.HIPBLAS_FILL_MODE_UPPER(), Hipblas.HIPBLAS_FILL_MODE_LOWER()),
        new Choice(Hipblas.HIPBLAS_DIAG_UNIT(), Hipblas.HIPBLAS_DIAG_NON_UNIT()),
        new Choice(Hipblas.HIPBLAS_SIDE_LEFT(), Hipblas.HIPBLAS_SIDE_RIGHT()),
        new Choice(Hipblas.HIPBLAS_POINTER_MODE_DEVICE(), Hipblas.HIPBLAS_POINTER_MODE_HOST()),
        new Types(
            Hipblas.HIP_R_16F(),
            Hipblas.HIP_R_16BF(),
            Hipblas.HIP_R_32F(),
            Hipblas.HIP_R_8I(),
            Hipblas.HIP_R_32I(),
            Hipblas.HIPBLAS_COMPUTE_32F(),
            Hipblas.HIPBLAS_COMPUTE_32F_FAST_TF32(),
            Hipblas.HIPBLAS_COMPUTE_32I()),
        Hipblas.HIPBLAS_GEMM_DEFAULT(),
        new Statuses(
            Hipblas.HIPBLAS_STATUS_NOT_SUPPORTED(), Hipblas.HIPBLAS_STATUS_ALLOC_FAILED()));
  }

  @Override
  public String statusName(int status) {
    return GpuStatus.text(Hipblas.hipblasStatusToString(status));
  }

  @Override
  public boolean capturesLevel3WithDeviceScalars() {
    return false;
  }

  @Override
  public BatchedLevel1 batchedLevel1() {
    return new Batches();
  }

  @Override
  public int create(MemorySegment out) {
    return Hipblas.hipblasCreate(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Hipblas.hipblasDestroy(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Hipblas.hipblasSetStream(handle, stream);
  }

  @Override
  public int setPointerMode(MemorySegment handle, int mode) {
    return Hipblas.hipblasSetPointerMode(handle, mode);
  }

  @Override
  public int setDefaultMath(MemorySegment handle) {
    // Some back ends add in a half-precision output unless told not to. rocBLAS has no such mode.
    int status =
        Hipblas.hipblasSetMathMode(
            handle, Hipblas.HIPBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION());
    return status == Hipblas.HIPBLAS_STATUS_NOT_SUPPORTED()
        ? Hipblas.hipblasSetMathMode(handle, Hipblas.HIPBLAS_DEFAULT_MATH())
        : status;
  }

  @Override
  public int forbidAtomics(MemorySegment handle) {
    return Hipblas.hipblasSetAtomicsMode(handle, Hipblas.HIPBLAS_ATOMICS_NOT_ALLOWED());
  }

  @Override
  public boolean takesWorkspace() {
    return NativeLibrary.HIPBLAS.has("hipblasSetWorkspace");
  }

  @Override
  public boolean outgrowsWorkspace() {
    return true;
  }

  @Override
  public int setWorkspace(MemorySegment handle, MemorySegment workspace, long bytes) {
    return Hipblas.hipblasSetWorkspace(handle, workspace, bytes);
  }

  @Override
  public int malloc(MemorySegment out, long bytes) {
    return HipRuntimeCore.hipMalloc(out, bytes);
  }

  @Override
  public int free(MemorySegment address) {
    return HipRuntimeCore.hipFree(address);
  }

  @Override
  public GemmEx gemmEx() {
    return Hipblas::hipblasGemmEx_64;
  }

  @Override
  public GemmStridedEx gemmStridedEx() {
    return Hipblas::hipblasGemmStridedBatchedEx_64;
  }

  @Override
  public Reduce iamax(Precision p) {
    return p.pick(
        Hipblas::hipblasIsamax_64,
        Hipblas::hipblasIdamax_64,
        Hipblas::hipblasIcamax_64,
        Hipblas::hipblasIzamax_64);
  }

  @Override
  public Reduce iamin(Precision p) {
    return p.pick(
        Hipblas::hipblasIsamin_64,
        Hipblas::hipblasIdamin_64,
        Hipblas::hipblasIcamin_64,
        Hipblas::hipblasIzamin_64);
  }

  @Override
  public Reduce asum(Precision p) {
    return p.pick(
        Hipblas::hipblasSasum_64,
        Hipblas::hipblasDasum_64,
        Hipblas::hipblasScasum_64,
        Hipblas::hipblasDzasum_64);
  }

  @Override
  public @Nullable Reduce nrm2(Precision p) {
    return null;
  }

  @Override
  public Dot dot(Precision p) {
    return p.pick(
        Hipblas::hipblasSdot_64,
        Hipblas::hipblasDdot_64,
        Hipblas::hipblasCdotu_64,
        Hipblas::hipblasZdotu_64);
  }

  @Override
  public Dot dotc(Precision p) {
    return p.pick(
        Hipblas::hipblasSdot_64,
        Hipblas::hipblasDdot_64,
        Hipblas::hipblasCdotc_64,
        Hipblas::hipblasZdotc_64);
  }

  @Override
  public Axpy axpy(Precision p) {
    return p.pick(
        Hipblas::hipblasSaxpy_64,
        Hipblas::hipblasDaxpy_64,
        Hipblas::hipblasCaxpy_64,
        Hipblas::hipblasZaxpy_64);
  }

  @Override
  public Copy copy(Precision p) {
    return p.pick(
        Hipblas::hipblasScopy_64,
        Hipblas::hipblasDcopy_64,
        Hipblas::hipblasCcopy_64,
        Hipblas::hipblasZcopy_64);
  }

  @Override
  public Copy swap(Precision p) {
    return p.pick(
        Hipblas::hipblasSswap_64,
        Hipblas::hipblasDswap_64,
        Hipblas::hipblasCswap_64,
        Hipblas::hipblasZswap_64);
  }

  @Override
  public Scal scal(Precision p) {
    return p.pick(
        Hipblas::hipblasSscal_64,
        Hipblas::hipblasDscal_64,
        Hipblas::hipblasCscal_64,
        Hipblas::hipblasZscal_64);
  }

  @Override
  public Rot rot(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCrot_64 : Hipblas::hipblasZrot_64;
  }

  @Override
  public Rot rotByReal(Precision p) {
    return p.pick(
        Hipblas::hipblasSrot_64,
        Hipblas::hipblasDrot_64,
        Hipblas::hipblasCsrot_64,
        Hipblas::hipblasZdrot_64);
  }

  @Override
  public Dot rotm(Precision p) {
    return p.isSingle() ? Hipblas::hipblasSrotm_64 : Hipblas::hipblasDrotm_64;
  }

  @Override
  public Gemv gemv(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemv_64,
        Hipblas::hipblasDgemv_64,
        Hipblas::hipblasCgemv_64,
        Hipblas::hipblasZgemv_64);
  }

  @Override
  public Gbmv gbmv(Precision p) {
    return p.pick(
        Hipblas::hipblasSgbmv_64,
        Hipblas::hipblasDgbmv_64,
        Hipblas::hipblasCgbmv_64,
        Hipblas::hipblasZgbmv_64);
  }

  @Override
  public Hemv symv(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsymv_64 : Hipblas::hipblasZsymv_64;
  }

  @Override
  public Hemv hemv(Precision p) {
    return p.pick(
        Hipblas::hipblasSsymv_64,
        Hipblas::hipblasDsymv_64,
        Hipblas::hipblasChemv_64,
        Hipblas::hipblasZhemv_64);
  }

  @Override
  public Hbmv hbmv(Precision p) {
    return p.pick(
        Hipblas::hipblasSsbmv_64,
        Hipblas::hipblasDsbmv_64,
        Hipblas::hipblasChbmv_64,
        Hipblas::hipblasZhbmv_64);
  }

  @Override
  public Hpmv hpmv(Precision p) {
    return p.pick(
        Hipblas::hipblasSspmv_64,
        Hipblas::hipblasDspmv_64,
        Hipblas::hipblasChpmv_64,
        Hipblas::hipblasZhpmv_64);
  }

  @Override
  public Trmv trmv(Precision p) {
    return p.pick(
        Hipblas::hipblasStrmv_64,
        Hipblas::hipblasDtrmv_64,
        Hipblas::hipblasCtrmv_64,
        Hipblas::hipblasZtrmv_64);
  }

  @Override
  public Tbmv tbmv(Precision p) {
    return p.pick(
        Hipblas::hipblasStbmv_64,
        Hipblas::hipblasDtbmv_64,
        Hipblas::hipblasCtbmv_64,
        Hipblas::hipblasZtbmv_64);
  }

  @Override
  public Tpmv tpmv(Precision p) {
    return p.pick(
        Hipblas::hipblasStpmv_64,
        Hipblas::hipblasDtpmv_64,
        Hipblas::hipblasCtpmv_64,
        Hipblas::hipblasZtpmv_64);
  }

  @Override
  public Trmv trsv(Precision p) {
    return p.pick(
        Hipblas::hipblasStrsv_64,
        Hipblas::hipblasDtrsv_64,
        Hipblas::hipblasCtrsv_64,
        Hipblas::hipblasZtrsv_64);
  }

  @Override
  public Tbmv tbsv(Precision p) {
    return p.pick(
        Hipblas::hipblasStbsv_64,
        Hipblas::hipblasDtbsv_64,
        Hipblas::hipblasCtbsv_64,
        Hipblas::hipblasZtbsv_64);
  }

  @Override
  public Tpmv tpsv(Precision p) {
    return p.pick(
        Hipblas::hipblasStpsv_64,
        Hipblas::hipblasDtpsv_64,
        Hipblas::hipblasCtpsv_64,
        Hipblas::hipblasZtpsv_64);
  }

  @Override
  public Ger ger(Precision p) {
    return p.pick(
        Hipblas::hipblasSger_64,
        Hipblas::hipblasDger_64,
        Hipblas::hipblasCgeru_64,
        Hipblas::hipblasZgeru_64);
  }

  @Override
  public Ger gerc(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCgerc_64 : Hipblas::hipblasZgerc_64;
  }

  @Override
  public Her syr(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsyr_64 : Hipblas::hipblasZsyr_64;
  }

  @Override
  public Her her(Precision p) {
    return p.pick(
        Hipblas::hipblasSsyr_64,
        Hipblas::hipblasDsyr_64,
        Hipblas::hipblasCher_64,
        Hipblas::hipblasZher_64);
  }

  @Override
  public Hpr hpr(Precision p) {
    return p.pick(
        Hipblas::hipblasSspr_64,
        Hipblas::hipblasDspr_64,
        Hipblas::hipblasChpr_64,
        Hipblas::hipblasZhpr_64);
  }

  @Override
  public Her2 syr2(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsyr2_64 : Hipblas::hipblasZsyr2_64;
  }

  @Override
  public Her2 her2(Precision p) {
    return p.pick(
        Hipblas::hipblasSsyr2_64,
        Hipblas::hipblasDsyr2_64,
        Hipblas::hipblasCher2_64,
        Hipblas::hipblasZher2_64);
  }

  @Override
  public Hpr2 hpr2(Precision p) {
    return p.pick(
        Hipblas::hipblasSspr2_64,
        Hipblas::hipblasDspr2_64,
        Hipblas::hipblasChpr2_64,
        Hipblas::hipblasZhpr2_64);
  }

  @Override
  public Gemm gemm(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemm_64,
        Hipblas::hipblasDgemm_64,
        Hipblas::hipblasCgemm_64,
        Hipblas::hipblasZgemm_64);
  }

  @Override
  public Hemm symm(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsymm_64 : Hipblas::hipblasZsymm_64;
  }

  @Override
  public Hemm hemm(Precision p) {
    return p.pick(
        Hipblas::hipblasSsymm_64,
        Hipblas::hipblasDsymm_64,
        Hipblas::hipblasChemm_64,
        Hipblas::hipblasZhemm_64);
  }

  @Override
  public Herk syrk(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsyrk_64 : Hipblas::hipblasZsyrk_64;
  }

  @Override
  public Herk herk(Precision p) {
    return p.pick(
        Hipblas::hipblasSsyrk_64,
        Hipblas::hipblasDsyrk_64,
        Hipblas::hipblasCherk_64,
        Hipblas::hipblasZherk_64);
  }

  @Override
  public Her2k syr2k(Precision p) {
    return p.isSingle() ? Hipblas::hipblasCsyr2k_64 : Hipblas::hipblasZsyr2k_64;
  }

  @Override
  public Her2k her2k(Precision p) {
    return p.pick(
        Hipblas::hipblasSsyr2k_64,
        Hipblas::hipblasDsyr2k_64,
        Hipblas::hipblasCher2k_64,
        Hipblas::hipblasZher2k_64);
  }

  @Override
  public Trmm trmm(Precision p) {
    return p.pick(
        Hipblas::hipblasStrmm_64,
        Hipblas::hipblasDtrmm_64,
        Hipblas::hipblasCtrmm_64,
        Hipblas::hipblasZtrmm_64);
  }

  @Override
  public Trsm trsm(Precision p) {
    return p.pick(
        Hipblas::hipblasStrsm_64,
        Hipblas::hipblasDtrsm_64,
        Hipblas::hipblasCtrsm_64,
        Hipblas::hipblasZtrsm_64);
  }

  @Override
  public Geam geam(Precision p) {
    return p.pick(
        Hipblas::hipblasSgeam_64,
        Hipblas::hipblasDgeam_64,
        Hipblas::hipblasCgeam_64,
        Hipblas::hipblasZgeam_64);
  }

  @Override
  public Dgmm dgmm(Precision p) {
    return p.pick(
        Hipblas::hipblasSdgmm_64,
        Hipblas::hipblasDdgmm_64,
        Hipblas::hipblasCdgmm_64,
        Hipblas::hipblasZdgmm_64);
  }

  @Override
  public GemvBatched gemvBatched(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemvBatched_64,
        Hipblas::hipblasDgemvBatched_64,
        Hipblas::hipblasCgemvBatched_64,
        Hipblas::hipblasZgemvBatched_64);
  }

  @Override
  public GemvStrided gemvStrided(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemvStridedBatched_64,
        Hipblas::hipblasDgemvStridedBatched_64,
        Hipblas::hipblasCgemvStridedBatched_64,
        Hipblas::hipblasZgemvStridedBatched_64);
  }

  @Override
  public GemmBatched gemmBatched(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemmBatched_64,
        Hipblas::hipblasDgemmBatched_64,
        Hipblas::hipblasCgemmBatched_64,
        Hipblas::hipblasZgemmBatched_64);
  }

  @Override
  public GemmStrided gemmStrided(Precision p) {
    return p.pick(
        Hipblas::hipblasSgemmStridedBatched_64,
        Hipblas::hipblasDgemmStridedBatched_64,
        Hipblas::hipblasCgemmStridedBatched_64,
        Hipblas::hipblasZgemmStridedBatched_64);
  }

  @Override
  public TrsmBatched trsmBatched(Precision p) {
    return p.pick(
        Hipblas::hipblasStrsmBatched_64,
        Hipblas::hipblasDtrsmBatched_64,
        Hipblas::hipblasCtrsmBatched_64,
        Hipblas::hipblasZtrsmBatched_64);
  }

  @Override
  public Getrf getrf(Precision p) {
    return p.pick(
        Hipblas::hipblasSgetrfBatched,
        Hipblas::hipblasDgetrfBatched,
        Hipblas::hipblasCgetrfBatched,
        Hipblas::hipblasZgetrfBatched);
  }

  @Override
  public Getrs getrs(Precision p) {
    return p.pick(
        Hipblas::hipblasSgetrsBatched,
        Hipblas::hipblasDgetrsBatched,
        Hipblas::hipblasCgetrsBatched,
        Hipblas::hipblasZgetrsBatched);
  }

  @Override
  public Getri getri(Precision p) {
    return p.pick(
        Hipblas::hipblasSgetriBatched,
        Hipblas::hipblasDgetriBatched,
        Hipblas::hipblasCgetriBatched,
        Hipblas::hipblasZgetriBatched);
  }

  private static final class Batches implements BatchedLevel1 {
    @Override
    public ScalBatched scal(Precision p) {
      return p.pick(
          Hipblas::hipblasSscalBatched_64,
          Hipblas::hipblasDscalBatched_64,
          Hipblas::hipblasCscalBatched_64,
          Hipblas::hipblasZscalBatched_64);
    }

    @Override
    public AxpyBatched axpy(Precision p) {
      return p.pick(
          Hipblas::hipblasSaxpyBatched_64,
          Hipblas::hipblasDaxpyBatched_64,
          Hipblas::hipblasCaxpyBatched_64,
          Hipblas::hipblasZaxpyBatched_64);
    }

    @Override
    public CopyBatched copy(Precision p) {
      return p.pick(
          Hipblas::hipblasScopyBatched_64,
          Hipblas::hipblasDcopyBatched_64,
          Hipblas::hipblasCcopyBatched_64,
          Hipblas::hipblasZcopyBatched_64);
    }

    @Override
    public DotBatched dot(Precision p) {
      return p.pick(
          Hipblas::hipblasSdotBatched_64,
          Hipblas::hipblasDdotBatched_64,
          Hipblas::hipblasCdotuBatched_64,
          Hipblas::hipblasZdotuBatched_64);
    }

    @Override
    public DotBatched dotc(Precision p) {
      return p.pick(
          Hipblas::hipblasSdotBatched_64,
          Hipblas::hipblasDdotBatched_64,
          Hipblas::hipblasCdotcBatched_64,
          Hipblas::hipblasZdotcBatched_64);
    }
  }
}
