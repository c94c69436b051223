package dev.culebra.internal.blas;

import dev.culebra.internal.blas.spi.Arguments;
import dev.culebra.internal.blas.spi.BlasBackend;
import dev.culebra.internal.blas.spi.Operand;
import dev.culebra.internal.blas.spi.Routine;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Coefficient;
import dev.culebra.internal.view.Strided;

/**
 * Keeps products in single precision accurate along a long inner dimension. A library may add term
 * after term, and a float stops growing at 2<sup>24</sup> times its terms. So it gets panels, whose
 * products are added up as a tree.
 */
public final class LongSums {
  private static final int BRANCHES = 64;

  private final Call call;
  private final BlasBackend backend;
  private final Routine routine;
  private final long longest;

  private LongSums(Call call, Routine routine, boolean batched) {
    this.call = call;
    this.backend = BlasFamily.BACKEND.on(call);
    this.routine = routine;
    this.longest = backend.longestSum(routine, batched);
  }

  /** Runs any routine whose arguments BLAS has a form for. */
  public static void run(Call call, Routine routine, Arguments args) {
    BlasBackend backend = BlasFamily.BACKEND.on(call);
    if (args.precision.isSingle()
        && addsAlongRowsOfA(routine)
        && args.a.cols() > backend.longestSum(routine, args.batched)) {
      new LongSums(call, routine, args.batched).inPanels(args);
    } else {
      backend.run(call, routine, args);
    }
  }

  private Operand temporaryLike(Operand output, Arguments args) {
    Strided room =
        Strided.scratch(call, args.precision.kind(), output.rows() * output.cols(), args.count);
    return Operand.dense(room.pointer(), room.width(), output.rows(), output.cols());
  }

  private static boolean addsAlongRowsOfA(Routine routine) {
    return switch (routine) {
      case GEMV, GEMM, GEMM_F16, GEMM_BF16, GEMM_TF32, SYRK, HERK, SYR2K, HER2K -> true;
      default -> false;
    };
  }

  private void inPanels(Arguments whole) {
    long inner = whole.a.cols();
    if (inner <= longest) {
      backend.run(call, routine, whole);
      return;
    }
    // Whole multiples keep each panel as aligned as the first.
    long step = Math.ceilDiv(inner, longest * BRANCHES) * longest;
    Operand output = routine == Routine.GEMV ? whole.y : whole.c;
    try (Call _ = call.nest()) {
      Operand total = temporaryLike(output, whole);
      Operand term = temporaryLike(output, whole);
      for (long from = 0; from < inner; from += step) {
        inPanels(panel(whole, from, Math.min(step, inner - from), from == 0 ? total : term));
        if (from > 0) {
          add(whole, term, Coefficient.of(Num.ONE), total);
        }
      }
      add(whole, total, whole.beta, output);
    }
  }

  private Arguments panel(Arguments whole, long from, long count, Operand output) {
    Arguments panel = whole.copy();
    panel.beta.set(0, 0);
    panel.a.set(whole.a.block(0, from, whole.a.rows(), count));
    if (routine == Routine.GEMV) {
      panel.x.set(whole.x.block(0, from, 1, count));
      panel.y.set(output);
      panel.shape(panel.a.storedRows, panel.a.storedCols, 0);
      return panel;
    }
    if (isUpdate()) {
      panel.b.set(whole.b.isEmpty() ? whole.b : whole.b.block(0, from, whole.b.rows(), count));
    } else {
      panel.b.set(whole.b.block(from, 0, count, whole.b.cols()));
    }
    panel.c.set(output);
    panel.k = count;
    return panel;
  }

  private boolean isUpdate() {
    return isHermitian() || routine == Routine.SYRK || routine == Routine.SYR2K;
  }

  private boolean isHermitian() {
    return routine == Routine.HERK || routine == Routine.HER2K;
  }

  /** Sets the output, as it is stored, to the term plus beta times itself. */
  private void add(Arguments whole, Operand term, Coefficient beta, Operand output) {
    Arguments sum = whole.copy();
    sum.alpha.set(1, 0);
    sum.beta.set(beta);
    sum.a.set(term);
    sum.b.set(output).conjugated = false;
    sum.c.set(sum.b);
    backend.run(
        call,
        isHermitian()
            ? Routine.COMBINE_HERMITIAN
            : isUpdate() ? Routine.COMBINE_TRIANGLE : Routine.COMBINE,
        sum);
  }
}
