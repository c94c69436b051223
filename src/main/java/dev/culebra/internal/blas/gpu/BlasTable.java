package dev.culebra.internal.blas.gpu;

import dev.culebra.internal.blas.Gemm;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.VendorHandle;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A vendor's BLAS: its functions and constants, and no logic. */
public interface BlasTable extends Signatures, VendorHandle.Table {
  /** Two values of one of the vendor's enums. */
  record Choice(int yes, int no) {
    int of(boolean which) {
      return which ? yes : no;
    }
  }

  record Operations(int plain, int transpose, int adjoint) {}

  /** The data and compute types of a mixed-precision product. */
  record Types(
      int f16,
      int bf16,
      int f32,
      int i8,
      int i32,
      int compute32f,
      int computeTf32,
      int compute32i) {}

  record Statuses(int notSupported, int allocationFailed) {}

  record Constants(
      Operations operations,
      Choice upper,
      Choice unit,
      Choice left,
      Choice onDevice,
      Types types,
      int defaultAlgorithm,
      Statuses statuses) {}

  /** Level 1 on arrays of pointers. */
  interface BatchedLevel1 {
    ScalBatched scal(Precision p);

    AxpyBatched axpy(Precision p);

    CopyBatched copy(Precision p);

    DotBatched dot(Precision p);

    DotBatched dotc(Precision p);
  }

  Constants constants();

  @Override
  default String statusText(int status) {
    return "the library refused the call";
  }

  @Override
  default int allocationFailed() {
    return constants().statuses().allocationFailed();
  }

  @Override
  default boolean remembersHandles() {
    return false;
  }

  /** {@return whether a level 3 routine with its scalars on the device can be captured} */
  boolean capturesLevel3WithDeviceScalars();

  @Nullable BatchedLevel1 batchedLevel1();

  /** One product that adds a bias to each column, with the kernel that the library has chosen. */
  interface BiasedGemm extends AutoCloseable {
    /** {@return what tells that kernel from any other} */
    Object kernel();

    /** {@return a status, which may be "not supported"} */
    int run(MemorySegment stream, MemorySegment workspace, long bias);

    @Override
    void close();
  }

  /** {@return null if the vendor has none} */
  default @Nullable BiasedGemm biasedGemm(
      MemorySegment handle,
      long workspaceBytes,
      Routine routine,
      Arguments args,
      long bias,
      boolean rectifies) {
    return null;
  }

  int setPointerMode(MemorySegment handle, int mode);

  int setDefaultMath(MemorySegment handle);

  int forbidAtomics(MemorySegment handle);

  boolean takesWorkspace();

  /**
   * {@return whether large calls fail in a workspace of fixed size, but not in the library's own}
   */
  boolean outgrowsWorkspace();

  int setWorkspace(MemorySegment handle, MemorySegment workspace, long bytes);

  /** Not ordered on a stream, so that a handle can be made during a capture. */
  int malloc(MemorySegment out, long bytes);

  int free(MemorySegment address);

  GemmEx gemmEx();

  GemmStridedEx gemmStridedEx();

  Reduce iamax(Precision p);

  Reduce iamin(Precision p);

  Reduce asum(Precision p);

  /** {@return null where the library sums plain squares, which overflow and vanish} */
  @Nullable Reduce nrm2(Precision p);

  Dot dot(Precision p);

  Dot dotc(Precision p);

  Axpy axpy(Precision p);

  Copy copy(Precision p);

  Copy swap(Precision p);

  Scal scal(Precision p);

  Rot rot(Precision p);

  Rot rotByReal(Precision p);

  Dot rotm(Precision p);

  Gemv gemv(Precision p);

  Gbmv gbmv(Precision p);

  Hemv symv(Precision p);

  Hemv hemv(Precision p);

  Hbmv hbmv(Precision p);

  Hpmv hpmv(Precision p);

  Trmv trmv(Precision p);

  Tbmv tbmv(Precision p);

  Tpmv tpmv(Precision p);

  Trmv trsv(Precision p);

  Tbmv tbsv(Precision p);

  Tpmv tpsv(Precision p);

  Ger ger(Precision p);

  Ger gerc(Precision p);

  Her syr(Precision p);

  Her her(Precision p);

  Hpr hpr(Precision p);

  Her2 syr2(Precision p);

  Her2 her2(Precision p);

  Hpr2 hpr2(Precision p);

  Gemm gemm(Precision p);

  Hemm symm(Precision p);

  Hemm hemm(Precision p);

  Herk syrk(Precision p);

  Herk herk(Precision p);

  Her2k syr2k(Precision p);

  Her2k her2k(Precision p);

  Trmm trmm(Precision p);

  Trsm trsm(Precision p);

  Geam geam(Precision p);

  Dgmm dgmm(Precision p);

  GemvBatched gemvBatched(Precision p);

  GemvStrided gemvStrided(Precision p);

  GemmBatched gemmBatched(Precision p);

  GemmStrided gemmStrided(Precision p);

  TrsmBatched trsmBatched(Precision p);

  Getrf getrf(Precision p);

  Getrs getrs(Precision p);

  Getri getri(Precision p);
}
