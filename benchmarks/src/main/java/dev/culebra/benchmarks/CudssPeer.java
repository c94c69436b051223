package dev.culebra.benchmarks;

import static dev.culebra.benchmarks.BarePeer.check;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.DeviceBuffer;
import dev.culebra.I32;
import dev.culebra.Numeric;
import dev.culebra.ffi.cuda.Cudss;
import dev.culebra.sparse.CsrArrays;
import dev.culebra.sparse.CsrMatrix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * cuDSS through jextract's handles, as from C, with no result checked. It may match and take two
 * steps of refinement, without which it is wrong on some matrices.
 */
final class CudssPeer extends DirectPeer {
  private final boolean refines;
  private final Arena arena = Arena.ofAuto();
  private final Deque<IntSupplier> destructors = new ArrayDeque<>();

  CudssPeer(boolean refines) {
    super(Peers.GPU);
    this.refines = refines;
  }

  @Override
  <T extends Numeric<?>> Runnable solver(
      boolean analyses, CsrMatrix<T> a, DeviceBuffer<T> b, DeviceBuffer<T> x) {
    CsrArrays<T, I32> arrays = stream.sparse().toCsr(a, I32.TYPE);
    long n = a.rows();
    int type = a.type().kind().isComplex() ? Cudss.CUDA_C_64F() : Cudss.CUDA_R_64F();
    MemorySegment handle = create(Cudss::cudssCreate, Cudss::cudssDestroy);
    check(Cudss.cudssSetStream(handle, stream.nativeHandle()));
    MemorySegment config = create(Cudss::cudssConfigCreate, Cudss::cudssConfigDestroy);
    if (refines) {
      check(
          Cudss.cudssConfigSet(
              config, Cudss.CUDSS_CONFIG_USE_MATCHING(), arena.allocateFrom(JAVA_INT, 1), 4));
      check(
          Cudss.cudssConfigSet(
              config, Cudss.CUDSS_CONFIG_IR_N_STEPS(), arena.allocateFrom(JAVA_INT, 2), 4));
    }
    MemorySegment matrix =
        create(
            out ->
                Cudss.cudssMatrixCreateCsr(
                    out,
                    n,
                    n,
                    a.nnz(),
                    arrays.rowOffsets().address(),
                    MemorySegment.NULL,
                    arrays.columns().address(),
                    arrays.values().address(),
                    Cudss.CUDA_R_32I(),
                    type,
                    Cudss.CUDSS_MTYPE_GENERAL(),
                    Cudss.CUDSS_MVIEW_FULL(),
                    Cudss.CUDSS_BASE_ZERO()),
            Cudss::cudssMatrixDestroy);
    MemorySegment given = describe(b, type);
    MemorySegment found = describe(x, type);
    Supplier<MemorySegment> analysis =
        () -> {
          MemorySegment data =
              create(
                  out -> Cudss.cudssDataCreate(handle, out),
                  made -> Cudss.cudssDataDestroy(handle, made));
          check(
              Cudss.cudssExecute(
                  handle, Cudss.CUDSS_PHASE_ANALYSIS(), config, data, matrix, found, given));
          return data;
        };
    MemorySegment kept = analyses ? MemorySegment.NULL : analysis.get();
    return () -> {
      MemorySegment data = analyses ? analysis.get() : kept;
      check(
          Cudss.cudssExecute(
              handle, Cudss.CUDSS_PHASE_FACTORIZATION(), config, data, matrix, found, given));
      check(
          Cudss.cudssExecute(
              handle, Cudss.CUDSS_PHASE_SOLVE(), config, data, matrix, found, given));
      stream.synchronize();
      if (analyses) {
        check(destructors.pop().getAsInt());
      }
    };
  }

  private MemorySegment describe(DeviceBuffer<?> vector, int type) {
    long n = vector.length();
    return create(
        out ->
            Cudss.cudssMatrixCreateDn(
                out, n, 1, n, vector.address(), type, Cudss.CUDSS_LAYOUT_COL_MAJOR()),
        Cudss::cudssMatrixDestroy);
  }

  private MemorySegment create(
      ToIntFunction<MemorySegment> creator, ToIntFunction<MemorySegment> destroyer) {
    MemorySegment out = arena.allocate(ADDRESS);
    check(creator.applyAsInt(out));
    destructors.push(() -> destroyer.applyAsInt(out.get(ADDRESS, 0)));
    return out.get(ADDRESS, 0);
  }

  @Override
  public void release() {
    while (!destructors.isEmpty()) {
      check(destructors.pop().getAsInt());
    }
    super.release();
  }
}
