package dev.culebra.internal.blas.host;

import static dev.culebra.internal.element.HostMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.host.OpenBlas;
import dev.culebra.internal.load.NativeLibrary;
import java.lang.foreign.MemorySegment;

/**
 * Gives each routine to CBLAS or to Java, and keeps within what OpenBLAS can take. Its BLAS needs
 * under 50 KiB of stack, and HotSpot keeps 80 KiB free for native code on every thread.
 */
public final class HostBlas implements BlasBackend {
  /** OpenBLAS computes a complex vector's offsets in 32 bits, counting parts. */
  private static final long VECTOR_REACH = Integer.MAX_VALUE / 2;

  /** Above this many elements in an item, OpenBLAS's own threads do better than ours. */
  private static final long SMALL_ITEM = 64 * 64;

  private final HostStream stream;
  private final Worker worker;

  public HostBlas(HostStream stream) {
    NativeLibrary.CBLAS.load();
    this.stream = stream;
    this.worker = new Worker();
  }

  @Override
  public void run(Call call, Routine routine, Arguments args) {
    if (!routine.isLevel1() && !routine.isAuxiliary()) {
      requireAtMost(Integer.MAX_VALUE, routine, args.a);
      requireAtMost(Integer.MAX_VALUE, routine, args.b);
      requireAtMost(Integer.MAX_VALUE, routine, args.c);
      long reach = args.precision.isComplex() ? VECTOR_REACH : Integer.MAX_VALUE;
      requireAtMost(reach, routine, args.x);
      requireAtMost(reach, routine, args.y);
    }
    stream.noteWork();
    if (call.isCapturing()) {
      Arguments kept = args.copy();
      stream.run(() -> execute(routine, kept));
    } else {
      execute(routine, args);
    }
  }

  private static void requireAtMost(long limit, Routine routine, Operand operand) {
    if (operand.span() > limit) {
      throw new IllegalArgumentException(
          "an operand of "
              + routine.lowerCase()
              + " spans "
              + operand.span()
              + " elements, but the host's BLAS reaches only "
              + limit
              + "; split it, or use a GPU");
    }
  }

  private void execute(Routine routine, Arguments args) {
    if (!args.batched) {
      worker.run(routine, args, 0, 1);
      return;
    }
    long size = Math.max(Math.max(args.a.span(), args.c.span()), args.x.length());
    if (size > SMALL_ITEM) {
      worker.run(routine, args, 0, args.count);
    } else {
      Chunks.share(
          args.count,
          args.count * (size + 64),
          (from, to) -> (from == 0 ? worker : new Worker()).run(routine, args, from, to));
    }
  }

  @Override
  public long longestSum(Routine routine, boolean batched) {
    // Level 2 adds column after column to its output. Level 3 adds hundreds of terms at a time.
    return routine.isLevel3() ? 1 << 18 : 1 << 12;
  }

  @Override
  public MemorySegment userHandle(Call call) {
    return MemorySegment.NULL;
  }

  /** What one thread needs to run routines. */
  private static final class Worker {
    private final CblasLevel1 level1 = new CblasLevel1(VECTOR_REACH);
    private final CblasLevel2 level2 = new CblasLevel2();
    private final CblasLevel3 level3 = new CblasLevel3();

    void run(Routine routine, Arguments args, long from, long to) {
      if (isJava(routine, args)) {
        // These are not OpenBLAS's, and need no permit.
        for (long item = from; item < to; item++) {
          runJava(routine, itemOf(routine, args, item));
        }
        return;
      }
      OpenBlas.enter(routine.isLevel3());
      try {
        for (long item = from; item < to; item++) {
          runCblas(routine, itemOf(routine, args, item));
        }
      } finally {
        OpenBlas.leave();
      }
    }

    private static boolean isJava(Routine routine, Arguments args) {
      return switch (routine) {
        case SYMV, SYR, SYR2, GEAM, DGMM, GEMM_I8 -> true;
        case ROT -> !args.beta.real;
        default -> routine.isAuxiliary();
      };
    }

    private static Arguments itemOf(Routine routine, Arguments args, long item) {
      if (item == 0) {
        return args;
      }
      Arguments one = args.copy();
      for (Operand operand : new Operand[] {one.a, one.b, one.c, one.x, one.y}) {
        operand.set(operand.item(item));
      }
      int resultBytes =
          switch (routine) {
            case DOT, DOTC -> args.precision.byteSize();
            case NRM2 -> args.precision.real().byteSize();
            default -> Integer.BYTES;
          };
      one.result = MemorySegment.ofAddress(args.result.address() + item * resultBytes);
      return one;
    }

    private static void runJava(Routine routine, Arguments args) {
      if (routine == Routine.GEMM_I8) {
        MixedGemm.bytes(args);
      } else {
        new JavaRoutines(args).run(routine);
      }
    }

    private void runCblas(Routine routine, Arguments args) {
      switch (routine) {
        case GEMM_F16, GEMM_BF16 -> MixedGemm.halves(level3, args, routine == Routine.GEMM_BF16);
        case GEMM_TF32 -> level3.run(Routine.GEMM, args);
        case GETRF ->
            ALL.set(JAVA_INT, args.result.address(), new HostLu(level3, args).factor(args.a));
        case GETRS -> new HostLu(level3, args).solve(args.a, args.b);
        case GETRI -> new HostLu(level3, args).invert(args.a, args.c);
        default -> {
          if (routine.isLevel1()) {
            level1.run(routine, args);
          } else if (routine.isLevel3()) {
            level3.run(routine, args);
          } else {
            level2.run(routine, args);
          }
        }
      }
    }
  }
}
