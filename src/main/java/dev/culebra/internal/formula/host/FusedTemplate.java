package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.scalar.Evaluator;
import dev.culebra.internal.formula.scalar.HiddenCopies;
import java.lang.invoke.MethodHandles;

/**
 * Loaded only as {@link HiddenCopies}, by {@link FusedLoop}. A fold reads four quarters of its
 * lanes side by side, since a core fetches several runs of memory faster than one.
 */
final class FusedTemplate extends FusedLoop {
  private static final Shape SHAPE = HiddenCopies.constant(MethodHandles.lookup(), Shape.class);
  private static final ElementKind KIND = SHAPE.form().kind();
  private static final Accesses MEMORY = Accesses.of(KIND);
  private static final long STEP = SHAPE.form().step();
  private static final boolean OF_SQUARES =
      SHAPE.form().reducer() instanceof Reducer.Sum sum && sum.ofSquares();

  /** With more inputs, two runs side by side need more registers than there are. */
  private static final boolean STORES_HALVES = SHAPE.form().inputs().size() <= 3;

  /** How many terms of each quarter a sum adds before it notes what rounding took. */
  private static final int TURNS = SHAPE.form().terms().getFirst() instanceof Leaf ? 2 : 1;

  @Override
  void store(long[] frame, long address, int count) {
    int half = STORES_HALVES ? count / 2 : 0;
    for (int i = 0; i < half; i++) {
      long far = (long) i + half;
      MEMORY.store(address + i * STEP, term(i, frame));
      MEMORY.store(address + far * STEP, term(far, frame));
    }
    for (int i = 2 * half; i < count; i++) {
      MEMORY.store(address + i * STEP, term(i, frame));
    }
  }

  @Override
  long fold(long[] frame, int count) {
    int quarter = (count - 1) / 4;
    long total = foldInOrder(frame, 4 * quarter, count);
    for (int i = 0; i < quarter; i++) {
      long near = combine(term(i, frame), term((long) i + quarter, frame));
      long far = combine(term(i + 2L * quarter, frame), term(i + 3L * quarter, frame));
      total = combine(total, combine(near, far));
    }
    return total;
  }

  private static long foldInOrder(long[] frame, int from, int to) {
    long total = 0;
    for (int i = from; i < to; i++) {
      long term = term(i, frame);
      total = i == from ? term : combine(total, term);
    }
    return total;
  }

  @Override
  double[] sum(long[] frame, int count) {
    int quarter = count / (4 * TURNS) * TURNS;
    double total = 0;
    double error = 0;
    for (int i = 0; i < quarter; i += TURNS) {
      double next = sumOfFour(i, quarter, frame);
      next = TURNS == 1 ? next : next + sumOfFour(i + 1L, quarter, frame);
      error += Accumulator.errorOf(total, next, total + next);
      total += next;
    }
    for (int i = 4 * quarter; i < count; i++) {
      double next = real(i, frame);
      error += Accumulator.errorOf(total, next, total + next);
      total += next;
    }
    return new double[] {total, Double.isFinite(error) ? error : 0};
  }

  private static double sumOfFour(long lane, long apart, long[] frame) {
    return (real(lane, frame) + real(lane + apart, frame))
        + (real(lane + 2 * apart, frame) + real(lane + 3 * apart, frame));
  }

  @Override
  void findLeast(long[] frame, int count, long[] key, long[] position) {
    long least = Long.MAX_VALUE;
    long first = Long.MAX_VALUE;
    for (int i = 0; i < count; i++) {
      long term = term(i, frame);
      if (term <= least) {
        long at = Evaluator.invoke(SHAPE.second(), i, 0, frame);
        first = term < least ? at : Math.min(first, at);
        least = term;
      }
    }
    key[0] = least;
    position[0] = first;
  }

  private static long combine(long a, long b) {
    return SHAPE.combine().apply(a, b, 0);
  }

  private static double real(long lane, long[] frame) {
    long bits = Evaluator.invoke(SHAPE.first(), lane, 0, frame);
    double term =
        KIND == ElementKind.F32 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    return OF_SQUARES ? term * term : term;
  }

  private static long term(long lane, long[] frame) {
    return Evaluator.invoke(SHAPE.first(), lane, 0, frame);
  }
}
