package dev.culebra.internal.sparse.hip;

import dev.culebra.ffi.hip.Hipsparse;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuStatus;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.sparse.gpu.SparseTable;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** hipSPARSE. */
public final class HipsparseTable implements SparseTable {
  public HipsparseTable() {
    NativeLibrary.HIPSPARSE.load();
  }

  @Override
  public String prefix() {
    return "hipsparse";
  }

  @Override
  public boolean has(String function) {
    return NativeLibrary.HIPSPARSE.has(prefix() + function);
  }

  @Override
  public int allocationFailed() {
    return Hipsparse.HIPSPARSE_STATUS_ALLOC_FAILED();
  }

  @Override
  public String statusName(int status) {
    return GpuStatus.text(Hipsparse.hipsparseGetErrorName(status));
  }

  @Override
  public String statusText(int status) {
    return GpuStatus.text(Hipsparse.hipsparseGetErrorString(status));
  }

  @Override
  public int constant(Constant constant) {
    return switch (constant) {
      case NON_TRANSPOSE -> Hipsparse.HIPSPARSE_OPERATION_NON_TRANSPOSE();
      case TRANSPOSE -> Hipsparse.HIPSPARSE_OPERATION_TRANSPOSE();
      case CONJUGATE_TRANSPOSE -> Hipsparse.HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE();
      case INDEX_32 -> Hipsparse.HIPSPARSE_INDEX_32I();
      case INDEX_64 -> Hipsparse.HIPSPARSE_INDEX_64I();
      case BASE_ZERO -> Hipsparse.HIPSPARSE_INDEX_BASE_ZERO();
      case ORDER_ROW -> Hipsparse.HIPSPARSE_ORDER_ROW();
      case ORDER_COL -> Hipsparse.HIPSPARSE_ORDER_COL();
      case FILL_MODE -> Hipsparse.HIPSPARSE_SPMAT_FILL_MODE();
      case LOWER -> Hipsparse.HIPSPARSE_FILL_MODE_LOWER();
      case UPPER -> Hipsparse.HIPSPARSE_FILL_MODE_UPPER();
      case DIAG_TYPE -> Hipsparse.HIPSPARSE_SPMAT_DIAG_TYPE();
      case UNIT -> Hipsparse.HIPSPARSE_DIAG_TYPE_UNIT();
      case NON_UNIT -> Hipsparse.HIPSPARSE_DIAG_TYPE_NON_UNIT();
      case USE_LEVEL -> Hipsparse.HIPSPARSE_SOLVE_POLICY_USE_LEVEL();
      case NO_LEVEL -> Hipsparse.HIPSPARSE_SOLVE_POLICY_NO_LEVEL();
      case ACTION_NUMERIC -> Hipsparse.HIPSPARSE_ACTION_NUMERIC();
      case SPMV_ALGORITHM -> Hipsparse.HIPSPARSE_SPMV_ALG_DEFAULT();
      case SPMM_ALGORITHM -> Hipsparse.HIPSPARSE_SPMM_ALG_DEFAULT();
      case SPSV_ALGORITHM -> Hipsparse.HIPSPARSE_SPSV_ALG_DEFAULT();
      case SPSM_ALGORITHM -> Hipsparse.HIPSPARSE_SPSM_ALG_DEFAULT();
      case CSR2CSC_ALGORITHM -> Hipsparse.HIPSPARSE_CSR2CSC_ALG1();
    };
  }

  @Override
  public int dataType(Precision p) {
    return p.pick(
        Hipsparse.HIP_R_32F(), Hipsparse.HIP_R_64F(), Hipsparse.HIP_C_32F(), Hipsparse.HIP_C_64F());
  }

