package dev.culebra.internal.blas.gpu;

import dev.culebra.internal.blas.gpu.BlasTable.BatchedLevel1;
import dev.culebra.internal.blas.gpu.BlasTable.Constants;
import dev.culebra.internal.blas.gpu.BlasTable.Operations;
import dev.culebra.internal.blas.gpu.BlasTable.Types;
import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.BatchPieces;
import dev.culebra.internal.gpu.VendorHandle;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The one call of each of a vendor's routines. Every method returns the library's status. */
final class VendorCalls {

  private final BlasTable table;
  private final Constants constants;
  private final BlasKernels kernels;
  private MemorySegment handle = MemorySegment.NULL;

  VendorCalls(BlasTable table, BlasKernels kernels) {
    this.table = table;
    this.constants = table.constants();
    this.kernels = kernels;
  }

  // The comparison only spares a store, which costs G1 a memory fence.
  @SuppressWarnings("MemorySegmentReferenceEquality")
  void use(MemorySegment leased) {
    if (handle != leased) {
      handle = leased;
    }
  }

  private int op(Operand operand) {
    Operations operations = constants.operations();
    return operand.operation(operations.plain(), operations.transpose(), operations.adjoint());
  }

  int level1(Routine routine, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Precision p = args.precision;
    long n = args.x.length();
    MemorySegment x = args.x.address;
    MemorySegment y = args.y.address;
    long incx = args.x.ld;
    long incy = args.y.ld;
    MemorySegment result = args.result;
    return switch (routine) {
      case IAMAX -> table.iamax(p).call(handle, n, x, incx, result);
      case IAMIN -> table.iamin(p).call(handle, n, x, incx, result);
      case ASUM -> table.asum(p).call(handle, n, x, incx, result);
      case NRM2 -> Objects.requireNonNull(table.nrm2(p)).call(handle, n, x, incx, result);
      case DOT -> table.dot(p).call(handle, n, x, incx, y, incy, result);
      case DOTC -> table.dotc(p).call(handle, n, x, incx, y, incy, result);
      case AXPY -> table.axpy(p).call(handle, n, alpha, x, incx, y, incy);
      case COPY -> table.copy(p).call(handle, n, x, incx, y, incy);
      case SWAP -> table.swap(p).call(handle, n, x, incx, y, incy);
      case SCAL ->
          args.alpha.real && p.isComplex()
              ? table.scal(p.real()).call(handle, 2 * n, alpha, x, 1)
              : table.scal(p).call(handle, n, alpha, x, incx);
      case ROT ->
          (args.beta.real ? table.rotByReal(p) : table.rot(p))
              .call(handle, n, x, incx, y, incy, alpha, beta);
      case ROTM -> table.rotm(p).call(handle, n, x, incx, y, incy, result);
      default -> throw new AssertionError(routine);
    };
  }

  int level2(Routine routine, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Precision p = args.precision;
    int op = op(args.a);
    int fill = constants.upper().of(args.upper);
    int unit = constants.unit().of(args.unit);
    long m = args.m;
    long n = args.n;
    long k = args.k;
    MemorySegment a = args.a.address;
    MemorySegment x = args.x.address;
    MemorySegment y = args.y.address;
    long lda = args.a.ld;
    long incx = args.x.ld;
    long incy = args.y.ld;
    return switch (routine) {
      case GEMV -> table.gemv(p).call(handle, op, m, n, alpha, a, lda, x, incx, beta, y, incy);
      case GBMV ->
          table
              .gbmv(p)
              .call(
                  handle, op, m, n, args.below, args.above, alpha, a, lda, x, incx, beta, y, incy);
      case SYMV -> table.symv(p).call(handle, fill, n, alpha, a, lda, x, incx, beta, y, incy);
      case HEMV -> table.hemv(p).call(handle, fill, n, alpha, a, lda, x, incx, beta, y, incy);
      case HBMV -> table.hbmv(p).call(handle, fill, n, k, alpha, a, lda, x, incx, beta, y, incy);
      case HPMV -> table.hpmv(p).call(handle, fill, n, alpha, a, x, incx, beta, y, incy);
      case TRMV -> table.trmv(p).call(handle, fill, op, unit, n, a, lda, x, incx);
      case TBMV -> table.tbmv(p).call(handle, fill, op, unit, n, k, a, lda, x, incx);
      case TPMV -> table.tpmv(p).call(handle, fill, op, unit, n, a, x, incx);
      case TRSV -> table.trsv(p).call(handle, fill, op, unit, n, a, lda, x, incx);
      case TBSV -> table.tbsv(p).call(handle, fill, op, unit, n, k, a, lda, x, incx);
      case TPSV -> table.tpsv(p).call(handle, fill, op, unit, n, a, x, incx);
      case GER -> table.ger(p).call(handle, m, n, alpha, x, incx, y, incy, a, lda);
      case GERC -> table.gerc(p).call(handle, m, n, alpha, x, incx, y, incy, a, lda);
      case SYR -> table.syr(p).call(handle, fill, n, alpha, x, incx, a, lda);
      case HER -> table.her(p).call(handle, fill, n, alpha, x, incx, a, lda);
      case HPR -> table.hpr(p).call(handle, fill, n, alpha, x, incx, a);
      case SYR2 -> table.syr2(p).call(handle, fill, n, alpha, x, incx, y, incy, a, lda);
      case HER2 -> table.her2(p).call(handle, fill, n, alpha, x, incx, y, incy, a, lda);
      case HPR2 -> table.hpr2(p).call(handle, fill, n, alpha, x, incx, y, incy, a);
      default -> throw new AssertionError(routine);
    };
  }

