package dev.culebra.internal.formula.scalar;

import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.lang.invoke.MethodHandles;

/** Loaded only as {@link HiddenCopies}, by {@link Loops}. */
final class LoopsTemplate extends Loops {
  private static final Shape SHAPE = HiddenCopies.constant(MethodHandles.lookup(), Shape.class);
  private static final long BYTES = SHAPE.elements().byteSize();

  @Override
  public long combine(long a, long b, long[] frame) {
    return Evaluator.invoke(SHAPE.operator(), a, b, frame);
  }

  @Override
  public long widen(long element) {
    return SHAPE.widensFloats()
        ? Double.doubleToRawLongBits(Float.intBitsToFloat((int) element))
        : element;
  }

  @Override
  public long narrow(long fold) {
    return SHAPE.widensFloats()
        ? Float.floatToRawIntBits((float) Double.longBitsToDouble(fold))
        : fold;
  }

  @Override
  public long fold(Strided in, long from, long to, long[] frame) {
    long step = in.stride() * BYTES;
    long at = in.addressOf(from);
    long total = widen(Memory.load(SHAPE.elements(), at));
    for (long i = from + 1; i < to; i++) {
      at += step;
      total = combine(total, widen(Memory.load(SHAPE.elements(), at)), frame);
    }
    return total;
  }

  @Override
  public void scan(
      Strided in,
      long from,
      long to,
      long carry,
      boolean exclusive,
      long[] frame,
      long record,
      Strided out) {
    long step = in.stride() * BYTES;
    long distance = out.address() - in.address();
    for (long at = in.addressOf(from), end = in.addressOf(to); at < end; at += step) {
      long next = combine(carry, widen(Memory.load(SHAPE.elements(), at)), frame);
      long result = narrow(exclusive ? carry : next);
      if (record != 0 && Elements.wrap(SHAPE.elements(), result) != result) {
        QueuedError.report(
            record, QueuedError.SUM.withLimit(Elements.greatest(SHAPE.elements())), result);
      }
      Memory.store(SHAPE.elements(), at + distance, result);
      carry = next;
    }
  }
}
