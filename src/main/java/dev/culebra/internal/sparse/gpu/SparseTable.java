package dev.culebra.internal.sparse.gpu;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.sparse.spi.VendorFactors;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What is used of cuSPARSE or hipSPARSE. Each function returns the vendor's status. */
public interface SparseTable extends VendorHandle.Table {

  /** {@return whether the installed library has a function, named without the prefix} */
  boolean has(String function);

  /** cuSPARSE's analysis keeps a pointer to a handle, and frees its memory on that one's stream. */
  @Override
  default boolean remembersHandles() {
    return true;
  }

  int constant(Constant constant);

  int dataType(Precision p);

  enum Constant {
    NON_TRANSPOSE,
    TRANSPOSE,
    CONJUGATE_TRANSPOSE,
    INDEX_32,
    INDEX_64,
    BASE_ZERO,
    ORDER_ROW,
    ORDER_COL,
    FILL_MODE,
    LOWER,
    UPPER,
    DIAG_TYPE,
    UNIT,
    NON_UNIT,
    USE_LEVEL,
    NO_LEVEL,
    ACTION_NUMERIC,
    SPMV_ALGORITHM,
    SPMM_ALGORITHM,
    SPSV_ALGORITHM,
    SPSM_ALGORITHM,
    CSR2CSC_ALGORITHM
  }

  int createMatDescr(MemorySegment out);

  int destroyMatDescr(MemorySegment descr);

  int createCsr(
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
      int type);

  int spMatSetAttribute(MemorySegment a, int attribute, MemorySegment data, long size);

  int destroySpMat(MemorySegment a);

  int createDnVec(MemorySegment out, long size, MemorySegment values, int type);

  int dnVecSetValues(MemorySegment x, MemorySegment values);

  int destroyDnVec(MemorySegment x);

  int createDnMat(
      MemorySegment out, long rows, long cols, long ld, MemorySegment values, int type, int order);

  int dnMatSetValues(MemorySegment b, MemorySegment values);

  int destroyDnMat(MemorySegment b);

  int createSpsv(MemorySegment out);

  int destroySpsv(MemorySegment analysis);

  int createSpsm(MemorySegment out);

  int destroySpsm(MemorySegment analysis);

  Spmv spmvBufferSize();

  Spmv spmvPreprocess();

  Spmv spmv();

  Spmm spmmBufferSize();

  Spmm spmm();

  Spsv spsvBufferSize();

  Spsv spsvAnalysis();

  Spsv spsvSolve();

  Spsm spsmBufferSize();

  Spsm spsmAnalysis();

  Spsm spsmSolve();

  Csr2csc csr2cscBufferSize();

  Csr2csc csr2csc();

  /** {@return the function that gives an analysis new values, if there is one} */
  @Nullable SpsvUpdate spsvUpdate();

  Incomplete csrilu02(Precision p);

  Incomplete csric02(Precision p);

  NumericBoost numericBoost(Precision p);

  Prune pruneBufferSize(boolean single);

  PruneNnz pruneNnz(boolean single);

  Prune prune(boolean single);

  Gtsv gtsvBufferSize(Precision p);

  Gtsv gtsv(Precision p);

  GtsvBatch gtsvBatchBufferSize(Precision p);

  GtsvBatch gtsvBatch(Precision p);

  /** The functions of one incomplete factorisation. */
  record Incomplete(
      ToIntFunction<MemorySegment> createInfo,
      ToIntFunction<MemorySegment> destroyInfo,
      FactorSize bufferSize,
      Factor analysis,
      Factor factorise) {}

  interface Spmv {
    int call(
        MemorySegment handle,
        int op,
        MemorySegment alpha,
        MemorySegment a,
        MemorySegment x,
        MemorySegment beta,
        MemorySegment y,
        int type,
        int algorithm,
        MemorySegment sizeOrBuffer);
  }

  interface Spmm {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        MemorySegment alpha,
        MemorySegment a,
        MemorySegment b,
        MemorySegment beta,
        MemorySegment c,
        int type,
        int algorithm,
        MemorySegment sizeOrBuffer);
  }

  interface Spsv {
    int call(
        MemorySegment handle,
        int op,
        MemorySegment alpha,
        MemorySegment a,
        MemorySegment x,
        MemorySegment y,
        int type,
        int algorithm,
        MemorySegment analysis,
        MemorySegment sizeOrBuffer);
  }

  interface Spsm {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        MemorySegment alpha,
        MemorySegment a,
        MemorySegment b,
        MemorySegment c,
        int type,
        int algorithm,
        MemorySegment analysis,
        MemorySegment sizeOrBuffer);
  }

  interface Csr2csc {
    int call(
        MemorySegment handle,
        int rows,
        int cols,
        int nnz,
        MemorySegment values,
        MemorySegment offsets,
        MemorySegment columns,
        MemorySegment cscValues,
        MemorySegment cscOffsets,
        MemorySegment cscRows,
        int type,
        int action,
        int base,
        int algorithm,
        MemorySegment sizeOrBuffer);
  }

  interface FactorSize {
    int call(
        MemorySegment handle,
        int n,
        int nnz,
        MemorySegment descr,
        MemorySegment values,
        MemorySegment offsets,
        MemorySegment columns,
        MemorySegment info,
        MemorySegment size);
  }

  interface Factor {
    int call(
        MemorySegment handle,
        int n,
        int nnz,
        MemorySegment descr,
        MemorySegment values,
        MemorySegment offsets,
        MemorySegment columns,
        MemorySegment info,
        int policy,
        MemorySegment buffer);
  }

  interface NumericBoost {
    int call(
        MemorySegment handle,
        MemorySegment info,
        int enable,
        MemorySegment tolerance,
        MemorySegment value);
  }

  interface Prune {
    int call(
        MemorySegment handle,
        int rows,
        int cols,
        int nnz,
        MemorySegment descrA,
        MemorySegment values,
        MemorySegment offsets,
        MemorySegment columns,
        MemorySegment threshold,
        MemorySegment descrC,
        MemorySegment valuesC,
        MemorySegment offsetsC,
        MemorySegment columnsC,
        MemorySegment sizeOrBuffer);
  }

  interface PruneNnz {
    int call(
        MemorySegment handle,
        int rows,
        int cols,
        int nnz,
        MemorySegment descrA,
        MemorySegment values,
        MemorySegment offsets,
        MemorySegment columns,
        MemorySegment threshold,
        MemorySegment descrC,
        MemorySegment offsetsC,
        MemorySegment nnzC,
        MemorySegment buffer);
  }

  interface Gtsv {
    int call(
        MemorySegment handle,
        int n,
        int sides,
        MemorySegment lower,
        MemorySegment main,
        MemorySegment upper,
        MemorySegment b,
        int ldb,
        MemorySegment sizeOrBuffer);
  }

  interface GtsvBatch {
    int call(
        MemorySegment handle,
        int n,
        MemorySegment lower,
        MemorySegment main,
        MemorySegment upper,
        MemorySegment b,
        int count,
        int stride,
        MemorySegment sizeOrBuffer);
  }

  interface SpsvUpdate {
    int call(MemorySegment handle, MemorySegment analysis, MemorySegment values);
  }

  default VendorFactors.@Nullable Analyser directSolver() {
    return null;
  }
}