  int level3(Routine routine, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Precision p = args.precision;
    int opA = op(args.a);
    int opB = op(args.b);
    int fill = constants.upper().of(args.upper);
    int unit = constants.unit().of(args.unit);
    int side = constants.left().of(args.left);
    long m = args.m;
    long n = args.n;
    long k = args.k;
    MemorySegment a = args.a.address;
    MemorySegment b = args.b.address;
    MemorySegment c = args.c.address;
    long lda = args.a.ld;
    long ldb = args.b.ld;
    long ldc = args.c.ld;
    return switch (routine) {
      case GEMM ->
          table.gemm(p).call(handle, opA, opB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
      case SYMM ->
          table.symm(p).call(handle, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
      case HEMM ->
          table.hemm(p).call(handle, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc);
      case SYRK -> table.syrk(p).call(handle, fill, opA, n, k, alpha, a, lda, beta, c, ldc);
      case HERK -> table.herk(p).call(handle, fill, opA, n, k, alpha, a, lda, beta, c, ldc);
      case SYR2K ->
          table.syr2k(p).call(handle, fill, opA, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
      case HER2K ->
          table.her2k(p).call(handle, fill, opA, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
      case TRMM ->
          table.trmm(p).call(handle, side, fill, opA, unit, m, n, alpha, a, lda, b, ldb, b, ldb);
      case TRSM -> table.trsm(p).call(handle, side, fill, opA, unit, m, n, alpha, a, lda, b, ldb);
      case GEAM -> table.geam(p).call(handle, opA, opB, m, n, alpha, a, lda, beta, b, ldb, c, ldc);
      case DGMM ->
          table.dgmm(p).call(handle, side, m, n, a, lda, args.x.address, args.x.ld, c, ldc);
      default -> mixedGemm(routine, args, alpha, beta);
    };
  }

  private int mixedGemm(Routine routine, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Types types = constants.types();
    int in =
        switch (routine) {
          case GEMM_F16 -> types.f16();
          case GEMM_BF16 -> types.bf16();
          case GEMM_I8 -> types.i8();
          default -> types.f32();
        };
    int wide = routine == Routine.GEMM_I8 ? types.i32() : types.f32();
    int out = args.c.width == Short.BYTES ? in : wide;
    int compute =
        switch (routine) {
          case GEMM_I8 -> types.compute32i();
          case GEMM_TF32 -> types.computeTf32();
          default -> types.compute32f();
        };
    Operand a = args.a;
    Operand b = args.b;
    if (args.batched) {
      return table
          .gemmStridedEx()
          .call(
              handle,
              op(a),
              op(b),
              args.m,
              args.n,
              args.k,
              alpha,
              a.address,
              in,
              a.ld,
              a.stride,
              b.address,
              in,
              b.ld,
              b.stride,
              beta,
              args.c.address,
              out,
              args.c.ld,
              args.c.stride,
              args.count,
              compute,
              constants.defaultAlgorithm());
    }
    return table
        .gemmEx()
        .call(
            handle,
            op(a),
            op(b),
            args.m,
            args.n,
            args.k,
            alpha,
            a.address,
            in,
            a.ld,
            b.address,
            in,
            b.ld,
            beta,
            args.c.address,
            out,
            args.c.ld,
            compute,
            constants.defaultAlgorithm());
  }

  int batched(Call call, Routine routine, Arguments args, MemorySegment alpha, MemorySegment beta) {
    if (routine.isLevel1()) {
      return batchedLevel1(call, routine, args, alpha);
    }
    return switch (routine) {
      case GEMV -> gemvBatched(call, args, alpha, beta);
      case GEMM -> gemmBatched(call, args, alpha, beta);
      case GEMM_F16, GEMM_BF16 -> mixedGemm(routine, args, alpha, beta);
      case TRSM -> trsmBatched(call, args, alpha);
      default -> lu(call, routine, args);
    };
  }

  private MemorySegment pointers(Call call, Arguments args, Operand operand) {
    return kernels.pointers(call, args, operand);
  }

  private static boolean areStrided(Operand first, Operand second, Operand third) {
    return first.addresses == null && second.addresses == null && third.addresses == null;
  }

  private int batchedLevel1(Call call, Routine routine, Arguments args, MemorySegment alpha) {
    BatchedLevel1 level1 = Objects.requireNonNull(table.batchedLevel1());
    Precision p = args.precision;
    long n = args.x.length();
    long count = args.count;
    MemorySegment x = pointers(call, args, args.x);
    MemorySegment y = args.y.isEmpty() ? x : pointers(call, args, args.y);
    long incx = args.x.ld;
    long incy = args.y.ld;
    return switch (routine) {
      case SCAL -> level1.scal(p).call(handle, n, alpha, x, incx, count);
      case AXPY -> level1.axpy(p).call(handle, n, alpha, x, incx, y, incy, count);
      case COPY -> level1.copy(p).call(handle, n, x, incx, y, incy, count);
      case DOT -> level1.dot(p).call(handle, n, x, incx, y, incy, count, args.result);
      case DOTC -> level1.dotc(p).call(handle, n, x, incx, y, incy, count, args.result);

      default -> throw new AssertionError(routine);
    };
  }

  private int gemvBatched(Call call, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Operand a = args.a;
    Operand x = args.x;
    Operand y = args.y;
    return areStrided(a, x, y)
        ? table
            .gemvStrided(args.precision)
            .call(
                handle,
                op(a),
                args.m,
                args.n,
                alpha,
                a.address,
                a.ld,
                a.stride,
                x.address,
                x.ld,
                x.stride,
                beta,
                y.address,
                y.ld,
                y.stride,
                args.count)
        : table
            .gemvBatched(args.precision)
            .call(
                handle,
                op(a),
                args.m,
                args.n,
                alpha,
                pointers(call, args, a),
                a.ld,
                pointers(call, args, x),
                x.ld,
                beta,
                pointers(call, args, y),
                y.ld,
                args.count);
  }

  private int gemmBatched(Call call, Arguments args, MemorySegment alpha, MemorySegment beta) {
    Operand a = args.a;
    Operand b = args.b;
    Operand c = args.c;
    return areStrided(a, b, c)
        ? table
            .gemmStrided(args.precision)
            .call(
                handle,
                op(a),
                op(b),
                args.m,
                args.n,
                args.k,
                alpha,
                a.address,
                a.ld,
                a.stride,
                b.address,
                b.ld,
                b.stride,
                beta,
                c.address,
                c.ld,
                c.stride,
                args.count)
        : table
            .gemmBatched(args.precision)
            .call(
                handle,
                op(a),
                op(b),
                args.m,
                args.n,
                args.k,
                alpha,
                pointers(call, args, a),
                a.ld,
                pointers(call, args, b),
                b.ld,
                beta,
                pointers(call, args, c),
                c.ld,
                args.count);
  }

  private int trsmBatched(Call call, Arguments args, MemorySegment alpha) {
    return table
        .trsmBatched(args.precision)
        .call(
            handle,
            constants.left().of(args.left),
            constants.upper().of(args.upper),
            op(args.a),
            constants.unit().of(args.unit),
            args.m,
            args.n,
            alpha,
            pointers(call, args, args.a),
            args.a.ld,
            pointers(call, args, args.b),
            args.b.ld,
            args.count);
  }

  private int lu(Call call, Routine routine, Arguments args) {
    Precision p = args.precision;
    int n = Math.toIntExact(args.n);
    int lda = Math.toIntExact(args.a.ld);
    Operand output = routine == Routine.GETRS ? args.b : args.c;
    long matrices = pointers(call, args, args.a).address();
    long outputs = 0;
    if (routine != Routine.GETRF) {
      kernels.clampPivots(call, args);
      outputs = pointers(call, args, output).address();
    }
    int status = 0;
    for (long first = 0; status == 0 && first < args.count; first += BatchPieces.LARGEST) {
      int count = (int) Math.min(BatchPieces.LARGEST, args.count - first);
      MemorySegment a = MemorySegment.ofAddress(matrices + first * Long.BYTES);
      MemorySegment b = MemorySegment.ofAddress(outputs + first * Long.BYTES);
      MemorySegment pivots = MemorySegment.ofAddress(args.x.addressOf(first));
      MemorySegment info = MemorySegment.ofAddress(args.result.address() + first * Integer.BYTES);
      int ldb = (int) output.ld;
      // getrs reports on the host, and only a bad argument, which its status reports too.
      MemorySegment hostInfo = call.slot(VendorHandle.RESULT);
      status =
          switch (routine) {
            case GETRF -> table.getrf(p).call(handle, n, a, lda, pivots, info, count);
            case GETRS ->
                table
                    .getrs(p)
                    .call(
                        handle,
                        op(args.a),
                        n,
                        (int) output.cols(),
                        a,
                        lda,
                        pivots,
                        b,
                        ldb,
                        hostInfo,
                        count);
            default -> table.getri(p).call(handle, n, a, lda, pivots, b, ldb, info, count);
          };
    }
    return status;
  }
}
