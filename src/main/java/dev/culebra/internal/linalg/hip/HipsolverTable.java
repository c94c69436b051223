package dev.culebra.internal.linalg.hip;

import dev.culebra.ffi.hip.Hipsolver;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.linalg.gpu.SolverTable;
import dev.culebra.internal.load.NativeLibrary;
import dev.culebra.internal.load.Toolkit;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** hipSOLVER's dense routines. */
public final class HipsolverTable implements SolverTable {
  public HipsolverTable() {
    NativeLibrary.HIPSOLVER.load();
  }

  @Override
  public String prefix() {
    return "hipsolverDn";
  }

  @Override
  public String statusName(int status) {
    return Map.of(
            Hipsolver.HIPSOLVER_STATUS_NOT_INITIALIZED(),
            "HIPSOLVER_STATUS_NOT_INITIALIZED",
            Hipsolver.HIPSOLVER_STATUS_ALLOC_FAILED(),
            "HIPSOLVER_STATUS_ALLOC_FAILED",
            Hipsolver.HIPSOLVER_STATUS_INVALID_VALUE(),
            "HIPSOLVER_STATUS_INVALID_VALUE",
            Hipsolver.HIPSOLVER_STATUS_ARCH_MISMATCH(),
            "HIPSOLVER_STATUS_ARCH_MISMATCH",
            Hipsolver.HIPSOLVER_STATUS_EXECUTION_FAILED(),
            "HIPSOLVER_STATUS_EXECUTION_FAILED",
            Hipsolver.HIPSOLVER_STATUS_INTERNAL_ERROR(),
            "HIPSOLVER_STATUS_INTERNAL_ERROR",
            Hipsolver.HIPSOLVER_STATUS_NOT_SUPPORTED(),
            "HIPSOLVER_STATUS_NOT_SUPPORTED")
        .getOrDefault(status, "status " + status);
  }

  @Override
  public int allocationFailed() {
    return Hipsolver.HIPSOLVER_STATUS_ALLOC_FAILED();
  }

  @Override
  public int executionFailed() {
    return Hipsolver.HIPSOLVER_STATUS_EXECUTION_FAILED();
  }

  @Override
  public boolean isOverflow(int status) {
    return status == Hipsolver.HIPSOLVER_STATUS_INTERNAL_ERROR();
  }

  @Override
  public boolean countsBytes() {
    return Toolkit.ROCM.install().major() == 6;
  }

  @Override
  public Constants constants() {
    return new Constants(
        Hipsolver.HIPBLAS_FILL_MODE_LOWER(),
        Hipsolver.HIPSOLVER_EIG_MODE_NOVECTOR(),
        Hipsolver.HIPSOLVER_EIG_MODE_VECTOR());
  }

  @Override
  public int create(MemorySegment out) {
    return Hipsolver.hipsolverDnCreate(out);
  }

  @Override
  public int destroy(MemorySegment handle) {
    return Hipsolver.hipsolverDnDestroy(handle);
  }

  @Override
  public int setStream(MemorySegment handle, MemorySegment stream) {
    return Hipsolver.hipsolverDnSetStream(handle, stream);
  }

  @Override
  public int createSyevjInfo(MemorySegment out) {
    return Hipsolver.hipsolverDnCreateSyevjInfo(out);
  }

  @Override
  public int destroySyevjInfo(MemorySegment settings) {
    return Hipsolver.hipsolverDnDestroySyevjInfo(settings);
  }

  @Override
  public Sized<FactorSize, Getrf> getrf(Precision p) {
    return new Sized<>(
        p.<FactorSize>pick(
            Hipsolver::hipsolverDnSgetrf_bufferSize,
            Hipsolver::hipsolverDnDgetrf_bufferSize,
            Hipsolver::hipsolverDnCgetrf_bufferSize,
            Hipsolver::hipsolverDnZgetrf_bufferSize),
        p.<Getrf>pick(
            Hipsolver::hipsolverDnSgetrf,
            Hipsolver::hipsolverDnDgetrf,
            Hipsolver::hipsolverDnCgetrf,
            Hipsolver::hipsolverDnZgetrf));
  }

  @Override
  public Sized<PotrfSize, Potrf> potrf(Precision p) {
    return new Sized<>(
        p.<PotrfSize>pick(
            Hipsolver::hipsolverDnSpotrf_bufferSize,
            Hipsolver::hipsolverDnDpotrf_bufferSize,
            Hipsolver::hipsolverDnCpotrf_bufferSize,
            Hipsolver::hipsolverDnZpotrf_bufferSize),
        p.<Potrf>pick(
            Hipsolver::hipsolverDnSpotrf,
            Hipsolver::hipsolverDnDpotrf,
            Hipsolver::hipsolverDnCpotrf,
            Hipsolver::hipsolverDnZpotrf));
  }

