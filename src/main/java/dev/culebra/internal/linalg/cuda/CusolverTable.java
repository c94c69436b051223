package dev.culebra.internal.linalg.cuda;

import dev.culebra.ffi.cuda.Cusolver;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.linalg.gpu.SolverTable;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** cuSOLVER's dense routines. */
public final class CusolverTable implements SolverTable {
  public CusolverTable() {
    NativeLibrary.CUSOLVER.load();
  }

  @Override
  public String prefix() {
    return "cusolverDn";
  }

  @Override
  public String statusName(int status) {
    return Map.of(
            Cusolver.CUSOLVER_STATUS_NOT_INITIALIZED(),
            "CUSOLVER_STATUS_NOT_INITIALIZED",
            Cusolver.CUSOLVER_STATUS_ALLOC_FAILED(),
            "CUSOLVER_STATUS_ALLOC_FAILED",
            Cusolver.CUSOLVER_STATUS_INVALID_VALUE(),
            "CUSOLVER_STATUS_INVALID_VALUE",
            Cusolver.CUSOLVER_STATUS_ARCH_MISMATCH(),
            "CUSOLVER_STATUS_ARCH_MISMATCH",
            Cusolver.CUSOLVER_STATUS_EXECUTION_FAILED(),
            "CUSOLVER_STATUS_EXECUTION_FAILED",
            Cusolver.CUSOLVER_STATUS_INTERNAL_ERROR(),
            "CUSOLVER_STATUS_INTERNAL_ERROR",
            Cusolver.CUSOLVER_STATUS_NOT_SUPPORTED(),
            "CUSOLVER_STATUS_NOT_SUPPORTED")
        .getOrDefault(status, "status " + status);
  }

  @Override
  public int allocationFailed() {
    return Cusolver.CUSOLVER_STATUS_ALLOC_FAILED();
  }

  @Override
  public int executionFailed() {
    return Cusolver.CUSOLVER_STATUS_EXECUTION_FAILED();
  }

  @Override
  public boolean isOverflow(int status) {
    return status == Cusolver.CUSOLVER_STATUS_INVALID_VALUE();
  }

  @Override
  public boolean countsBytes() {
    return false;
  }

  @Override
  public Constants constants() {
    return new Constants(
        Cusolver.CUBLAS_FILL_MODE_LOWER(),
        Cusolver.CUSOLVER_EIG_MODE_NOVECTOR(),
        Cusolver.CUSOLVER_EIG_MODE_VECTOR());
  }

