package dev.culebra.internal.sparse.cuda;

import dev.culebra.ffi.cuda.Cusparse;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.sparse.gpu.SparseTable;
import dev.culebra.internal.sparse.spi.VendorFactors;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** cuSPARSE. */
public final class CusparseTable implements SparseTable {
  public CusparseTable() {
    NativeLibrary.CUSPARSE.load();
  }

  @Override
  public String prefix() {
    return "cusparse";
  }

  @Override
  public boolean has(String function) {
    return NativeLibrary.CUSPARSE.has(prefix() + function);
  }

  @Override
  public int allocationFailed() {
    return Cusparse.CUSPARSE_STATUS_ALLOC_FAILED();
  }

  @Override
  public String statusName(int status) {
    return GpuStatus.text(Cusparse.cusparseGetErrorName(status));
  }

  @Override
  public String statusText(int status) {
    return GpuStatus.text(Cusparse.cusparseGetErrorString(status));
  }

  @Override
  public int constant(Constant constant) {
    return switch (constant) {
      case NON_TRANSPOSE -> Cusparse.CUSPARSE_OPERATION_NON_TRANSPOSE();
      case TRANSPOSE -> Cusparse.CUSPARSE_OPERATION_TRANSPOSE();
      case CONJUGATE_TRANSPOSE -> Cusparse.CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE();
      case INDEX_32 -> Cusparse.CUSPARSE_INDEX_32I();
      case INDEX_64 -> Cusparse.CUSPARSE_INDEX_64I();
      case BASE_ZERO -> Cusparse.CUSPARSE_INDEX_BASE_ZERO();
      case ORDER_ROW -> Cusparse.CUSPARSE_ORDER_ROW();
      case ORDER_COL -> Cusparse.CUSPARSE_ORDER_COL();
      case FILL_MODE -> Cusparse.CUSPARSE_SPMAT_FILL_MODE();
      case LOWER -> Cusparse.CUSPARSE_FILL_MODE_LOWER();
      case UPPER -> Cusparse.CUSPARSE_FILL_MODE_UPPER();
      case DIAG_TYPE -> Cusparse.CUSPARSE_SPMAT_DIAG_TYPE();
      case UNIT -> Cusparse.CUSPARSE_DIAG_TYPE_UNIT();
      case NON_UNIT -> Cusparse.CUSPARSE_DIAG_TYPE_NON_UNIT();
      case USE_LEVEL -> Cusparse.CUSPARSE_SOLVE_POLICY_USE_LEVEL();
      case NO_LEVEL -> Cusparse.CUSPARSE_SOLVE_POLICY_NO_LEVEL();
      case ACTION_NUMERIC -> Cusparse.CUSPARSE_ACTION_NUMERIC();
      case SPMV_ALGORITHM -> Cusparse.CUSPARSE_SPMV_ALG_DEFAULT();
      case SPMM_ALGORITHM -> Cusparse.CUSPARSE_SPMM_ALG_DEFAULT();
      case SPSV_ALGORITHM -> Cusparse.CUSPARSE_SPSV_ALG_DEFAULT();
      case SPSM_ALGORITHM -> Cusparse.CUSPARSE_SPSM_ALG_DEFAULT();
      case CSR2CSC_ALGORITHM -> Cusparse.CUSPARSE_CSR2CSC_ALG1();
    };
  }

  @Override
  public int dataType(Precision p) {
    return p.pick(
        Cusparse.CUDA_R_32F(), Cusparse.CUDA_R_64F(), Cusparse.CUDA_C_32F(), Cusparse.CUDA_C_64F());
  }

