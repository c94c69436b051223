package dev.culebra.internal.expr;

import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Loaded only as hidden copies, by {@link Loops}. It may hold no lambda and no nested class. */
final class LoopsTemplate extends Loops {
  private static final Shape SHAPE = shape();
  private static final long A_BYTES = SHAPE.first().byteSize();
  private static final long B_BYTES = SHAPE.second().byteSize();
  private static final long C_BYTES = SHAPE.third().byteSize();
  private static final long RESULT_BYTES = SHAPE.result().byteSize();

  @Override
  public long combine(long a, long b, long[] frame) {
    return invoke(SHAPE.operator(), a, b, 0, 0, frame);
  }

  @Override
  public long widen(long element) {
    return SHAPE.widens()
        ? Double.doubleToRawLongBits(Float.intBitsToFloat((int) element))
        : element;
  }

  @Override
  public long narrow(long fold) {
    return SHAPE.widens() ? Float.floatToRawIntBits((float) Double.longBitsToDouble(fold)) : fold;
  }

  @Override
  public void map(Strided[] inputs, long from, long to, long[] frame, Strided out) {
    Strided a = input(inputs, 0);
    Strided b = input(inputs, 1);
    Strided c = input(inputs, 2);
    long i = from;
    if (areContiguous(a, b, c) && out.stride() == 1) {
      long aAt = a.addressOf(from);
      long bAt = b.addressOf(from);
      long cAt = c.addressOf(from);
      long outAt = out.addressOf(from);
      int count = (int) Math.min(to - from, Integer.MAX_VALUE);
      for (int k = 0; k < count; k++) {
        long result =
            apply(aAt + k * A_BYTES, bAt + k * B_BYTES, cAt + k * C_BYTES, from + k, frame);
        Memory.store(SHAPE.result(), outAt + k * RESULT_BYTES, result);
      }
      i += count;
    }
    for (; i < to; i++) {
      Memory.store(SHAPE.result(), out.addressOf(i), apply(a, b, c, i, frame));
    }
  }

  @Override
  public long fold(Strided[] inputs, long from, long to, long[] frame, long[] operatorFrame) {
    Strided a = input(inputs, 0);
    Strided b = input(inputs, 1);
    Strided c = input(inputs, 2);
    long total = widen(apply(a, b, c, from, frame));
    long i = from + 1;
    if (areContiguous(a, b, c)) {
      long aAt = a.addressOf(i);
      long bAt = b.addressOf(i);
      long cAt = c.addressOf(i);
      int count = (int) Math.min(to - i, Integer.MAX_VALUE);
      // Two halves at once, so that no combination waits for the one before.
      int half = count / 2;
      long later = 0;
      for (int k = 0, l = half; k < half; k++, l++) {
        long next = apply(aAt + k * A_BYTES, bAt + k * B_BYTES, cAt + k * C_BYTES, i + k, frame);
        long far = apply(aAt + l * A_BYTES, bAt + l * B_BYTES, cAt + l * C_BYTES, i + l, frame);
        total = combine(total, widen(next), operatorFrame);
        later = k == 0 ? widen(far) : combine(later, widen(far), operatorFrame);
      }
      total = half == 0 ? total : combine(total, later, operatorFrame);
      i += 2L * half;
    }
    for (; i < to; i++) {
      total = combine(total, widen(apply(a, b, c, i, frame)), operatorFrame);
    }
    return total;
  }

  /** With constant steps and an int counter, the JIT unrolls a loop and drops its bounds checks. */
  private static boolean areContiguous(Strided a, Strided b, Strided c) {
    return a.stride() == 1 && b.stride() == 1 && c.stride() == 1;
  }

  private static long apply(Strided a, Strided b, Strided c, long index, long[] frame) {
    return apply(a.addressOf(index), b.addressOf(index), c.addressOf(index), index, frame);
  }

  @Override
  public void scan(
      Strided in, long from, long to, long carry, boolean exclusive, long[] frame, Strided out) {
    long step = in.stride() * RESULT_BYTES;
    long distance = out.address() - in.address();
    for (long at = in.addressOf(from), end = in.addressOf(to); at < end; at += step) {
      long next = combine(carry, widen(Memory.load(SHAPE.result(), at)), frame);
      Memory.store(SHAPE.result(), at + distance, narrow(exclusive ? carry : next));
      carry = next;
    }
  }

  private static Strided input(Strided[] inputs, int number) {
    return number < SHAPE.arity() ? inputs[number] : Strided.NONE;
  }

  private static long apply(long aAt, long bAt, long cAt, long index, long[] frame) {
    return invoke(
        SHAPE.function(),
        SHAPE.arity() > 0 ? Memory.load(SHAPE.first(), aAt) : 0,
        SHAPE.arity() > 1 ? Memory.load(SHAPE.second(), bAt) : 0,
        SHAPE.arity() > 2 ? Memory.load(SHAPE.third(), cAt) : 0,
        index,
        frame);
  }

  private static long invoke(
      MethodHandle handle, long a, long b, long c, long index, long[] frame) {
    try {
      return (long) handle.invokeExact(a, b, c, index, frame);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new AssertionError("no operation throws", e);
    }
  }

  private static Shape shape() {
    try {
      return MethodHandles.classData(
          MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, Shape.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
