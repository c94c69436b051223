package dev.culebra.internal.blas.cuda;

import dev.culebra.ffi.cuda.Cublas;
import dev.culebra.ffi.cuda.CudaRuntimeCore;
import dev.culebra.internal.blas.Gemm;
import dev.culebra.internal.blas.gpu.BlasTable;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** cuBLAS, by its 64-bit forms where it has them. */
public final class CublasTable implements BlasTable {
  public CublasTable() {
    NativeLibrary.CUBLAS.load();
  }

  @Override
  public String prefix() {
    return "cublas";
  }

  @Override
  public Constants constants() {
    return new Constants(
        new Operations(Cublas.CUBLAS_OP_N(), Cublas.CUBLAS_OP_T(), Cublas.CUBLAS_OP_C()),
        new Choice(Cublas.CUBLAS_FILL_MODE_UPPER(), Cublas.CUBLAS_FILL_MODE_LOWER()),
        new Choice(Cublas.CUBLAS_DIAG_UNIT(), Cublas.CUBLAS_DIAG_NON_UNIT()),
        new Choice(Cublas.CUBLAS_SIDE_LEFT(), Cublas.CUBLAS_SIDE_RIGHT()),
        new Choice(Cublas.CUBLAS_POINTER_MODE_DEVICE(), Cublas.CUBLAS_POINTER_MODE_HOST()),
        new Types(
            Cublas.CUDA_R_16F(),
            Cublas.CUDA_R_16BF(),
            Cublas.CUDA_R_32F(),
            Cublas.CUDA_R_8I(),
            Cublas.CUDA_R_32I(),
            Cublas.CUBLAS_COMPUTE_32F(),
            Cublas.CUBLAS_COMPUTE_32F_FAST_TF32(),
            Cublas.CUBLAS_COMPUTE_32I()),
        Cublas.CUBLAS_GEMM_DEFAULT(),
        new Statuses(Cublas.CUBLAS_STATUS_NOT_SUPPORTED(), Cublas.CUBLAS_STATUS_ALLOC_FAILED()));
  }

  @Override
  public String statusName(int status) {
    return GpuStatus.text(Cublas.cublasGetStatusName(status));
  }

  @Override
  public boolean capturesLevel3WithDeviceScalars() {
    return true;
  }

  @Override
  public @Nullable BatchedLevel1 batchedLevel1() {
    return null;
  }

