package dev.culebra.internal.blas.spi;

import java.util.Locale;

/**
 * What a back end can run. A real symmetric matrix is Hermitian, so the {@code SY} routines get
 * only complex data, and the {@code H} routines get all four precisions.
 */
public enum Routine {
  /** Like {@link #IAMIN}, it writes a 64-bit index that counts from 0. */
  IAMAX(Group.LEVEL_1),
  IAMIN(Group.LEVEL_1),
  ASUM(Group.LEVEL_1),
  NRM2(Group.LEVEL_1),
  DOT(Group.LEVEL_1),
  DOTC(Group.LEVEL_1),
  AXPY(Group.LEVEL_1),
  COPY(Group.LEVEL_1),
  SWAP(Group.LEVEL_1),
  SCAL(Group.LEVEL_1),
  /** The cosine is alpha, and the sine beta. */
  ROT(Group.LEVEL_1),
  ROTM(Group.LEVEL_1),

  GEMV(Group.LEVEL_2),
  GBMV(Group.LEVEL_2),
  SYMV(Group.LEVEL_2),
  HEMV(Group.LEVEL_2),
  HBMV(Group.LEVEL_2),
  HPMV(Group.LEVEL_2),
  TRMV(Group.LEVEL_2),
  TBMV(Group.LEVEL_2),
  TPMV(Group.LEVEL_2),
  TRSV(Group.LEVEL_2),
  TBSV(Group.LEVEL_2),
  TPSV(Group.LEVEL_2),
  GER(Group.LEVEL_2),
  GERC(Group.LEVEL_2),
  SYR(Group.LEVEL_2),
  HER(Group.LEVEL_2),
  HPR(Group.LEVEL_2),
  SYR2(Group.LEVEL_2),
  HER2(Group.LEVEL_2),
  HPR2(Group.LEVEL_2),

  GEMM(Group.LEVEL_3),
  SYMM(Group.LEVEL_3),
  HEMM(Group.LEVEL_3),
  SYRK(Group.LEVEL_3),
  HERK(Group.LEVEL_3),
  SYR2K(Group.LEVEL_3),
  HER2K(Group.LEVEL_3),
  TRMM(Group.LEVEL_3),
  TRSM(Group.LEVEL_3),
  GEAM(Group.LEVEL_3),
  DGMM(Group.LEVEL_3),
  GEMM_F16(Group.LEVEL_3),
  GEMM_BF16(Group.LEVEL_3),
  GEMM_TF32(Group.LEVEL_3),
  /** Its coefficients are integers, and its inner dimension may be 0. */
  GEMM_I8(Group.LEVEL_3),

  /** Factors a. The pivots are x, and count from 1; LAPACK's info is the result. */
  GETRF(Group.LU),
  GETRS(Group.LU),
  /** Inverts a into c. The result is room for an info. */
  GETRI(Group.LU),

  /** c = alpha a + beta b, however a and b are seen. A term with a coefficient of 0 is not read. */
  COMBINE(Group.AUXILIARY),
  /** The same on one triangle. */
  COMBINE_TRIANGLE(Group.AUXILIARY),
  /** The same, making the diagonal real. */
  COMBINE_HERMITIAN(Group.AUXILIARY),
  /** Copies a band of a to the band storage c. */
  PACK_BAND(Group.AUXILIARY),
  /** Copies a triangle of a to the packed storage c. */
  PACK(Group.AUXILIARY),
  /** The reverse. */
  UNPACK(Group.AUXILIARY),
  /** The result is the position from 1 of the first of a's pivots with no finite inverse, or 0. */
  CHECK_PIVOTS(Group.AUXILIARY);

  private enum Group {
    LEVEL_1,
    LEVEL_2,
    LEVEL_3,
    LU,
    AUXILIARY
  }

  private final Group group;

  Routine(Group group) {
    this.group = group;
  }

  public boolean isLevel1() {
    return group == Group.LEVEL_1;
  }

  public boolean isLevel3() {
    return group == Group.LEVEL_3;
  }

  public boolean isLu() {
    return group == Group.LU;
  }

  /** {@return whether it is no part of BLAS, and only moves, scales or checks elements} */
  public boolean isAuxiliary() {
    return group == Group.AUXILIARY;
  }

  public String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }
}
