package dev.culebra.internal.linalg.host;

import dev.culebra.ffi.cblas.Lapack;
import dev.culebra.internal.Precision;
import java.lang.foreign.MemorySegment;

/** LAPACK's C interface, by precision. Each function returns its info. */
final class LapackTable {
  private LapackTable() {}

  interface Getrf {
    int call(int layout, int m, int n, MemorySegment a, int lda, MemorySegment pivots);
  }

  static Getrf getrf(Precision p) {
    return p.pick(
        Lapack::LAPACKE_sgetrf_work,
        Lapack::LAPACKE_dgetrf_work,
        Lapack::LAPACKE_cgetrf_work,
        Lapack::LAPACKE_zgetrf_work);
  }

  interface Potrf {
    int call(int layout, byte fill, int n, MemorySegment a, int lda);
  }

  static Potrf potrf(Precision p) {
    return p.pick(
        Lapack::LAPACKE_spotrf_work,
        Lapack::LAPACKE_dpotrf_work,
        Lapack::LAPACKE_cpotrf_work,
        Lapack::LAPACKE_zpotrf_work);
  }

  interface Geqrf {
    int call(
        int layout,
        int m,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment work,
        int size);
  }

  static Geqrf geqrf(Precision p) {
    return p.pick(
        Lapack::LAPACKE_sgeqrf_work,
        Lapack::LAPACKE_dgeqrf_work,
        Lapack::LAPACKE_cgeqrf_work,
        Lapack::LAPACKE_zgeqrf_work);
  }

  interface Ungqr {
    int call(
        int layout,
        int m,
        int n,
        int k,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment work,
        int size);
  }

  static Ungqr ungqr(Precision p) {
    return p.pick(
        Lapack::LAPACKE_sorgqr_work,
        Lapack::LAPACKE_dorgqr_work,
        Lapack::LAPACKE_cungqr_work,
        Lapack::LAPACKE_zungqr_work);
  }

  interface Unmqr {
    int call(
        int layout,
        byte side,
        byte op,
        int m,
        int n,
        int k,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment c,
        int ldc,
        MemorySegment work,
        int size);
  }

  static Unmqr unmqr(Precision p) {
    return p.pick(
        Lapack::LAPACKE_sormqr_work,
        Lapack::LAPACKE_dormqr_work,
        Lapack::LAPACKE_cunmqr_work,
        Lapack::LAPACKE_zunmqr_work);
  }

  interface Heevd {
    int call(
        int layout, byte job, byte fill, int n, MemorySegment a, int lda, MemorySegment values);
  }

  static Heevd heevd(Precision p) {
    return p.pick(
        Lapack::LAPACKE_ssyevd,
        Lapack::LAPACKE_dsyevd,
        Lapack::LAPACKE_cheevd,
        Lapack::LAPACKE_zheevd);
  }

  interface Gesdd {
    int call(
        int layout,
        byte job,
        int m,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment u,
        int ldu,
        MemorySegment vh,
        int ldvh);
  }

  static Gesdd gesdd(Precision p) {
    return p.pick(
        Lapack::LAPACKE_sgesdd,
        Lapack::LAPACKE_dgesdd,
        Lapack::LAPACKE_cgesdd,
        Lapack::LAPACKE_zgesdd);
  }
}