  @Override
  public int create(MemorySegment out) {
    return Hipsparse.hipsparseCreate(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Hipsparse.hipsparseDestroy(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Hipsparse.hipsparseSetStream(handle, stream);
  }

  @Override
  public int createMatDescr(MemorySegment out) {
    return Hipsparse.hipsparseCreateMatDescr(out);
  }

  @Override
  public int destroyMatDescr(MemorySegment descr) {
    return Hipsparse.hipsparseDestroyMatDescr(descr);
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
    return Hipsparse.hipsparseCreateCsr(
        out, rows, cols, nnz, offsets, columns, values, offsetType, columnType, base, type);
  }

  @Override
  public int spMatSetAttribute(MemorySegment a, int attribute, MemorySegment data, long size) {
    return Hipsparse.hipsparseSpMatSetAttribute(a, attribute, data, size);
  }

  @Override
  public int destroySpMat(MemorySegment a) {
    return Hipsparse.hipsparseDestroySpMat(a);
  }

  @Override
  public int createDnVec(MemorySegment out, long size, MemorySegment values, int type) {
    return Hipsparse.hipsparseCreateDnVec(out, size, values, type);
  }

  @Override
  public int dnVecSetValues(MemorySegment x, MemorySegment values) {
    return Hipsparse.hipsparseDnVecSetValues(x, values);
  }

  @Override
  public int destroyDnVec(MemorySegment x) {
    return Hipsparse.hipsparseDestroyDnVec(x);
  }

  @Override
  public int createDnMat(
      MemorySegment out, long rows, long cols, long ld, MemorySegment values, int type, int order) {
    return Hipsparse.hipsparseCreateDnMat(out, rows, cols, ld, values, type, order);
  }

  @Override
  public int dnMatSetValues(MemorySegment b, MemorySegment values) {
    return Hipsparse.hipsparseDnMatSetValues(b, values);
  }

  @Override
  public int destroyDnMat(MemorySegment b) {
    return Hipsparse.hipsparseDestroyDnMat(b);
  }

  @Override
  public int createSpsv(MemorySegment out) {
    return Hipsparse.hipsparseSpSV_createDescr(out);
  }

  @Override
  public int destroySpsv(MemorySegment analysis) {
    return Hipsparse.hipsparseSpSV_destroyDescr(analysis);
  }

  @Override
  public int createSpsm(MemorySegment out) {
    return Hipsparse.hipsparseSpSM_createDescr(out);
  }

  @Override
  public int destroySpsm(MemorySegment analysis) {
    return Hipsparse.hipsparseSpSM_destroyDescr(analysis);
  }

  @Override
  public Spmv spmvBufferSize() {
    return Hipsparse::hipsparseSpMV_bufferSize;
  }

  @Override
  public Spmv spmvPreprocess() {
    return Hipsparse::hipsparseSpMV_preprocess;
  }

  @Override
  public Spmv spmv() {
    return Hipsparse::hipsparseSpMV;
  }

  @Override
  public Spmm spmmBufferSize() {
    return Hipsparse::hipsparseSpMM_bufferSize;
  }

  @Override
  public Spmm spmm() {
    return Hipsparse::hipsparseSpMM;
  }

  @Override
  public Spsv spsvBufferSize() {
    return Hipsparse::hipsparseSpSV_bufferSize;
  }

  @Override
  public Spsv spsvAnalysis() {
    return Hipsparse::hipsparseSpSV_analysis;
  }

  @Override
  public Spsv spsvSolve() {
    return (handle, op, alpha, a, x, y, type, algorithm, analysis, _) ->
        Hipsparse.hipsparseSpSV_solve(handle, op, alpha, a, x, y, type, algorithm, analysis);
  }

  @Override
  public Spsm spsmBufferSize() {
    return Hipsparse::hipsparseSpSM_bufferSize;
  }

  @Override
  public Spsm spsmAnalysis() {
    return Hipsparse::hipsparseSpSM_analysis;
  }

  @Override
  public Spsm spsmSolve() {
    return Hipsparse::hipsparseSpSM_solve;
  }

  @Override
  public Csr2csc csr2cscBufferSize() {
    return Hipsparse::hipsparseCsr2cscEx2_bufferSize;
  }

  @Override
  public Csr2csc csr2csc() {
    return Hipsparse::hipsparseCsr2cscEx2;
  }

  @Override
  public @Nullable SpsvUpdate spsvUpdate() {
    return null;
  }

  @Override
  public Incomplete csrilu02(Precision p) {
    return new Incomplete(
        Hipsparse::hipsparseCreateCsrilu02Info,
        Hipsparse::hipsparseDestroyCsrilu02Info,
        p.pick(
            Hipsparse::hipsparseScsrilu02_bufferSize,
            Hipsparse::hipsparseDcsrilu02_bufferSize,
            Hipsparse::hipsparseCcsrilu02_bufferSize,
            Hipsparse::hipsparseZcsrilu02_bufferSize),
        p.pick(
            Hipsparse::hipsparseScsrilu02_analysis,
            Hipsparse::hipsparseDcsrilu02_analysis,
            Hipsparse::hipsparseCcsrilu02_analysis,
            Hipsparse::hipsparseZcsrilu02_analysis),
        p.pick(
            Hipsparse::hipsparseScsrilu02,
            Hipsparse::hipsparseDcsrilu02,
            Hipsparse::hipsparseCcsrilu02,
            Hipsparse::hipsparseZcsrilu02));
  }

  @Override
  public Incomplete csric02(Precision p) {
    return new Incomplete(
        Hipsparse::hipsparseCreateCsric02Info,
        Hipsparse::hipsparseDestroyCsric02Info,
        p.pick(
            Hipsparse::hipsparseScsric02_bufferSize,
            Hipsparse::hipsparseDcsric02_bufferSize,
            Hipsparse::hipsparseCcsric02_bufferSize,
            Hipsparse::hipsparseZcsric02_bufferSize),
        p.pick(
            Hipsparse::hipsparseScsric02_analysis,
            Hipsparse::hipsparseDcsric02_analysis,
            Hipsparse::hipsparseCcsric02_analysis,
            Hipsparse::hipsparseZcsric02_analysis),
        p.pick(
            Hipsparse::hipsparseScsric02,
            Hipsparse::hipsparseDcsric02,
            Hipsparse::hipsparseCcsric02,
            Hipsparse::hipsparseZcsric02));
  }

  @Override
  public NumericBoost numericBoost(Precision p) {
    return p.pick(
        Hipsparse::hipsparseScsrilu02_numericBoost,
        Hipsparse::hipsparseDcsrilu02_numericBoost,
        Hipsparse::hipsparseCcsrilu02_numericBoost,
        Hipsparse::hipsparseZcsrilu02_numericBoost);
  }

  @Override
  public Prune pruneBufferSize(boolean single) {
    return single
        ? Hipsparse::hipsparseSpruneCsr2csr_bufferSizeExt
        : Hipsparse::hipsparseDpruneCsr2csr_bufferSizeExt;
  }

  @Override
  public PruneNnz pruneNnz(boolean single) {
    return single ? Hipsparse::hipsparseSpruneCsr2csrNnz : Hipsparse::hipsparseDpruneCsr2csrNnz;
  }

  @Override
  public Prune prune(boolean single) {
    return single ? Hipsparse::hipsparseSpruneCsr2csr : Hipsparse::hipsparseDpruneCsr2csr;
  }

  @Override
  public Gtsv gtsvBufferSize(Precision p) {
    return p.pick(
        Hipsparse::hipsparseSgtsv2_bufferSizeExt,
        Hipsparse::hipsparseDgtsv2_bufferSizeExt,
        Hipsparse::hipsparseCgtsv2_bufferSizeExt,
        Hipsparse::hipsparseZgtsv2_bufferSizeExt);
  }

  @Override
  public Gtsv gtsv(Precision p) {
    return p.pick(
        Hipsparse::hipsparseSgtsv2,
        Hipsparse::hipsparseDgtsv2,
        Hipsparse::hipsparseCgtsv2,
        Hipsparse::hipsparseZgtsv2);
  }

  @Override
  public GtsvBatch gtsvBatchBufferSize(Precision p) {
    return p.pick(
        Hipsparse::hipsparseSgtsv2StridedBatch_bufferSizeExt,
        Hipsparse::hipsparseDgtsv2StridedBatch_bufferSizeExt,
        Hipsparse::hipsparseCgtsv2StridedBatch_bufferSizeExt,
        Hipsparse::hipsparseZgtsv2StridedBatch_bufferSizeExt);
  }

  @Override
  public GtsvBatch gtsvBatch(Precision p) {
    return p.pick(
        Hipsparse::hipsparseSgtsv2StridedBatch,
        Hipsparse::hipsparseDgtsv2StridedBatch,
        Hipsparse::hipsparseCgtsv2StridedBatch,
        Hipsparse::hipsparseZgtsv2StridedBatch);
  }
}
