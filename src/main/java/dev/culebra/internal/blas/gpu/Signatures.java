package dev.culebra.internal.blas.gpu;

import java.lang.foreign.MemorySegment;

/** The C signatures that cuBLAS and hipBLAS share, in all precisions. Each returns a status. */
public interface Signatures {
  interface Reduce {
    int call(MemorySegment handle, long n, MemorySegment x, long incx, MemorySegment result);
  }

  interface Dot {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        MemorySegment result);
  }

  interface Axpy {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy);
  }

  interface Copy {
    int call(MemorySegment handle, long n, MemorySegment x, long incx, MemorySegment y, long incy);
  }

  interface Scal {
    int call(MemorySegment handle, long n, MemorySegment alpha, MemorySegment x, long incx);
  }

  interface Rot {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        MemorySegment cosine,
        MemorySegment sine);
  }

  interface Gemv {
    int call(
        MemorySegment handle,
        int op,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy);
  }

  interface Gbmv {
    int call(
        MemorySegment handle,
        int op,
        long m,
        long n,
        long below,
        long above,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy);
  }

  interface Hemv {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy);
  }

  interface Hbmv {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy);
  }

  interface Hpmv {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy);
  }

  interface Trmv {
    int call(
        MemorySegment handle,
        int fill,
        int op,
        int diagonal,
        long n,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx);
  }

  interface Tbmv {
    int call(
        MemorySegment handle,
        int fill,
        int op,
        int diagonal,
        long n,
        long k,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx);
  }

  interface Tpmv {
    int call(
        MemorySegment handle,
        int fill,
        int op,
        int diagonal,
        long n,
        MemorySegment a,
        MemorySegment x,
        long incx);
  }

  interface Ger {
    int call(
        MemorySegment handle,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        MemorySegment a,
        long lda);
  }

  interface Her {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment a,
        long lda);
  }

  interface Hpr {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment a);
  }

  interface Her2 {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        MemorySegment a,
        long lda);
  }

  interface Hpr2 {
    int call(
        MemorySegment handle,
        int fill,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        MemorySegment a);
  }

  interface Gemm {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        MemorySegment beta,
        MemorySegment c,
        long ldc);
  }

  interface Hemm {
    int call(
        MemorySegment handle,
        int side,
        int fill,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        MemorySegment beta,
        MemorySegment c,
        long ldc);
  }

  interface Herk {
    int call(
        MemorySegment handle,
        int fill,
        int op,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment beta,
        MemorySegment c,
        long ldc);
  }

  interface Her2k {
    int call(
        MemorySegment handle,
        int fill,
        int op,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        MemorySegment beta,
        MemorySegment c,
        long ldc);
  }

  interface Trmm {
    int call(
        MemorySegment handle,
        int side,
        int fill,
        int op,
        int diagonal,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        MemorySegment c,
        long ldc);
  }

  interface Trsm {
    int call(
        MemorySegment handle,
        int side,
        int fill,
        int op,
        int diagonal,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb);
  }

  interface Geam {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment beta,
        MemorySegment b,
        long ldb,
        MemorySegment c,
        long ldc);
  }

  interface Dgmm {
    int call(
        MemorySegment handle,
        int side,
        long m,
        long n,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment c,
        long ldc);
  }

  interface GemmEx {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        int typeA,
        long lda,
        MemorySegment b,
        int typeB,
        long ldb,
        MemorySegment beta,
        MemorySegment c,
        int typeC,
        long ldc,
        int compute,
        int algorithm);
  }

  interface GemmStridedEx {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        int typeA,
        long lda,
        long strideA,
        MemorySegment b,
        int typeB,
        long ldb,
        long strideB,
        MemorySegment beta,
        MemorySegment c,
        int typeC,
        long ldc,
        long strideC,
        long count,
        int compute,
        int algorithm);
  }

  interface GemvBatched {
    int call(
        MemorySegment handle,
        int op,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment x,
        long incx,
        MemorySegment beta,
        MemorySegment y,
        long incy,
        long count);
  }

  interface GemvStrided {
    int call(
        MemorySegment handle,
        int op,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        long strideA,
        MemorySegment x,
        long incx,
        long strideX,
        MemorySegment beta,
        MemorySegment y,
        long incy,
        long strideY,
        long count);
  }

  interface GemmBatched {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        MemorySegment beta,
        MemorySegment c,
        long ldc,
        long count);
  }

  interface GemmStrided {
    int call(
        MemorySegment handle,
        int opA,
        int opB,
        long m,
        long n,
        long k,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        long strideA,
        MemorySegment b,
        long ldb,
        long strideB,
        MemorySegment beta,
        MemorySegment c,
        long ldc,
        long strideC,
        long count);
  }

  interface TrsmBatched {
    int call(
        MemorySegment handle,
        int side,
        int fill,
        int op,
        int diagonal,
        long m,
        long n,
        MemorySegment alpha,
        MemorySegment a,
        long lda,
        MemorySegment b,
        long ldb,
        long count);
  }

  interface Getrf {
    int call(
        MemorySegment handle,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment pivots,
        MemorySegment info,
        int count);
  }

  interface Getrs {
    int call(
        MemorySegment handle,
        int op,
        int n,
        int columns,
        MemorySegment a,
        int lda,
        MemorySegment pivots,
        MemorySegment b,
        int ldb,
        MemorySegment info,
        int count);
  }

  interface Getri {
    int call(
        MemorySegment handle,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment pivots,
        MemorySegment c,
        int ldc,
        MemorySegment info,
        int count);
  }

  interface ScalBatched {
    int call(
        MemorySegment handle, long n, MemorySegment alpha, MemorySegment x, long incx, long count);
  }

  interface AxpyBatched {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment alpha,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        long count);
  }

  interface CopyBatched {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        long count);
  }

  interface DotBatched {
    int call(
        MemorySegment handle,
        long n,
        MemorySegment x,
        long incx,
        MemorySegment y,
        long incy,
        long count,
        MemorySegment results);
  }
}
