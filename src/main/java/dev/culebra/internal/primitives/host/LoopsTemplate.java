package dev.culebra.internal.primitives.host;

import dev.culebra.internal.primitives.Span;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Loaded only as hidden copies, by {@link Loops}. It may hold no lambda and no nested class. */
final class LoopsTemplate extends Loops {
  private static final Shape SHAPE = shape();

  @Override
  long combine(long a, long b, long[] frame) {
    return invoke(SHAPE.operator(), a, b, 0, 0, frame);
  }

  @Override
  void map(Span[] inputs, long from, long to, long[] frame, Span out) {
    Span a = input(inputs, 0);
    Span b = input(inputs, 1);
    Span c = input(inputs, 2);
    long aStep = a.byteStride();
    long bStep = b.byteStride();
    long cStep = c.byteStride();
    long outStep = out.byteStride();
    long aAt = a.addressOf(from);
    long bAt = b.addressOf(from);
    long cAt = c.addressOf(from);
    long outAt = out.addressOf(from);
    for (long i = from; i < to; i++, aAt += aStep, bAt += bStep, cAt += cStep, outAt += outStep) {
      Memory.store(SHAPE.result(), outAt, apply(aAt, bAt, cAt, i, frame));
    }
  }

  @Override
  long fold(Span[] inputs, long from, long to, long[] frame, long[] operatorFrame) {
    Span a = input(inputs, 0);
    Span b = input(inputs, 1);
    Span c = input(inputs, 2);
    long aStep = a.byteStride();
    long bStep = b.byteStride();
    long cStep = c.byteStride();
    long aAt = a.addressOf(from);
    long bAt = b.addressOf(from);
    long cAt = c.addressOf(from);
    long total = apply(aAt, bAt, cAt, from, frame);
    for (long i = from + 1; i < to; i++) {
      aAt += aStep;
      bAt += bStep;
      cAt += cStep;
      total = combine(total, apply(aAt, bAt, cAt, i, frame), operatorFrame);
    }
    return total;
  }

  @Override
  void scan(Span in, long from, long to, long carry, boolean exclusive, long[] frame, Span out) {
    long step = in.byteStride();
    long distance = out.address() - in.address();
    for (long at = in.addressOf(from), end = in.addressOf(to); at < end; at += step) {
      long next = combine(carry, Memory.load(SHAPE.result(), at), frame);
      Memory.store(SHAPE.result(), at + distance, exclusive ? carry : next);
      carry = next;
    }
  }

  private static Span input(Span[] inputs, int number) {
    return number < SHAPE.arity() ? inputs[number] : Span.NONE;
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
      throw new AssertionError(e);
    }
  }
}
