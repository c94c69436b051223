package dev.culebra.internal.blas.host;

import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;

/** CBLAS's level 2. It takes real scalars by value, so no two precisions share a signature. */
final class CblasLevel2 extends CblasArguments {
  void run(Routine routine, Arguments arguments) {
    load(arguments);
    switch (routine) {
      case GEMV -> gemv();
      case GBMV -> gbmv();
      case HEMV -> hemv();
      case HBMV -> hbmv();
      case HPMV -> hpmv();
      case TRMV -> trmv();
      case TBMV -> tbmv();
      case TPMV -> tpmv();
      case TRSV -> trsv();
      case TBSV -> tbsv();
      case TPSV -> tpsv();
      case GER -> ger();
      case GERC -> gerc();
      case HER -> her();
      case HPR -> hpr();
      case HER2 -> her2();
      case HPR2 -> hpr2();
      default -> throw new AssertionError(routine);
    }
  }

  private void gemv() {
    switch (precision) {
      case S ->
          Cblas.cblas_sgemv(
              COLUMNS, opA, m, n, (float) alphaRe, a, lda, x, incx, (float) betaRe, y, incy);
      case D -> Cblas.cblas_dgemv(COLUMNS, opA, m, n, alphaRe, a, lda, x, incx, betaRe, y, incy);
      case C -> Cblas.cblas_cgemv(COLUMNS, opA, m, n, alpha, a, lda, x, incx, beta, y, incy);
      case Z -> Cblas.cblas_zgemv(COLUMNS, opA, m, n, alpha, a, lda, x, incx, beta, y, incy);
    }
  }

