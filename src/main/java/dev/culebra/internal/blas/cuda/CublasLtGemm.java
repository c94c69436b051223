package dev.culebra.internal.blas.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.ffi.cuda.CublasLt;
import dev.culebra.ffi.cuda.cublasLtMatmulHeuristicResult_t;
import dev.culebra.internal.blas.gpu.BlasTable;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/**
 * One product of floats or halves, with an epilogue. Its descriptors are made for each call, since
 * they are only host memory, and cuBLASLt keeps its own cache of the kernels that it has chosen.
 */
final class CublasLtGemm implements BlasTable.BiasedGemm {
  private static final int MOST_ALIGNMENT = 256;

  private final Arena arena = Arena.ofConfined();
  private final List<Runnable> destructors = new ArrayList<>();

  private final MemorySegment handle;
  private final long workspaceBytes;
  private final Arguments args;
  private final MemorySegment product;
  private final MemorySegment a;
  private final MemorySegment b;
  private final MemorySegment c;
  private final MemorySegment algorithm;

  /** The first failure. No call is made after it. */
  private int status;

  /** A cuBLAS handle is a cuBLASLt handle too. */
  CublasLtGemm(
      MemorySegment handle,
      long workspaceBytes,
      Routine routine,
      Arguments args,
      long bias,
      boolean rectifies) {
    this.handle = handle;
    this.workspaceBytes = workspaceBytes;
    this.args = args;
    int wide = CublasLt.CUDA_R_32F();
    int half = routine == Routine.GEMM_F16 ? CublasLt.CUDA_R_16F() : CublasLt.CUDA_R_16BF();
    int in = routine == Routine.GEMM ? wide : half;
    product = product(rectifies);
    setBias(bias);
    a = layout(args.a, in);
    b = layout(args.b, in);
    c = layout(args.c, args.c.width == Short.BYTES ? in : wide);
    MemorySegment limits = limits();
    MemorySegment best = cublasLtMatmulHeuristicResult_t.allocate(arena);
    MemorySegment found = arena.allocate(JAVA_INT);
    then(
        () ->
            CublasLt.cublasLtMatmulAlgoGetHeuristic(
                handle, product, a, b, c, c, limits, 1, best, found));
    then(() -> found.get(JAVA_INT, 0) == 0 ? CublasLt.CUBLAS_STATUS_NOT_SUPPORTED() : 0);
    algorithm = cublasLtMatmulHeuristicResult_t.algo(best);
  }

  @Override
  public Object kernel() {
    return List.of(
        ByteBuffer.wrap(algorithm.toArray(JAVA_BYTE)), args.a.transposed, args.b.transposed);
  }

  @Override
  public int run(MemorySegment stream, MemorySegment workspace, long bias) {
    setBias(bias);
    then(
        () ->
            CublasLt.cublasLtMatmul(
                handle,
                product,
                arena.allocateFrom(JAVA_FLOAT, 1),
                args.a.address,
                a,
                args.b.address,
                b,
                arena.allocateFrom(JAVA_FLOAT, 0),
                args.c.address,
                c,
                args.c.address,
                c,
                algorithm,
                workspace,
                workspaceBytes,
                stream));
    return status;
  }

  private void setBias(long bias) {
    describe(
        product, CublasLt.CUBLASLT_MATMUL_DESC_BIAS_POINTER(), arena.allocateFrom(JAVA_LONG, bias));
  }

  private void describe(MemorySegment made, int name, MemorySegment value) {
    then(() -> CublasLt.cublasLtMatmulDescSetAttribute(made, name, value, value.byteSize()));
  }

  private MemorySegment product(boolean rectifies) {
    MemorySegment made =
        create(
            out ->
                CublasLt.cublasLtMatmulDescCreate(
                    out, CublasLt.CUBLAS_COMPUTE_32F(), CublasLt.CUDA_R_32F()),
            CublasLt::cublasLtMatmulDescDestroy);
    describe(made, CublasLt.CUBLASLT_MATMUL_DESC_TRANSA(), operation(args.a));
    describe(made, CublasLt.CUBLASLT_MATMUL_DESC_TRANSB(), operation(args.b));
    describe(
        made,
        CublasLt.CUBLASLT_MATMUL_DESC_EPILOGUE(),
        number(
            rectifies
                ? CublasLt.CUBLASLT_EPILOGUE_RELU_BIAS()
                : CublasLt.CUBLASLT_EPILOGUE_BIAS()));
    return made;
  }

  private MemorySegment operation(Operand matrix) {
    return number(matrix.transposed ? CublasLt.CUBLAS_OP_T() : CublasLt.CUBLAS_OP_N());
  }

  private MemorySegment layout(Operand matrix, int type) {
    return create(
        out ->
            CublasLt.cublasLtMatrixLayoutCreate(
                out, type, matrix.storedRows, matrix.storedCols, matrix.ld),
        CublasLt::cublasLtMatrixLayoutDestroy);
  }

  /** The choice of a kernel does not see the matrices' addresses, and takes them to be aligned. */
  private MemorySegment limits() {
    MemorySegment made =
        create(CublasLt::cublasLtMatmulPreferenceCreate, CublasLt::cublasLtMatmulPreferenceDestroy);
    BiConsumer<Integer, MemorySegment> set =
        (name, value) ->
            then(
                () ->
                    CublasLt.cublasLtMatmulPreferenceSetAttribute(
                        made, name, value, value.byteSize()));
    set.accept(
        CublasLt.CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES(),
        arena.allocateFrom(JAVA_LONG, workspaceBytes));
    // The other ways to join parts of a sum round them to halves, or take them in any order.
    set.accept(
        CublasLt.CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK(),
        number(CublasLt.CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE()));
    set.accept(CublasLt.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES(), alignment(args.a));
    set.accept(CublasLt.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES(), alignment(args.b));
    set.accept(CublasLt.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES(), alignment(args.c));
    set.accept(CublasLt.CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES(), alignment(args.c));
    return made;
  }

  private MemorySegment alignment(Operand matrix) {
    return number((int) Long.lowestOneBit(matrix.address.address() | MOST_ALIGNMENT));
  }

  private MemorySegment number(int value) {
    return arena.allocateFrom(JAVA_INT, value);
  }

  private MemorySegment create(
      ToIntFunction<MemorySegment> creator, ToIntFunction<MemorySegment> destroyer) {
    MemorySegment out = arena.allocate(ADDRESS);
    then(() -> creator.applyAsInt(out));
    MemorySegment made = out.get(ADDRESS, 0);
    if (status == 0) {
      destructors.add(
          () -> {
            // A descriptor is host memory, whose release cannot fail.
            int _ = destroyer.applyAsInt(made);
          });
    }
    return made;
  }

  private void then(IntSupplier call) {
    status = status == 0 ? call.getAsInt() : status;
  }

  @Override
  public void close() {
    destructors.forEach(Runnable::run);
    arena.close();
  }
}
