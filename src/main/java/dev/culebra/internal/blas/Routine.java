package dev.culebra.internal.blas;

import java.util.Locale;

/**
 * What a back end can run. A real symmetric matrix is Hermitian, so the {@code SY} routines get
 * only complex data, and the {@code H} routines get all four precisions.
 */
public enum Routine {
  /** Like {@link #IAMIN}, it writes a 64-bit index that counts from 0. */
  IAMAX,
  IAMIN,
  ASUM,
  NRM2,
  DOT,
  DOTC,
  AXPY,
  COPY,
  SWAP,
  SCAL,
  /** The cosine is alpha, and the sine beta. */
  ROT,
  /** On the scalars a, b, c, and x for the sine. */
  ROTG,
  ROTM,
  /** On the scalars a and b for d1 and d2, x and y. */
  ROTMG,

  GEMV,
  GBMV,
  SYMV,
  HEMV,
  HBMV,
  HPMV,
  TRMV,
  TBMV,
  TPMV,
  TRSV,
  TBSV,
  TPSV,
  GER,
  GERC,
  SYR,
  HER,
  HPR,
  SYR2,
  HER2,
  HPR2,

  GEMM,
  SYMM,
  HEMM,
  SYRK,
  HERK,
  SYR2K,
  HER2K,
  TRMM,
  TRSM,
  GEAM,
  DGMM,
  GEMM_F16,
  GEMM_BF16,
  GEMM_TF32,
  /** Its coefficients are integers, and its inner dimension may be 0. */
  GEMM_I8,

  /** Factors a. The pivots are x, and count from 1; LAPACK's info is the result. */
  GETRF,
  GETRS,
  /** Inverts a into c. The result is room for an info. */
  GETRI,

  /** c = alpha a + beta b, however a and b are seen. A term with a coefficient of 0 is not read. */
  COMBINE,
  /** The same on one triangle. */
  COMBINE_TRIANGLE,
  /** The same, making the diagonal real. */
  COMBINE_HERMITIAN,
  /** Copies a band of a to the band storage c. */
  PACK_BAND,
  /** Copies a triangle of a to the packed storage c. */
  PACK,
  /** The reverse. */
  UNPACK;

  public boolean isLevel1() {
    return compareTo(ROTMG) <= 0;
  }

  public boolean isLevel3() {
    return compareTo(GEMM) >= 0 && compareTo(GEMM_I8) <= 0;
  }

  /** {@return whether it is no part of BLAS, and only moves or scales elements} */
  public boolean isAuxiliary() {
    return compareTo(COMBINE) >= 0;
  }

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