  private void gbmv() {
    switch (precision) {
      case S ->
          Cblas.cblas_sgbmv(
              COLUMNS,
              opA,
              m,
              n,
              kl,
              ku,
              (float) alphaRe,
              a,
              lda,
              x,
              incx,
              (float) betaRe,
              y,
              incy);
      case D ->
          Cblas.cblas_dgbmv(COLUMNS, opA, m, n, kl, ku, alphaRe, a, lda, x, incx, betaRe, y, incy);
      case C ->
          Cblas.cblas_cgbmv(COLUMNS, opA, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
      case Z ->
          Cblas.cblas_zgbmv(COLUMNS, opA, m, n, kl, ku, alpha, a, lda, x, incx, beta, y, incy);
    }
  }

  private void hemv() {
    switch (precision) {
      case S ->
          Cblas.cblas_ssymv(
              COLUMNS, fill, n, (float) alphaRe, a, lda, x, incx, (float) betaRe, y, incy);
      case D -> Cblas.cblas_dsymv(COLUMNS, fill, n, alphaRe, a, lda, x, incx, betaRe, y, incy);
      case C -> Cblas.cblas_chemv(COLUMNS, fill, n, alpha, a, lda, x, incx, beta, y, incy);
      case Z -> Cblas.cblas_zhemv(COLUMNS, fill, n, alpha, a, lda, x, incx, beta, y, incy);
    }
  }

  private void hbmv() {
    switch (precision) {
      case S ->
          Cblas.cblas_ssbmv(
              COLUMNS, fill, n, k, (float) alphaRe, a, lda, x, incx, (float) betaRe, y, incy);
      case D -> Cblas.cblas_dsbmv(COLUMNS, fill, n, k, alphaRe, a, lda, x, incx, betaRe, y, incy);
      case C -> Cblas.cblas_chbmv(COLUMNS, fill, n, k, alpha, a, lda, x, incx, beta, y, incy);
      case Z -> Cblas.cblas_zhbmv(COLUMNS, fill, n, k, alpha, a, lda, x, incx, beta, y, incy);
    }
  }

  private void hpmv() {
    switch (precision) {
      case S ->
          Cblas.cblas_sspmv(COLUMNS, fill, n, (float) alphaRe, a, x, incx, (float) betaRe, y, incy);
      case D -> Cblas.cblas_dspmv(COLUMNS, fill, n, alphaRe, a, x, incx, betaRe, y, incy);
      case C -> Cblas.cblas_chpmv(COLUMNS, fill, n, alpha, a, x, incx, beta, y, incy);
      case Z -> Cblas.cblas_zhpmv(COLUMNS, fill, n, alpha, a, x, incx, beta, y, incy);
    }
  }

  private void trmv() {
    switch (precision) {
      case S -> Cblas.cblas_strmv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case D -> Cblas.cblas_dtrmv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case C -> Cblas.cblas_ctrmv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case Z -> Cblas.cblas_ztrmv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
    }
  }

  private void tbmv() {
    switch (precision) {
      case S -> Cblas.cblas_stbmv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case D -> Cblas.cblas_dtbmv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case C -> Cblas.cblas_ctbmv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case Z -> Cblas.cblas_ztbmv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
    }
  }

  private void tpmv() {
    switch (precision) {
      case S -> Cblas.cblas_stpmv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case D -> Cblas.cblas_dtpmv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case C -> Cblas.cblas_ctpmv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case Z -> Cblas.cblas_ztpmv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
    }
  }

  private void trsv() {
    switch (precision) {
      case S -> Cblas.cblas_strsv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case D -> Cblas.cblas_dtrsv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case C -> Cblas.cblas_ctrsv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
      case Z -> Cblas.cblas_ztrsv(COLUMNS, fill, opA, diagonal, n, a, lda, x, incx);
    }
  }

  private void tbsv() {
    switch (precision) {
      case S -> Cblas.cblas_stbsv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case D -> Cblas.cblas_dtbsv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case C -> Cblas.cblas_ctbsv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
      case Z -> Cblas.cblas_ztbsv(COLUMNS, fill, opA, diagonal, n, k, a, lda, x, incx);
    }
  }

  private void tpsv() {
    switch (precision) {
      case S -> Cblas.cblas_stpsv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case D -> Cblas.cblas_dtpsv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case C -> Cblas.cblas_ctpsv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
      case Z -> Cblas.cblas_ztpsv(COLUMNS, fill, opA, diagonal, n, a, x, incx);
    }
  }

  private void ger() {
    switch (precision) {
      case S -> Cblas.cblas_sger(COLUMNS, m, n, (float) alphaRe, x, incx, y, incy, a, lda);
      case D -> Cblas.cblas_dger(COLUMNS, m, n, alphaRe, x, incx, y, incy, a, lda);
      case C -> Cblas.cblas_cgeru(COLUMNS, m, n, alpha, x, incx, y, incy, a, lda);
      case Z -> Cblas.cblas_zgeru(COLUMNS, m, n, alpha, x, incx, y, incy, a, lda);
    }
  }

  private void gerc() {
    if (precision.isSingle()) {
      Cblas.cblas_cgerc(COLUMNS, m, n, alpha, x, incx, y, incy, a, lda);
    } else {
      Cblas.cblas_zgerc(COLUMNS, m, n, alpha, x, incx, y, incy, a, lda);
    }
  }

  private void her() {
    switch (precision) {
      case S -> Cblas.cblas_ssyr(COLUMNS, fill, n, (float) alphaRe, x, incx, a, lda);
      case D -> Cblas.cblas_dsyr(COLUMNS, fill, n, alphaRe, x, incx, a, lda);
      case C -> Cblas.cblas_cher(COLUMNS, fill, n, (float) alphaRe, x, incx, a, lda);
      case Z -> Cblas.cblas_zher(COLUMNS, fill, n, alphaRe, x, incx, a, lda);
    }
  }

  private void hpr() {
    switch (precision) {
      case S -> Cblas.cblas_sspr(COLUMNS, fill, n, (float) alphaRe, x, incx, a);
      case D -> Cblas.cblas_dspr(COLUMNS, fill, n, alphaRe, x, incx, a);
      case C -> Cblas.cblas_chpr(COLUMNS, fill, n, (float) alphaRe, x, incx, a);
      case Z -> Cblas.cblas_zhpr(COLUMNS, fill, n, alphaRe, x, incx, a);
    }
  }

  private void her2() {
    switch (precision) {
      case S -> Cblas.cblas_ssyr2(COLUMNS, fill, n, (float) alphaRe, x, incx, y, incy, a, lda);
      case D -> Cblas.cblas_dsyr2(COLUMNS, fill, n, alphaRe, x, incx, y, incy, a, lda);
      case C -> Cblas.cblas_cher2(COLUMNS, fill, n, alpha, x, incx, y, incy, a, lda);
      case Z -> Cblas.cblas_zher2(COLUMNS, fill, n, alpha, x, incx, y, incy, a, lda);
    }
  }

  private void hpr2() {
    switch (precision) {
      case S -> Cblas.cblas_sspr2(COLUMNS, fill, n, (float) alphaRe, x, incx, y, incy, a);
      case D -> Cblas.cblas_dspr2(COLUMNS, fill, n, alphaRe, x, incx, y, incy, a);
      case C -> Cblas.cblas_chpr2(COLUMNS, fill, n, alpha, x, incx, y, incy, a);
      case Z -> Cblas.cblas_zhpr2(COLUMNS, fill, n, alpha, x, incx, y, incy, a);
    }
  }
}
