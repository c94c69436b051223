package dev.culebra.internal.blas.host;

import dev.culebra.ffi.cblas.Cblas;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;

/** CBLAS's level 3. It takes real scalars by value, so no two precisions share a signature. */
final class CblasLevel3 extends CblasArguments {
  void run(Routine routine, Arguments arguments) {
    load(arguments);
    switch (routine) {
      case GEMM -> gemm();
      case SYMM -> symm();
      case HEMM -> hemm();
      case SYRK -> syrk();
      case HERK -> herk();
      case SYR2K -> syr2k();
      case HER2K -> her2k();
      case TRMM -> trmm();
      case TRSM -> trsm();
      default -> throw new AssertionError(routine);
    }
  }

  private void gemm() {
    switch (precision) {
      case S ->
          Cblas.cblas_sgemm(
              COLUMNS, opA, opB, m, n, k, (float) alphaRe, a, lda, b, ldb, (float) betaRe, c, ldc);
      case D ->
          Cblas.cblas_dgemm(COLUMNS, opA, opB, m, n, k, alphaRe, a, lda, b, ldb, betaRe, c, ldc);
      case C -> Cblas.cblas_cgemm(COLUMNS, opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
      case Z -> Cblas.cblas_zgemm(COLUMNS, opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    }
  }

  private void symm() {
    if (precision.isSingle()) {
      Cblas.cblas_csymm(COLUMNS, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
    } else {
      Cblas.cblas_zsymm(COLUMNS, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
    }
  }

  private void hemm() {
    switch (precision) {
      case S ->
          Cblas.cblas_ssymm(
              COLUMNS, side, fill, m, n, (float) alphaRe, a, lda, b, ldb, (float) betaRe, c, ldc);
      case D ->
          Cblas.cblas_dsymm(COLUMNS, side, fill, m, n, alphaRe, a, lda, b, ldb, betaRe, c, ldc);
      case C -> Cblas.cblas_chemm(COLUMNS, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
      case Z -> Cblas.cblas_zhemm(COLUMNS, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
    }
  }

  private void syrk() {
    if (precision.isSingle()) {
      Cblas.cblas_csyrk(COLUMNS, fill, opA, n, k, alpha, a, lda, beta, c, ldc);
    } else {
      Cblas.cblas_zsyrk(COLUMNS, fill, opA, n, k, alpha, a, lda, beta, c, ldc);
    }
  }

  private void herk() {
    switch (precision) {
      case S ->
          Cblas.cblas_ssyrk(
              COLUMNS, fill, opA, n, k, (float) alphaRe, a, lda, (float) betaRe, c, ldc);
      case D -> Cblas.cblas_dsyrk(COLUMNS, fill, opA, n, k, alphaRe, a, lda, betaRe, c, ldc);
      case C ->
          Cblas.cblas_cherk(
              COLUMNS, fill, opA, n, k, (float) alphaRe, a, lda, (float) betaRe, c, ldc);
      case Z -> Cblas.cblas_zherk(COLUMNS, fill, opA, n, k, alphaRe, a, lda, betaRe, c, ldc);
    }
  }

  private void syr2k() {
    if (precision.isSingle()) {
      Cblas.cblas_csyr2k(COLUMNS, fill, opA, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    } else {
      Cblas.cblas_zsyr2k(COLUMNS, fill, opA, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    }
  }

  private void her2k() {
    switch (precision) {
      case S ->
          Cblas.cblas_ssyr2k(
              COLUMNS, fill, opA, n, k, (float) alphaRe, a, lda, b, ldb, (float) betaRe, c, ldc);
      case D ->
          Cblas.cblas_dsyr2k(COLUMNS, fill, opA, n, k, alphaRe, a, lda, b, ldb, betaRe, c, ldc);
      case C ->
          Cblas.cblas_cher2k(
              COLUMNS, fill, opA, n, k, alpha, a, lda, b, ldb, (float) betaRe, c, ldc);
      case Z -> Cblas.cblas_zher2k(COLUMNS, fill, opA, n, k, alpha, a, lda, b, ldb, betaRe, c, ldc);
    }
  }

  private void trmm() {
    switch (precision) {
      case S ->
          Cblas.cblas_strmm(
              COLUMNS, side, fill, opA, diagonal, m, n, (float) alphaRe, a, lda, b, ldb);
      case D ->
          Cblas.cblas_dtrmm(COLUMNS, side, fill, opA, diagonal, m, n, alphaRe, a, lda, b, ldb);
      case C -> Cblas.cblas_ctrmm(COLUMNS, side, fill, opA, diagonal, m, n, alpha, a, lda, b, ldb);
      case Z -> Cblas.cblas_ztrmm(COLUMNS, side, fill, opA, diagonal, m, n, alpha, a, lda, b, ldb);
    }
  }

  private void trsm() {
    switch (precision) {
      case S ->
          Cblas.cblas_strsm(
              COLUMNS, side, fill, opA, diagonal, m, n, (float) alphaRe, a, lda, b, ldb);
      case D ->
          Cblas.cblas_dtrsm(COLUMNS, side, fill, opA, diagonal, m, n, alphaRe, a, lda, b, ldb);
      case C -> Cblas.cblas_ctrsm(COLUMNS, side, fill, opA, diagonal, m, n, alpha, a, lda, b, ldb);
      case Z -> Cblas.cblas_ztrsm(COLUMNS, side, fill, opA, diagonal, m, n, alpha, a, lda, b, ldb);
    }
  }
}