  @Override
  public int create(MemorySegment out) {
    return Cublas.cublasCreate_v2(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Cublas.cublasDestroy_v2(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Cublas.cublasSetStream_v2(handle, stream);
  }

  @Override
  public int setPointerMode(MemorySegment handle, int mode) {
    return Cublas.cublasSetPointerMode_v2(handle, mode);
  }

  @Override
  public int setDefaultMath(MemorySegment handle) {
    // Or else the parts of a long sum may be added in a half-precision output.
    return Cublas.cublasSetMathMode(
        handle,
        Cublas.CUBLAS_DEFAULT_MATH() | Cublas.CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION());
  }

  @Override
  public int forbidAtomics(MemorySegment handle) {
    return Cublas.cublasSetAtomicsMode(handle, Cublas.CUBLAS_ATOMICS_NOT_ALLOWED());
  }

  @Override
  public boolean takesWorkspace() {
    return true;
  }

  @Override
  public boolean outgrowsWorkspace() {
    return false;
  }

  @Override
  public int setWorkspace(MemorySegment handle, MemorySegment workspace, long bytes) {
    return Cublas.cublasSetWorkspace_v2(handle, workspace, bytes);
  }

  @Override
  public int malloc(MemorySegment out, long bytes) {
    return CudaRuntimeCore.cudaMalloc(out, bytes);
  }

  @Override
  public int free(MemorySegment address) {
    return CudaRuntimeCore.cudaFree(address);
  }

  @Override
  public GemmEx gemmEx() {
    return Cublas::cublasGemmEx_64;
  }

  @Override
  public @Nullable BiasedGemm biasedGemm(
      MemorySegment handle,
      long workspaceBytes,
      Routine routine,
      Arguments args,
      long bias,
      boolean rectifies) {
    return NativeLibrary.CUBLAS_LT.available()
        ? new CublasLtGemm(handle, workspaceBytes, routine, args, bias, rectifies)
        : null;
  }

  @Override
  public GemmStridedEx gemmStridedEx() {
    return Cublas::cublasGemmStridedBatchedEx_64;
  }

  @Override
  public Reduce iamax(Precision p) {
    return p.pick(
        Cublas::cublasIsamax_v2_64,
        Cublas::cublasIdamax_v2_64,
        Cublas::cublasIcamax_v2_64,
        Cublas::cublasIzamax_v2_64);
  }

  @Override
  public Reduce iamin(Precision p) {
    return p.pick(
        Cublas::cublasIsamin_v2_64,
        Cublas::cublasIdamin_v2_64,
        Cublas::cublasIcamin_v2_64,
        Cublas::cublasIzamin_v2_64);
  }

  @Override
  public Reduce asum(Precision p) {
    return p.pick(
        Cublas::cublasSasum_v2_64,
        Cublas::cublasDasum_v2_64,
        Cublas::cublasScasum_v2_64,
        Cublas::cublasDzasum_v2_64);
  }

  @Override
  public Reduce nrm2(Precision p) {
    return p.pick(
        Cublas::cublasSnrm2_v2_64,
        Cublas::cublasDnrm2_v2_64,
        Cublas::cublasScnrm2_v2_64,
        Cublas::cublasDznrm2_v2_64);
  }

  @Override
  public Dot dot(Precision p) {
    return p.pick(
        Cublas::cublasSdot_v2_64,
        Cublas::cublasDdot_v2_64,
        Cublas::cublasCdotu_v2_64,
        Cublas::cublasZdotu_v2_64);
  }

  @Override
  public Dot dotc(Precision p) {
    return p.pick(
        Cublas::cublasSdot_v2_64,
        Cublas::cublasDdot_v2_64,
        Cublas::cublasCdotc_v2_64,
        Cublas::cublasZdotc_v2_64);
  }

  @Override
  public Axpy axpy(Precision p) {
    return p.pick(
        Cublas::cublasSaxpy_v2_64,
        Cublas::cublasDaxpy_v2_64,
        Cublas::cublasCaxpy_v2_64,
        Cublas::cublasZaxpy_v2_64);
  }

  @Override
  public Copy copy(Precision p) {
    return p.pick(
        Cublas::cublasScopy_v2_64,
        Cublas::cublasDcopy_v2_64,
        Cublas::cublasCcopy_v2_64,
        Cublas::cublasZcopy_v2_64);
  }

  @Override
  public Copy swap(Precision p) {
    return p.pick(
        Cublas::cublasSswap_v2_64,
        Cublas::cublasDswap_v2_64,
        Cublas::cublasCswap_v2_64,
        Cublas::cublasZswap_v2_64);
  }

  @Override
  public Scal scal(Precision p) {
    return p.pick(
        Cublas::cublasSscal_v2_64,
        Cublas::cublasDscal_v2_64,
        Cublas::cublasCscal_v2_64,
        Cublas::cublasZscal_v2_64);
  }

  @Override
  public Rot rot(Precision p) {
    return p.isSingle() ? Cublas::cublasCrot_v2_64 : Cublas::cublasZrot_v2_64;
  }

  @Override
  public Rot rotByReal(Precision p) {
    return p.pick(
        Cublas::cublasSrot_v2_64,
        Cublas::cublasDrot_v2_64,
        Cublas::cublasCsrot_v2_64,
        Cublas::cublasZdrot_v2_64);
  }

  @Override
  public Dot rotm(Precision p) {
    return p.isSingle() ? Cublas::cublasSrotm_v2_64 : Cublas::cublasDrotm_v2_64;
  }

  @Override
  public Gemv gemv(Precision p) {
    return p.pick(
        Cublas::cublasSgemv_v2_64,
        Cublas::cublasDgemv_v2_64,
        Cublas::cublasCgemv_v2_64,
        Cublas::cublasZgemv_v2_64);
  }

  @Override
  public Gbmv gbmv(Precision p) {
    return p.pick(
        Cublas::cublasSgbmv_v2_64,
        Cublas::cublasDgbmv_v2_64,
        Cublas::cublasCgbmv_v2_64,
        Cublas::cublasZgbmv_v2_64);
  }

  @Override
  public Hemv symv(Precision p) {
    return p.isSingle() ? Cublas::cublasCsymv_v2_64 : Cublas::cublasZsymv_v2_64;
  }

  @Override
  public Hemv hemv(Precision p) {
    return p.pick(
        Cublas::cublasSsymv_v2_64,
        Cublas::cublasDsymv_v2_64,
        Cublas::cublasChemv_v2_64,
        Cublas::cublasZhemv_v2_64);
  }

  @Override
  public Hbmv hbmv(Precision p) {
    return p.pick(
        Cublas::cublasSsbmv_v2_64,
        Cublas::cublasDsbmv_v2_64,
        Cublas::cublasChbmv_v2_64,
        Cublas::cublasZhbmv_v2_64);
  }

  @Override
  public Hpmv hpmv(Precision p) {
    return p.pick(
        Cublas::cublasSspmv_v2_64,
        Cublas::cublasDspmv_v2_64,
        Cublas::cublasChpmv_v2_64,
        Cublas::cublasZhpmv_v2_64);
  }

  @Override
  public Trmv trmv(Precision p) {
    return p.pick(
        Cublas::cublasStrmv_v2_64,
        Cublas::cublasDtrmv_v2_64,
        Cublas::cublasCtrmv_v2_64,
        Cublas::cublasZtrmv_v2_64);
  }

  @Override
  public Tbmv tbmv(Precision p) {
    return p.pick(
        Cublas::cublasStbmv_v2_64,
        Cublas::cublasDtbmv_v2_64,
        Cublas::cublasCtbmv_v2_64,
        Cublas::cublasZtbmv_v2_64);
  }

  @Override
  public Tpmv tpmv(Precision p) {
    return p.pick(
        Cublas::cublasStpmv_v2_64,
        Cublas::cublasDtpmv_v2_64,
        Cublas::cublasCtpmv_v2_64,
        Cublas::cublasZtpmv_v2_64);
  }

  @Override
  public Trmv trsv(Precision p) {
    return p.pick(
        Cublas::cublasStrsv_v2_64,
        Cublas::cublasDtrsv_v2_64,
        Cublas::cublasCtrsv_v2_64,
        Cublas::cublasZtrsv_v2_64);
  }

  @Override
  public Tbmv tbsv(Precision p) {
    return p.pick(
        Cublas::cublasStbsv_v2_64,
        Cublas::cublasDtbsv_v2_64,
        Cublas::cublasCtbsv_v2_64,
        Cublas::cublasZtbsv_v2_64);
  }

  @Override
  public Tpmv tpsv(Precision p) {
    return p.pick(
        Cublas::cublasStpsv_v2_64,
        Cublas::cublasDtpsv_v2_64,
        Cublas::cublasCtpsv_v2_64,
        Cublas::cublasZtpsv_v2_64);
  }

  @Override
  public Ger ger(Precision p) {
    return p.pick(
        Cublas::cublasSger_v2_64,
        Cublas::cublasDger_v2_64,
        Cublas::cublasCgeru_v2_64,
        Cublas::cublasZgeru_v2_64);
  }

  @Override
  public Ger gerc(Precision p) {
    return p.isSingle() ? Cublas::cublasCgerc_v2_64 : Cublas::cublasZgerc_v2_64;
  }

  @Override
  public Her syr(Precision p) {
    return p.isSingle() ? Cublas::cublasCsyr_v2_64 : Cublas::cublasZsyr_v2_64;
  }

  @Override
  public Her her(Precision p) {
    return p.pick(
        Cublas::cublasSsyr_v2_64,
        Cublas::cublasDsyr_v2_64,
        Cublas::cublasCher_v2_64,
        Cublas::cublasZher_v2_64);
  }

  @Override
  public Hpr hpr(Precision p) {
    return p.pick(
        Cublas::cublasSspr_v2_64,
        Cublas::cublasDspr_v2_64,
        Cublas::cublasChpr_v2_64,
        Cublas::cublasZhpr_v2_64);
  }

  @Override
  public Her2 syr2(Precision p) {
    return p.isSingle() ? Cublas::cublasCsyr2_v2_64 : Cublas::cublasZsyr2_v2_64;
  }

  @Override
  public Her2 her2(Precision p) {
    return p.pick(
        Cublas::cublasSsyr2_v2_64,
        Cublas::cublasDsyr2_v2_64,
        Cublas::cublasCher2_v2_64,
        Cublas::cublasZher2_v2_64);
  }

  @Override
  public Hpr2 hpr2(Precision p) {
    return p.pick(
        Cublas::cublasSspr2_v2_64,
        Cublas::cublasDspr2_v2_64,
        Cublas::cublasChpr2_v2_64,
        Cublas::cublasZhpr2_v2_64);
  }

  @Override
  public Gemm gemm(Precision p) {
    return p.pick(
        Cublas::cublasSgemm_v2_64,
        Cublas::cublasDgemm_v2_64,
        Cublas::cublasCgemm_v2_64,
        Cublas::cublasZgemm_v2_64);
  }

  @Override
  public Hemm symm(Precision p) {
    return p.isSingle() ? Cublas::cublasCsymm_v2_64 : Cublas::cublasZsymm_v2_64;
  }

  @Override
  public Hemm hemm(Precision p) {
    return p.pick(
        Cublas::cublasSsymm_v2_64,
        Cublas::cublasDsymm_v2_64,
        Cublas::cublasChemm_v2_64,
        Cublas::cublasZhemm_v2_64);
  }

  @Override
  public Herk syrk(Precision p) {
    return p.isSingle() ? Cublas::cublasCsyrk_v2_64 : Cublas::cublasZsyrk_v2_64;
  }

  @Override
  public Herk herk(Precision p) {
    return p.pick(
        Cublas::cublasSsyrk_v2_64,
        Cublas::cublasDsyrk_v2_64,
        Cublas::cublasCherk_v2_64,
        Cublas::cublasZherk_v2_64);
  }

  @Override
  public Her2k syr2k(Precision p) {
    return p.isSingle() ? Cublas::cublasCsyr2k_v2_64 : Cublas::cublasZsyr2k_v2_64;
  }

  @Override
  public Her2k her2k(Precision p) {
    return p.pick(
        Cublas::cublasSsyr2k_v2_64,
        Cublas::cublasDsyr2k_v2_64,
        Cublas::cublasCher2k_v2_64,
        Cublas::cublasZher2k_v2_64);
  }

  @Override
  public Trmm trmm(Precision p) {
    return p.pick(
        Cublas::cublasStrmm_v2_64,
        Cublas::cublasDtrmm_v2_64,
        Cublas::cublasCtrmm_v2_64,
        Cublas::cublasZtrmm_v2_64);
  }

  @Override
  public Trsm trsm(Precision p) {
    return p.pick(
        Cublas::cublasStrsm_v2_64,
        Cublas::cublasDtrsm_v2_64,
        Cublas::cublasCtrsm_v2_64,
        Cublas::cublasZtrsm_v2_64);
  }

  @Override
  public Geam geam(Precision p) {
    return p.pick(
        Cublas::cublasSgeam_64,
        Cublas::cublasDgeam_64,
        Cublas::cublasCgeam_64,
        Cublas::cublasZgeam_64);
  }

  @Override
  public Dgmm dgmm(Precision p) {
    return p.pick(
        Cublas::cublasSdgmm_64,
        Cublas::cublasDdgmm_64,
        Cublas::cublasCdgmm_64,
        Cublas::cublasZdgmm_64);
  }

  @Override
  public GemvBatched gemvBatched(Precision p) {
    return p.pick(
        Cublas::cublasSgemvBatched_64,
        Cublas::cublasDgemvBatched_64,
        Cublas::cublasCgemvBatched_64,
        Cublas::cublasZgemvBatched_64);
  }

  @Override
  public GemvStrided gemvStrided(Precision p) {
    return p.pick(
        Cublas::cublasSgemvStridedBatched_64,
        Cublas::cublasDgemvStridedBatched_64,
        Cublas::cublasCgemvStridedBatched_64,
        Cublas::cublasZgemvStridedBatched_64);
  }

  @Override
  public GemmBatched gemmBatched(Precision p) {
    return p.pick(
        Cublas::cublasSgemmBatched_64,
        Cublas::cublasDgemmBatched_64,
        Cublas::cublasCgemmBatched_64,
        Cublas::cublasZgemmBatched_64);
  }

  @Override
  public GemmStrided gemmStrided(Precision p) {
    return p.pick(
        Cublas::cublasSgemmStridedBatched_64,
        Cublas::cublasDgemmStridedBatched_64,
        Cublas::cublasCgemmStridedBatched_64,
        Cublas::cublasZgemmStridedBatched_64);
  }

  @Override
  public TrsmBatched trsmBatched(Precision p) {
    return p.pick(
        Cublas::cublasStrsmBatched_64,
        Cublas::cublasDtrsmBatched_64,
        Cublas::cublasCtrsmBatched_64,
        Cublas::cublasZtrsmBatched_64);
  }

  @Override
  public Getrf getrf(Precision p) {
    return p.pick(
        Cublas::cublasSgetrfBatched,
        Cublas::cublasDgetrfBatched,
        Cublas::cublasCgetrfBatched,
        Cublas::cublasZgetrfBatched);
  }

  @Override
  public Getrs getrs(Precision p) {
    return p.pick(
        Cublas::cublasSgetrsBatched,
        Cublas::cublasDgetrsBatched,
        Cublas::cublasCgetrsBatched,
        Cublas::cublasZgetrsBatched);
  }

  @Override
  public Getri getri(Precision p) {
    return p.pick(
        Cublas::cublasSgetriBatched,
        Cublas::cublasDgetriBatched,
        Cublas::cublasCgetriBatched,
        Cublas::cublasZgetriBatched);
  }
}
