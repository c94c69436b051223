package dev.culebra.internal.blas.gpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Precision;
import dev.culebra.internal.gpu.GpuKernel;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.Launch;
import dev.culebra.internal.step.Coefficient;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Launches the kernels of {@code blas.cu}, which do what a vendor's library lacks. */
final class BlasKernels {
  private static final String FILE = "blas.cu";

  private static final GpuKernel SCAL = new GpuKernel(FILE, "batched_scal");
  private static final GpuKernel AXPY = new GpuKernel(FILE, "batched_axpy");
  private static final GpuKernel COPY = new GpuKernel(FILE, "batched_copy");
  private static final GpuKernel DOT = new GpuKernel(FILE, "batched_dot");
  private static final GpuKernel NRM2 = new GpuKernel(FILE, "batched_nrm2");
  private static final GpuKernel COMBINE = new GpuKernel(FILE, "combine");
  private static final GpuKernel REPACK = new GpuKernel(FILE, "repack");
  private static final GpuKernel GEMM_I8 = new GpuKernel(FILE, "gemm_i8");
  private static final GpuKernel HEMV_LOWER = new GpuKernel(FILE, "hemv_lower");
  private static final GpuKernel SPACED_POINTERS = new GpuKernel(FILE, "spaced_pointers");
  private static final GpuKernel LISTED_POINTERS = new GpuKernel(FILE, "listed_pointers");
  private static final GpuKernel CLAMP_PIVOTS = new GpuKernel(FILE, "clamp_pivots");
  private static final GpuKernel CHECK_PIVOTS = new GpuKernel(FILE, "check_pivots");
  private static final GpuKernel POSITIVE_ZEROS = new GpuKernel(FILE, "with_positive_zeros");
  private static final GpuKernel COUNT_FROM_ZERO = new GpuKernel(FILE, "count_from_zero");

  // These four are the kernels' too.
  private static final int ELEMENTS_PER_THREAD = 4;
  private static final int POINTERS_PER_LAUNCH = 480;
  private static final int TILE = 16;
  private static final int OPERAND_WORDS = 7;

  private static final int THREADS = 256;
  private static final int MAX_BLOCKS = 65_535;
  private static final long LEAST_PIECE = 1 << 14;
  private static final long MOST_PIECES = 1 << 10;

  private final GpuStream stream;
  private final Arena arena = Arena.ofAuto();
  private final MemorySegment first = arena.allocate(JAVA_LONG, OPERAND_WORDS);
  private final MemorySegment second = arena.allocate(JAVA_LONG, OPERAND_WORDS);
  private final MemorySegment third = arena.allocate(JAVA_LONG, OPERAND_WORDS);
  private final MemorySegment alpha = arena.allocate(JAVA_LONG, 4);
  private final MemorySegment beta = arena.allocate(JAVA_LONG, 4);
  private final MemorySegment pointerList = arena.allocate(JAVA_LONG, POINTERS_PER_LAUNCH);

  BlasKernels(GpuStream stream) {
    this.stream = stream;
  }

  void run(Call call, Routine routine, Arguments args) {
    describe(alpha, args.alpha);
    describe(beta, args.beta);
    switch (routine) {
      case SCAL -> elementwise(call, SCAL, args, args.x);
      case AXPY -> elementwise(call, AXPY, args, args.y);
      case COPY -> elementwise(call, COPY, args, args.y);
      case DOT, DOTC -> dots(call, args, routine == Routine.DOTC);
      case NRM2 -> norms(call, args);
      case GEMM_I8 -> integerGemm(call, args);
      case HEMV -> hemvLower(call, args);
      case CHECK_PIVOTS -> checkPivots(call, args);
      case PACK_BAND, PACK, UNPACK -> repack(call, routine, args);
      case COMBINE, COMBINE_TRIANGLE, COMBINE_HERMITIAN -> combine(call, routine, args);
      default -> throw new AssertionError("no kernel for " + routine);
    }
  }

  private static void describe(MemorySegment struct, Coefficient value) {
    struct.setAtIndex(JAVA_LONG, 0, value.address == null ? 0 : value.address.address());
    struct.setAtIndex(JAVA_LONG, 1, value.real ? 1 : 0);
    struct.setAtIndex(JAVA_DOUBLE, 2, value.re);
    struct.setAtIndex(JAVA_DOUBLE, 3, value.im);
  }