  @Override
  public Sized<PotrfBatchedSize, PotrfBatched> potrfBatched(Precision p) {
    return new Sized<>(
        p.<PotrfBatchedSize>pick(
            Hipsolver::hipsolverSpotrfBatched_bufferSize,
            Hipsolver::hipsolverDpotrfBatched_bufferSize,
            Hipsolver::hipsolverCpotrfBatched_bufferSize,
            Hipsolver::hipsolverZpotrfBatched_bufferSize),
        p.<PotrfBatched>pick(
            Hipsolver::hipsolverSpotrfBatched,
            Hipsolver::hipsolverDpotrfBatched,
            Hipsolver::hipsolverCpotrfBatched,
            Hipsolver::hipsolverZpotrfBatched));
  }

  @Override
  public Sized<FactorSize, Geqrf> geqrf(Precision p) {
    return new Sized<>(
        p.<FactorSize>pick(
            Hipsolver::hipsolverDnSgeqrf_bufferSize,
            Hipsolver::hipsolverDnDgeqrf_bufferSize,
            Hipsolver::hipsolverDnCgeqrf_bufferSize,
            Hipsolver::hipsolverDnZgeqrf_bufferSize),
        p.<Geqrf>pick(
            Hipsolver::hipsolverDnSgeqrf,
            Hipsolver::hipsolverDnDgeqrf,
            Hipsolver::hipsolverDnCgeqrf,
            Hipsolver::hipsolverDnZgeqrf));
  }

  @Override
  public Sized<UngqrSize, Ungqr> ungqr(Precision p) {
    return new Sized<>(
        p.<UngqrSize>pick(
            Hipsolver::hipsolverDnSorgqr_bufferSize,
            Hipsolver::hipsolverDnDorgqr_bufferSize,
            Hipsolver::hipsolverDnCungqr_bufferSize,
            Hipsolver::hipsolverDnZungqr_bufferSize),
        p.<Ungqr>pick(
            Hipsolver::hipsolverDnSorgqr,
            Hipsolver::hipsolverDnDorgqr,
            Hipsolver::hipsolverDnCungqr,
            Hipsolver::hipsolverDnZungqr));
  }

  @Override
  public Sized<HeevdSize, Heevd> heevd(Precision p) {
    return new Sized<>(
        p.<HeevdSize>pick(
            Hipsolver::hipsolverDnSsyevd_bufferSize,
            Hipsolver::hipsolverDnDsyevd_bufferSize,
            Hipsolver::hipsolverDnCheevd_bufferSize,
            Hipsolver::hipsolverDnZheevd_bufferSize),
        p.<Heevd>pick(
            Hipsolver::hipsolverDnSsyevd,
            Hipsolver::hipsolverDnDsyevd,
            Hipsolver::hipsolverDnCheevd,
            Hipsolver::hipsolverDnZheevd));
  }

  @Override
  public Sized<HeevjSize, Heevj> heevjBatched(Precision p) {
    return new Sized<>(
        p.<HeevjSize>pick(
            Hipsolver::hipsolverDnSsyevjBatched_bufferSize,
            Hipsolver::hipsolverDnDsyevjBatched_bufferSize,
            Hipsolver::hipsolverDnCheevjBatched_bufferSize,
            Hipsolver::hipsolverDnZheevjBatched_bufferSize),
        p.<Heevj>pick(
            Hipsolver::hipsolverDnSsyevjBatched,
            Hipsolver::hipsolverDnDsyevjBatched,
            Hipsolver::hipsolverDnCheevjBatched,
            Hipsolver::hipsolverDnZheevjBatched));
  }

  @Override
  public Sized<GesvdSize, Gesvd> gesvd(Precision p) {
    return new Sized<>(
        p.<GesvdSize>pick(
            Hipsolver::hipsolverDnSgesvd_bufferSize,
            Hipsolver::hipsolverDnDgesvd_bufferSize,
            Hipsolver::hipsolverDnCgesvd_bufferSize,
            Hipsolver::hipsolverDnZgesvd_bufferSize),
        p.<Gesvd>pick(
            Hipsolver::hipsolverDnSgesvd,
            Hipsolver::hipsolverDnDgesvd,
            Hipsolver::hipsolverDnCgesvd,
            Hipsolver::hipsolverDnZgesvd));
  }

  @Override
  public @Nullable Sized<GesvdpSize, Gesvdp> gesvdp(Precision p) {
    return null;
  }

  @Override
  public @Nullable Geev geev(Precision p) {
    return null;
  }
}
