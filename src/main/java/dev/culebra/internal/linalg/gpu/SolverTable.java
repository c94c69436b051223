package dev.culebra.internal.linalg.gpu;

import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.VendorHandle;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What is used of cuSOLVER or hipSOLVER. Each function returns the vendor's status. */
public interface SolverTable extends VendorHandle.Table {
  /** The vendor's numbers for some enums. */
  record Constants(int lower, int valuesOnly, int withVectors) {}

  /** A routine, and the function that gives the elements of its workspace. */
  record Sized<S, R>(S size, R run) {}

  @Override
  default boolean remembersHandles() {
    return false;
  }

  Constants constants();

  int createSyevjInfo(MemorySegment out);

  int destroySyevjInfo(MemorySegment settings);

  Sized<FactorSize, Getrf> getrf(Precision p);

  Sized<PotrfSize, Potrf> potrf(Precision p);

  Sized<PotrfBatchedSize, PotrfBatched> potrfBatched(Precision p);

  Sized<FactorSize, Geqrf> geqrf(Precision p);

  Sized<UngqrSize, Ungqr> ungqr(Precision p);

  Sized<HeevdSize, Heevd> heevd(Precision p);

  Sized<HeevjSize, Heevj> heevjBatched(Precision p);

  Sized<GesvdSize, Gesvd> gesvd(Precision p);

  int executionFailed();

  /** {@return whether a query's status says that its size is more than an {@code int} counts} */
  boolean isOverflow(int status);

  /** {@return whether the queries give bytes, and not elements} */
  boolean countsBytes();

  /** {@return the SVD by polar decomposition, whose query gives bytes; null if there is none} */
  @Nullable Sized<GesvdpSize, Gesvdp> gesvdp(Precision p);

  /** {@return the eigensolver for a general matrix; null if there is none} */
  @Nullable Geev geev(Precision p);

  interface FactorSize {
    int call(MemorySegment handle, int m, int n, MemorySegment a, int lda, MemorySegment size);
  }

  interface Getrf {
    int call(
        MemorySegment handle,
        int m,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment work,
        MemorySegment pivots,
        MemorySegment info);
  }

  interface PotrfSize {
    int call(MemorySegment handle, int fill, int n, MemorySegment a, int lda, MemorySegment size);
  }

  interface Potrf {
    int call(
        MemorySegment handle,
        int fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment work,
        int size,
        MemorySegment info);
  }

  interface PotrfBatchedSize {
    int call(
        MemorySegment handle,
        int fill,
        int n,
        MemorySegment pointers,
        int lda,
        MemorySegment size,
        int count);
  }

  interface PotrfBatched {
    int call(
        MemorySegment handle,
        int fill,
        int n,
        MemorySegment pointers,
        int lda,
        MemorySegment work,
        int size,
        MemorySegment info,
        int count);
  }

  interface Geqrf {
    int call(
        MemorySegment handle,
        int m,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment work,
        int size,
        MemorySegment info);
  }

  interface UngqrSize {
    int call(
        MemorySegment handle,
        int m,
        int n,
        int k,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment size);
  }

  interface Ungqr {
    int call(
        MemorySegment handle,
        int m,
        int n,
        int k,
        MemorySegment a,
        int lda,
        MemorySegment tau,
        MemorySegment work,
        int size,
        MemorySegment info);
  }

  interface HeevdSize {
    int call(
        MemorySegment handle,
        int mode,
        int fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment size);
  }

  interface Heevd {
    int call(
        MemorySegment handle,
        int mode,
        int fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment work,
        int size,
        MemorySegment info);
  }

  interface HeevjSize {
    int call(
        MemorySegment handle,
        int mode,
        int fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment size,
        MemorySegment settings,
        int count);
  }

  interface Heevj {
    int call(
        MemorySegment handle,
        int mode,
        int fill,
        int n,
        MemorySegment a,
        int lda,
        MemorySegment values,
        MemorySegment work,
        int size,
        MemorySegment info,
        MemorySegment settings,
        int count);
  }

  interface GesvdSize {
    int call(MemorySegment handle, int m, int n, MemorySegment size);
  }

  interface Gesvd {
    int call(
        MemorySegment handle,
        byte jobU,
        byte jobVh,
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
        MemorySegment info);
  }

  interface GesvdpSize {
    int call(
        MemorySegment handle,
        int mode,
        Strided a,
        Values values,
        Strided u,
        Strided v,
        MemorySegment deviceBytes,
        MemorySegment hostBytes);
  }

  interface Gesvdp {
    int call(
        MemorySegment handle,
        int mode,
        Strided a,
        Values values,
        Strided u,
        Strided v,
        MemorySegment work,
        long deviceBytes,
        MemorySegment hostWork,
        Indices info,
        MemorySegment error);
  }

  /** Its query gives bytes. An older library throws {@link MissingFunctionException}. */
  record Geev(
      ToIntFunction<MemorySegment> createParams,
      ToIntFunction<MemorySegment> destroyParams,
      GeevSize size,
      GeevRun run) {}

  /** The vectors must be there even if the mode asks for none. */
  record GeevProblem(MemorySegment params, int mode, Strided a, Values values, Strided vectors) {}

  interface GeevSize {
    int call(
        MemorySegment handle,
        GeevProblem problem,
        MemorySegment deviceBytes,
        MemorySegment hostBytes);
  }

  interface GeevRun {
    int call(
        MemorySegment handle,
        GeevProblem problem,
        MemorySegment work,
        long deviceBytes,
        MemorySegment hostWork,
        Indices info);
  }
}
