package dev.culebra.internal.linalg.host;

import dev.culebra.ffi.cblas.Lapack;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.linalg.spi.Dense;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Values;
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

  /** Where a routine works. The real precisions have no use for {@code reals}. */
  record Workspace(
      Values values,
      int valueCount,
      Values reals,
      int realCount,
      Indices integers,
      int integerCount) {}

  interface Heevd {
    int call(byte job, byte fill, Dense a, MemorySegment values, Workspace work);
  }

  private interface RealHeevd {
    int call(
        int layout,
        byte job,
        byte fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment work,
        int size,
        MemorySegment integers,
        int integerCount);
  }

  private interface ComplexHeevd {
    int call(
        int layout,
        byte job,
        byte fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment work,
        int size,
        MemorySegment reals,
        int realCount,
        MemorySegment integers,
        int integerCount);
  }

  static Heevd heevd(Precision p, int layout) {
    if (p.isComplex()) {
      ComplexHeevd complex =
          p.isSingle() ? Lapack::LAPACKE_cheevd_work : Lapack::LAPACKE_zheevd_work;
      return (job, fill, a, values, w) ->
          complex.call(
              layout,
              job,
              fill,
              a.rows(),
              a.at(),
              a.ld(),
              values,
              w.values.pointer(),
              w.valueCount,
              w.reals.pointer(),
              w.realCount,
              w.integers.pointer(),
              w.integerCount);
    }
    RealHeevd real = p.isSingle() ? Lapack::LAPACKE_ssyevd_work : Lapack::LAPACKE_dsyevd_work;
    return (job, fill, a, values, w) ->
        real.call(
            layout,
            job,
            fill,
            a.rows(),
            a.at(),
            a.ld(),
            values,
            w.values.pointer(),
            w.valueCount,
            w.integers.pointer(),
            w.integerCount);
  }

  interface Gesdd {
    int call(
        byte job, Dense a, MemorySegment values, MemorySegment u, MemorySegment vh, Workspace work);
  }

  private interface RealGesdd {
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
        int ldvh,
        MemorySegment work,
        int size,
        MemorySegment integers);
  }

  private interface ComplexGesdd {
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
        int ldvh,
        MemorySegment work,
        int size,
        MemorySegment reals,
        MemorySegment integers);
  }

  static Gesdd gesdd(Precision p, int layout) {
    if (p.isComplex()) {
      ComplexGesdd complex =
          p.isSingle() ? Lapack::LAPACKE_cgesdd_work : Lapack::LAPACKE_zgesdd_work;
      return (job, a, values, u, vh, w) ->
          complex.call(
              layout,
              job,
              a.rows(),
              a.cols(),
              a.at(),
              a.ld(),
              values,
              u,
              a.rows(),
              vh,
              a.cols(),
              w.values.pointer(),
              w.valueCount,
              w.reals.pointer(),
              w.integers.pointer());
    }
    RealGesdd real = p.isSingle() ? Lapack::LAPACKE_sgesdd_work : Lapack::LAPACKE_dgesdd_work;
    return (job, a, values, u, vh, w) ->
        real.call(
            layout,
            job,
            a.rows(),
            a.cols(),
            a.at(),
            a.ld(),
            values,
            u,
            a.rows(),
            vh,
            a.cols(),
            w.values.pointer(),
            w.valueCount,
            w.integers.pointer());
  }

  /** The values are complex, in either field. The workspace has twice the order of reals. */
  interface Geev {
    int call(byte job, Dense a, Values values, MemorySegment vectors, Workspace work);
  }

  private interface RealGeev {
    int call(
        int layout,
        byte left,
        byte right,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment re,
        MemorySegment im,
        MemorySegment vl,
        int ldvl,
        MemorySegment vr,
        int ldvr,
        MemorySegment work,
        int size);
  }

  private interface ComplexGeev {
    int call(
        int layout,
        byte left,
        byte right,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment vl,
        int ldvl,
        MemorySegment vr,
        int ldvr,
        MemorySegment work,
        int size,
        MemorySegment reals);
  }

  static Geev geev(Precision p, int layout) {
    byte none = 'N';
    if (p.isComplex()) {
      ComplexGeev complex = p.isSingle() ? Lapack::LAPACKE_cgeev_work : Lapack::LAPACKE_zgeev_work;
      return (job, a, values, vectors, w) ->
          complex.call(
              layout,
              none,
              job,
              a.rows(),
              a.at(),
              a.ld(),
              values.pointer(),
              MemorySegment.NULL,
              1,
              vectors,
              a.rows(),
              w.values.pointer(),
              w.valueCount,
              w.reals.pointer());
    }
    RealGeev real = p.isSingle() ? Lapack::LAPACKE_sgeev_work : Lapack::LAPACKE_dgeev_work;
    return (job, a, values, vectors, w) -> {
      Values im = w.reals.from(a.rows());
      int info =
          real.call(
              layout,
              none,
              job,
              a.rows(),
              a.at(),
              a.ld(),
              w.reals.pointer(),
              im.pointer(),
              MemorySegment.NULL,
              1,
              vectors,
              a.rows(),
              w.values.pointer(),
              w.valueCount);
      for (int i = 0; i < a.rows(); i++) {
        values.set(i, new Num(w.reals.part(i), im.part(i)));
      }
      return info;
    };
  }
}