  /** It may launch a kernel, so it comes before the launch that takes {@code struct} begins. */
  private void describe(Call call, Arguments args, MemorySegment struct, Operand operand) {
    long table = operand.addresses == null ? 0 : pointers(call, args, operand).address();
    struct.setAtIndex(JAVA_LONG, 0, operand.address.address());
    struct.setAtIndex(JAVA_LONG, 1, table);
    struct.setAtIndex(JAVA_LONG, 2, operand.stride);
    struct.setAtIndex(JAVA_LONG, 3, operand.origin());
    struct.setAtIndex(JAVA_LONG, 4, operand.rowStep());
    struct.setAtIndex(JAVA_LONG, 5, operand.colStep());
    struct.setAtIndex(JAVA_LONG, 6, operand.conjugated ? 1 : 0);
  }

  private void describeVectors(Call call, Arguments args, Operand y) {
    describe(call, args, first, args.x);
    if (y == args.x) {
      second.copyFrom(first);
    } else {
      describe(call, args, second, y);
    }
  }

  private void elementwise(Call call, GpuKernel kernel, Arguments args, Operand output) {
    describeVectors(call, args, output);
    long n = output.length();
    long count = args.count;
    boolean strided = args.x.addresses == null && output.addresses == null;
    if (strided && count > 1 && output.stride < Math.abs(output.ld)) {
      // Interleaved vectors, as a row-major matrix's columns are: walk across them.
      exchangeStrides(first);
      exchangeStrides(second);
      n = args.count;
      count = output.length();
    }
    long wanted = Math.min(THREADS, Math.ceilDiv(n, ELEMENTS_PER_THREAD));
    int lanes = (int) Long.highestOneBit(2 * wanted - 1);
    int vectors = THREADS / lanes;
    int blocks = (int) Math.min(1 << 22, Math.ceilDiv(count, vectors));
    int pieces = (int) Math.min(MAX_BLOCKS, Math.ceilDiv(n, (long) lanes * ELEMENTS_PER_THREAD));
    Launch launch = stream.launch(call, kernel, args.precision);
    launch.arg(n).arg(count).bytes(alpha).bytes(first).bytes(second);
    launch.run(blocks, pieces, 1, lanes, vectors, 1, 0);
  }

  private static void exchangeStrides(MemorySegment struct) {
    long stride = struct.getAtIndex(JAVA_LONG, 2);
    struct.setAtIndex(JAVA_LONG, 2, struct.getAtIndex(JAVA_LONG, 5));
    struct.setAtIndex(JAVA_LONG, 5, stride);
  }

  private void dots(Call call, Arguments args, boolean conjugate) {
    describeVectors(call, args, args.y);
    first.setAtIndex(JAVA_LONG, 6, conjugate ? 1 : 0);
    long n = args.x.length();
    Launch launch = stream.launch(call, DOT, args.precision);
    launch.arg(n).arg(args.count).bytes(first).bytes(second).arg(args.result);
    runSums(launch, args.count, n);
  }

  private static void runSums(Launch launch, long count, long terms) {
    // Whole warps of either vendor.
    int threads = 64 * Math.clamp(terms / (64 * ELEMENTS_PER_THREAD), 1, 16);
    launch.run((int) Math.min(1 << 20, count), threads);
  }

  /**
   * Where a few long vectors would leave the GPU idle, it takes the norm of their pieces' norms.
   */
  private void norms(Call call, Arguments args) {
    Precision real = args.precision.real();
    long n = args.x.length();
    long count = args.batched ? args.count : 1;
    long pieces = Math.max(1, Math.min(n / LEAST_PIECE, MOST_PIECES / count));
    MemorySegment results = args.resultOnDevice ? args.result : call.scratch(real.byteSize());
    describe(call, args, first, args.x);
    if (pieces == 1) {
      normsOfFirst(call, args.precision, n, count, 1, results);
    } else {
      MemorySegment partial = call.scratch(count * pieces * real.byteSize());
      normsOfFirst(call, args.precision, n, count, pieces, partial);
      first.copyFrom(MemorySegment.ofArray(new long[] {partial.address(), 0, pieces, 0, 0, 1, 0}));
      normsOfFirst(call, real, pieces, count, 1, results);
    }
    if (!args.resultOnDevice) {
      args.result.set(JAVA_LONG, 0, call.fetch(results.address(), real.byteSize()));
    }
  }

  private void normsOfFirst(
      Call call, Precision precision, long n, long count, long pieces, MemorySegment results) {
    Launch launch = stream.launch(call, NRM2, precision);
    launch.arg(n).arg(count).arg(pieces).bytes(first).arg(results);
    runSums(launch, count * pieces, n / pieces);
  }