  @Override
  public int create(MemorySegment out) {
    return Cusolver.cusolverDnCreate(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Cusolver.cusolverDnDestroy(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Cusolver.cusolverDnSetStream(handle, stream);
  }

  @Override
  public int createSyevjInfo(MemorySegment out) {
    return Cusolver.cusolverDnCreateSyevjInfo(out);
  }

  @Override
  public int destroySyevjInfo(MemorySegment settings) {
    return Cusolver.cusolverDnDestroySyevjInfo(settings);
  }

  @Override
  public Sized<FactorSize, Getrf> getrf(Precision p) {
    return new Sized<>(
        p.<FactorSize>pick(
            Cusolver::cusolverDnSgetrf_bufferSize,
            Cusolver::cusolverDnDgetrf_bufferSize,
            Cusolver::cusolverDnCgetrf_bufferSize,
            Cusolver::cusolverDnZgetrf_bufferSize),
        p.<Getrf>pick(
            Cusolver::cusolverDnSgetrf,
            Cusolver::cusolverDnDgetrf,
            Cusolver::cusolverDnCgetrf,
            Cusolver::cusolverDnZgetrf));
  }

  @Override
  public Sized<PotrfSize, Potrf> potrf(Precision p) {
    return new Sized<>(
        p.<PotrfSize>pick(
            Cusolver::cusolverDnSpotrf_bufferSize,
            Cusolver::cusolverDnDpotrf_bufferSize,
            Cusolver::cusolverDnCpotrf_bufferSize,
            Cusolver::cusolverDnZpotrf_bufferSize),
        p.<Potrf>pick(
            Cusolver::cusolverDnSpotrf,
            Cusolver::cusolverDnDpotrf,
            Cusolver::cusolverDnCpotrf,
            Cusolver::cusolverDnZpotrf));
  }

  @Override
  public Sized<PotrfBatchedSize, PotrfBatched> potrfBatched(Precision p) {
    BarePotrfBatched bare =
        p.pick(
            Cusolver::cusolverDnSpotrfBatched,
            Cusolver::cusolverDnDpotrfBatched,
            Cusolver::cusolverDnCpotrfBatched,
            Cusolver::cusolverDnZpotrfBatched);
    return new Sized<>(
        (_, _, _, _, _, _, _) -> 0,
        (handle, fill, n, pointers, lda, _, _, info, count) ->
            bare.call(handle, fill, n, pointers, lda, info, count));
  }

  private interface BarePotrfBatched {
    int call(
        MemorySegment handle,
        int fill,
        int n,
        MemorySegment pointers,
        int lda,
        MemorySegment info,
        int count);
  }

  @Override
  public Sized<FactorSize, Geqrf> geqrf(Precision p) {
    return new Sized<>(
        p.<FactorSize>pick(
            Cusolver::cusolverDnSgeqrf_bufferSize,
            Cusolver::cusolverDnDgeqrf_bufferSize,
            Cusolver::cusolverDnCgeqrf_bufferSize,
            Cusolver::cusolverDnZgeqrf_bufferSize),
        p.<Geqrf>pick(
            Cusolver::cusolverDnSgeqrf,
            Cusolver::cusolverDnDgeqrf,
            Cusolver::cusolverDnCgeqrf,
            Cusolver::cusolverDnZgeqrf));
  }

  @Override
  public Sized<UngqrSize, Ungqr> ungqr(Precision p) {
    return new Sized<>(
        p.<UngqrSize>pick(
            Cusolver::cusolverDnSorgqr_bufferSize,
            Cusolver::cusolverDnDorgqr_bufferSize,
            Cusolver::cusolverDnCungqr_bufferSize,
            Cusolver::cusolverDnZungqr_bufferSize),
        p.<Ungqr>pick(
            Cusolver::cusolverDnSorgqr,
            Cusolver::cusolverDnDorgqr,
            Cusolver::cusolverDnCungqr,
            Cusolver::cusolverDnZungqr));
  }

  @Override
  public Sized<HeevdSize, Heevd> heevd(Precision p) {
    return new Sized<>(
        p.<HeevdSize>pick(
            Cusolver::cusolverDnSsyevd_bufferSize,
            Cusolver::cusolverDnDsyevd_bufferSize,
            Cusolver::cusolverDnCheevd_bufferSize,
            Cusolver::cusolverDnZheevd_bufferSize),
        p.<Heevd>pick(
            Cusolver::cusolverDnSsyevd,
            Cusolver::cusolverDnDsyevd,
            Cusolver::cusolverDnCheevd,
            Cusolver::cusolverDnZheevd));
  }

  @Override
  public Sized<HeevjSize, Heevj> heevjBatched(Precision p) {
    return new Sized<>(
        p.<HeevjSize>pick(
            Cusolver::cusolverDnSsyevjBatched_bufferSize,
            Cusolver::cusolverDnDsyevjBatched_bufferSize,
            Cusolver::cusolverDnCheevjBatched_bufferSize,
            Cusolver::cusolverDnZheevjBatched_bufferSize),
        p.<Heevj>pick(
            Cusolver::cusolverDnSsyevjBatched,
            Cusolver::cusolverDnDsyevjBatched,
            Cusolver::cusolverDnCheevjBatched,
            Cusolver::cusolverDnZheevjBatched));
  }

  @Override
  public Sized<GesvdSize, Gesvd> gesvd(Precision p) {
    return new Sized<>(
        p.<GesvdSize>pick(
            Cusolver::cusolverDnSgesvd_bufferSize,
            Cusolver::cusolverDnDgesvd_bufferSize,
            Cusolver::cusolverDnCgesvd_bufferSize,
            Cusolver::cusolverDnZgesvd_bufferSize),
        p.<Gesvd>pick(
            Cusolver::cusolverDnSgesvd,
            Cusolver::cusolverDnDgesvd,
            Cusolver::cusolverDnCgesvd,
            Cusolver::cusolverDnZgesvd));
  }

  @Override
  public Sized<GesvdpSize, Gesvdp> gesvdp(Precision p) {
    int type = typeOf(p);
    int real = typeOf(p.real());
    int thin = 1;
    return new Sized<>(
        (handle, mode, a, values, u, v, deviceBytes, hostBytes) ->
            Cusolver.cusolverDnXgesvdp_bufferSize(
                handle,
                MemorySegment.NULL,
                mode,
                thin,
                a.rows(),
                a.cols(),
                type,
                a.pointer(),
                a.colStep(),
                real,
                values.pointer(),
                type,
                u.pointer(),
                u.colStep(),
                type,
                v.pointer(),
                v.colStep(),
                type,
                deviceBytes,
                hostBytes),
        (handle, mode, a, values, u, v, work, deviceBytes, hostWork, info, error) ->
            Cusolver.cusolverDnXgesvdp(
                handle,
                MemorySegment.NULL,
                mode,
                thin,
                a.rows(),
                a.cols(),
                type,
                a.pointer(),
                a.colStep(),
                real,
                values.pointer(),
                type,
                u.pointer(),
                u.colStep(),
                type,
                v.pointer(),
                v.colStep(),
                type,
                work,
                deviceBytes,
                hostWork,
                hostWork.byteSize(),
                info.pointer(),
                error));
  }

  private static int typeOf(Precision p) {
    return p.pick(
        Cusolver.CUDA_R_32F(), Cusolver.CUDA_R_64F(), Cusolver.CUDA_C_32F(), Cusolver.CUDA_C_64F());
  }

  @Override
  public Geev geev(Precision p) {
    int type = typeOf(p);
    int complex = typeOf(p.isSingle() ? Precision.C : Precision.Z);
    int noLeft = Cusolver.CUSOLVER_EIG_MODE_NOVECTOR();
    return new Geev(
        Cusolver::cusolverDnCreateParams,
        Cusolver::cusolverDnDestroyParams,
        (handle, e, deviceBytes, hostBytes) ->
            Cusolver.cusolverDnXgeev_bufferSize(
                handle,
                e.params(),
                noLeft,
                e.mode(),
                e.a().rows(),
                type,
                e.a().pointer(),
                e.a().colStep(),
                complex,
                e.values().pointer(),
                type,
                e.vectors().pointer(),
                e.a().rows(),
                type,
                e.vectors().pointer(),
                e.a().rows(),
                type,
                deviceBytes,
                hostBytes),
        (handle, e, work, deviceBytes, hostWork, info) ->
            Cusolver.cusolverDnXgeev(
                handle,
                e.params(),
                noLeft,
                e.mode(),
                e.a().rows(),
                type,
                e.a().pointer(),
                e.a().colStep(),
                complex,
                e.values().pointer(),
                type,
                e.vectors().pointer(),
                e.a().rows(),
                type,
                e.vectors().pointer(),
                e.a().rows(),
                type,
                work,
                deviceBytes,
                hostWork,
                hostWork.byteSize(),
                info.pointer()));
  }
}