  @Override
  public int create(MemorySegment out) {
    return Cusparse.cusparseCreate(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Cusparse.cusparseDestroy(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Cusparse.cusparseSetStream(handle, stream);
  }

  @Override
  public int createMatDescr(MemorySegment out) {
    return Cusparse.cusparseCreateMatDescr(out);
  }

  @Override
  public int destroyMatDescr(MemorySegment descr) {
    return Cusparse.cusparseDestroyMatDescr(descr);
  }

  @Override
  public int createCsr(
      MemorySegment out,
      long rows,
      long cols,
      long nnz,
      MemorySegment offsets,
      MemorySegment columns,
      MemorySegment values,
      int offsetType,
      int columnType,
      int base,
      int type) {
    return Cusparse.cusparseCreateCsr(
        out, rows, cols, nnz, offsets, columns, values, offsetType, columnType, base, type);
  }

  @Override
  public int spMatSetAttribute(MemorySegment a, int attribute, MemorySegment data, long size) {
    return Cusparse.cusparseSpMatSetAttribute(a, attribute, data, size);
  }

  @Override
  public int destroySpMat(MemorySegment a) {
    return Cusparse.cusparseDestroySpMat(a);
  }

  @Override
  public int createDnVec(MemorySegment out, long size, MemorySegment values, int type) {
    return Cusparse.cusparseCreateDnVec(out, size, values, type);
  }

  @Override
  public int dnVecSetValues(MemorySegment x, MemorySegment values) {
    return Cusparse.cusparseDnVecSetValues(x, values);
  }

  @Override
  public int destroyDnVec(MemorySegment x) {
    return Cusparse.cusparseDestroyDnVec(x);
  }

  @Override
  public int createDnMat(
      MemorySegment out, long rows, long cols, long ld, MemorySegment values, int type, int order) {
    return Cusparse.cusparseCreateDnMat(out, rows, cols, ld, values, type, order);
  }

  @Override
  public int dnMatSetValues(MemorySegment b, MemorySegment values) {
    return Cusparse.cusparseDnMatSetValues(b, values);
  }

  @Override
  public int destroyDnMat(MemorySegment b) {
    return Cusparse.cusparseDestroyDnMat(b);
  }

  @Override
  public int createSpsv(MemorySegment out) {
    return Cusparse.cusparseSpSV_createDescr(out);
  }

  @Override
  public int destroySpsv(MemorySegment analysis) {
    return Cusparse.cusparseSpSV_destroyDescr(analysis);
  }

  @Override
  public int createSpsm(MemorySegment out) {
    return Cusparse.cusparseSpSM_createDescr(out);
  }

  @Override
  public int destroySpsm(MemorySegment analysis) {
    return Cusparse.cusparseSpSM_destroyDescr(analysis);
  }

  @Override
  public Spmv spmvBufferSize() {
    return Cusparse::cusparseSpMV_bufferSize;
  }

  @Override
  public Spmv spmvPreprocess() {
    return Cusparse::cusparseSpMV_preprocess;
  }

  @Override
  public Spmv spmv() {
    return Cusparse::cusparseSpMV;
  }

  @Override
  public Spmm spmmBufferSize() {
    return Cusparse::cusparseSpMM_bufferSize;
  }

  @Override
  public Spmm spmm() {
    return Cusparse::cusparseSpMM;
  }

  @Override
  public Spsv spsvBufferSize() {
    return Cusparse::cusparseSpSV_bufferSize;
  }

  @Override
  public Spsv spsvAnalysis() {
    return Cusparse::cusparseSpSV_analysis;
  }

  @Override
  public Spsv spsvSolve() {
    return (handle, op, alpha, a, x, y, type, algorithm, analysis, _) ->
        Cusparse.cusparseSpSV_solve(handle, op, alpha, a, x, y, type, algorithm, analysis);
  }

  @Override
  public Spsm spsmBufferSize() {
    return Cusparse::cusparseSpSM_bufferSize;
  }

  @Override
  public Spsm spsmAnalysis() {
    return Cusparse::cusparseSpSM_analysis;
  }

  @Override
  public Spsm spsmSolve() {
    return (handle, opA, opB, alpha, a, b, c, type, algorithm, analysis, _) ->
        Cusparse.cusparseSpSM_solve(handle, opA, opB, alpha, a, b, c, type, algorithm, analysis);
  }

  @Override
  public Csr2csc csr2cscBufferSize() {
    return Cusparse::cusparseCsr2cscEx2_bufferSize;
  }

  @Override
  public Csr2csc csr2csc() {
    return Cusparse::cusparseCsr2cscEx2;
  }

  @Override
  public @Nullable SpsvUpdate spsvUpdate() {
    return has("SpSV_updateMatrix")
        ? (handle, analysis, values) ->
            Cusparse.cusparseSpSV_updateMatrix(
                handle, analysis, values, Cusparse.CUSPARSE_SPSV_UPDATE_GENERAL())
        : null;
  }

  @Override
  public Incomplete csrilu02(Precision p) {
    return new Incomplete(
        Cusparse::cusparseCreateCsrilu02Info,
        Cusparse::cusparseDestroyCsrilu02Info,
        p.pick(
            Cusparse::cusparseScsrilu02_bufferSize,
            Cusparse::cusparseDcsrilu02_bufferSize,
            Cusparse::cusparseCcsrilu02_bufferSize,
            Cusparse::cusparseZcsrilu02_bufferSize),
        p.pick(
            Cusparse::cusparseScsrilu02_analysis,
            Cusparse::cusparseDcsrilu02_analysis,
            Cusparse::cusparseCcsrilu02_analysis,
            Cusparse::cusparseZcsrilu02_analysis),
        p.pick(
            Cusparse::cusparseScsrilu02,
            Cusparse::cusparseDcsrilu02,
            Cusparse::cusparseCcsrilu02,
            Cusparse::cusparseZcsrilu02));
  }

  @Override
  public Incomplete csric02(Precision p) {
    return new Incomplete(
        Cusparse::cusparseCreateCsric02Info,
        Cusparse::cusparseDestroyCsric02Info,
        p.pick(
            Cusparse::cusparseScsric02_bufferSize,
            Cusparse::cusparseDcsric02_bufferSize,
            Cusparse::cusparseCcsric02_bufferSize,
            Cusparse::cusparseZcsric02_bufferSize),
        p.pick(
            Cusparse::cusparseScsric02_analysis,
            Cusparse::cusparseDcsric02_analysis,
            Cusparse::cusparseCcsric02_analysis,
            Cusparse::cusparseZcsric02_analysis),
        p.pick(
            Cusparse::cusparseScsric02,
            Cusparse::cusparseDcsric02,
            Cusparse::cusparseCcsric02,
            Cusparse::cusparseZcsric02));
  }

  @Override
  public NumericBoost numericBoost(Precision p) {
    return p.pick(
        Cusparse::cusparseScsrilu02_numericBoost,
        Cusparse::cusparseDcsrilu02_numericBoost,
        Cusparse::cusparseCcsrilu02_numericBoost,
        Cusparse::cusparseZcsrilu02_numericBoost);
  }

  @Override
  public Prune pruneBufferSize(boolean single) {
    return single
        ? Cusparse::cusparseSpruneCsr2csr_bufferSizeExt
        : Cusparse::cusparseDpruneCsr2csr_bufferSizeExt;
  }

  @Override
  public PruneNnz pruneNnz(boolean single) {
    return single ? Cusparse::cusparseSpruneCsr2csrNnz : Cusparse::cusparseDpruneCsr2csrNnz;
  }

  @Override
  public Prune prune(boolean single) {
    return single ? Cusparse::cusparseSpruneCsr2csr : Cusparse::cusparseDpruneCsr2csr;
  }

  @Override
  public Gtsv gtsvBufferSize(Precision p) {
    return p.pick(
        Cusparse::cusparseSgtsv2_bufferSizeExt,
        Cusparse::cusparseDgtsv2_bufferSizeExt,
        Cusparse::cusparseCgtsv2_bufferSizeExt,
        Cusparse::cusparseZgtsv2_bufferSizeExt);
  }

  @Override
  public Gtsv gtsv(Precision p) {
    return p.pick(
        Cusparse::cusparseSgtsv2,
        Cusparse::cusparseDgtsv2,
        Cusparse::cusparseCgtsv2,
        Cusparse::cusparseZgtsv2);
  }

  @Override
  public GtsvBatch gtsvBatchBufferSize(Precision p) {
    return p.pick(
        Cusparse::cusparseSgtsv2StridedBatch_bufferSizeExt,
        Cusparse::cusparseDgtsv2StridedBatch_bufferSizeExt,
        Cusparse::cusparseCgtsv2StridedBatch_bufferSizeExt,
        Cusparse::cusparseZgtsv2StridedBatch_bufferSizeExt);
  }

  @Override
  public GtsvBatch gtsvBatch(Precision p) {
    return p.pick(
        Cusparse::cusparseSgtsv2StridedBatch,
        Cusparse::cusparseDgtsv2StridedBatch,
        Cusparse::cusparseCgtsv2StridedBatch,
        Cusparse::cusparseZgtsv2StridedBatch);
  }

  @Override
  public VendorFactors.@Nullable Analyser directSolver() {
    return NativeLibrary.CUDSS.available() ? CudssFactors::new : null;
  }
}