  private void combine(Call call, Routine routine, Arguments args) {
    if (!args.alpha.is(0)) {
      describe(call, args, first, args.a);
    }
    if (!args.beta.is(0)) {
      describe(call, args, second, args.b);
    }
    describe(call, args, third, args.c);
    long rows = args.c.rows();
    long cols = args.c.cols();
    int triangle = routine == Routine.COMBINE ? 0 : args.upper ? 1 : -1;
    Launch launch =
        stream.launch(call, COMBINE, args.precision).arg(rows).arg(cols).arg(args.count);
    launch.arg(triangle).arg(routine == Routine.COMBINE_HERMITIAN ? 1 : 0);
    launch.bytes(alpha).bytes(first).bytes(beta).bytes(second).bytes(third);
    launch.forEach(rows * cols * args.count);
  }

  private void repack(Call call, Routine routine, Arguments args) {
    describe(call, args, first, args.a);
    Launch launch = stream.launch(call, REPACK, args.precision).arg(args.m).arg(args.n);
    launch.arg(args.below).arg(args.above).arg(routine == Routine.PACK_BAND ? args.c.ld : 0);
    launch.arg(routine == Routine.UNPACK ? 1 : 0).bytes(first).arg(args.c.address);
    launch.forEach((args.below + args.above + 1) * args.n);
  }

  private void integerGemm(Call call, Arguments args) {
    describe(call, args, first, args.a);
    describe(call, args, second, args.b);
    long tiles = Math.ceilDiv(args.m, TILE) * Math.ceilDiv(args.n, TILE);
    Launch launch =
        stream.launch(call, GEMM_I8, args.precision).arg(args.m).arg(args.n).arg(args.k);
    launch.arg((int) args.alpha.re).bytes(first).bytes(second).arg((int) args.beta.re);
    launch.arg(args.c.address).arg(args.c.ld);
    launch.run((int) Math.min(1 << 20, tiles), 1, 1, TILE, TILE, 1, 0);
  }

  private void hemvLower(Call call, Arguments args) {
    describeVectors(call, args, args.y);
    Launch launch = stream.launch(call, HEMV_LOWER, args.precision).arg(args.n).bytes(alpha);
    launch.arg(args.a.address).arg(args.a.ld).bytes(first).bytes(beta).bytes(second);
    launch.run(Math.toIntExact(Math.ceilDiv(args.n, TILE)), 1, 1, TILE, TILE, 1, 0);
  }

  private void checkPivots(Call call, Arguments args) {
    describe(call, args, first, args.a);
    Launch launch =
        stream.launch(call, CHECK_PIVOTS, args.precision).arg(args.count).arg((int) args.n);
    launch.bytes(first).arg(args.result).forEach(args.count);
  }

  /** A getrf that was captured may never have run, and a wild pivot would fault the device. */
  void clampPivots(Call call, Arguments args) {
    long count = args.n * args.count;
    Launch launch = stream.launch(call, CLAMP_PIVOTS, args.precision).arg(count).arg((int) args.n);
    launch.arg(args.x.address).forEach(count);
  }

  /** {@return a copy of beta on the device, in which no part is a negative zero} */
  MemorySegment betaWithPositiveZeros(Call call, Arguments args) {
    MemorySegment copy = call.scratch(args.precision.byteSize());
    describe(beta, args.beta);
    stream.launch(call, POSITIVE_ZEROS, args.precision).bytes(beta).arg(copy).run(1, 1);
    return copy;
  }

  void countFromZero(Call call, Arguments args) {
    stream.launch(call, COUNT_FROM_ZERO, args.precision).arg(args.result).run(1, 1);
  }

  /** {@return an array on the device of each item's address, which is freed behind the call} */
  MemorySegment pointers(Call call, Arguments args, Operand operand) {
    MemorySegment table = call.scratch(args.count * Long.BYTES);
    long[] addresses = operand.addresses;
    if (addresses == null) {
      Launch launch =
          stream.launch(call, SPACED_POINTERS, args.precision).arg(args.count).arg(table);
      launch.arg(operand.address).arg(operand.stride).forEach(args.count);
    } else if (addresses.length > POINTERS_PER_LAUNCH && !call.isCapturing()) {
      stream.upload(MemorySegment.ofArray(addresses), table.address());
    } else {
      // As a kernel's arguments, which a graph keeps; it could not keep a copy from the heap.
      for (int from = 0; from < addresses.length; from += POINTERS_PER_LAUNCH) {
        int count = Math.min(POINTERS_PER_LAUNCH, addresses.length - from);
        MemorySegment.copy(addresses, from, pointerList, JAVA_LONG, 0, count);
        Launch launch = stream.launch(call, LISTED_POINTERS, args.precision).arg((long) count);
        launch.arg(table.address() + (long) from * Long.BYTES).bytes(pointerList).forEach(count);
      }
    }
    return table;
  }
}
