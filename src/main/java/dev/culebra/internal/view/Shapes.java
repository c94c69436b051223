package dev.culebra.internal.view;

import java.util.Arrays;
import java.util.stream.LongStream;

/** Arithmetic on the shapes of arrays. Two shapes are lined up at their last axes, as in NumPy. */
public final class Shapes {
  public static final int MAX_RANK = 8;

  private Shapes() {}

  /** {@return a copy of a user's shape} */
  public static long[] checked(long... shape) {
    if (shape.length > MAX_RANK) {
      throw new IllegalArgumentException(
          "an array has at most " + MAX_RANK + " axes, not " + Arrays.toString(shape));
    }
    long[] copy = shape.clone();
    double count = 1;
    for (long length : copy) {
      count *= Math.max(1, length);
      if (length < 0 || count > 0x1p58) {
        throw new IllegalArgumentException("no array has the shape " + Arrays.toString(copy));
      }
    }
    return copy;
  }

  public static long count(long[] shape) {
    long count = 1;
    for (long length : shape) {
      count *= length;
    }
    return count;
  }

  /** {@return the position of an axis, which counts from the end if it is negative} */
  public static int axis(long[] shape, int axis) {
    if (axis < -shape.length || axis >= shape.length) {
      throw new IndexOutOfBoundsException(
          "the shape " + Arrays.toString(shape) + " has no axis " + axis);
    }
    return axis < 0 ? axis + shape.length : axis;
  }

  /** {@return the length of the axis that is so far from the last, or 1 if there is none} */
  public static long fromEnd(long[] shape, int distance) {
    return distance < shape.length ? shape[shape.length - 1 - distance] : 1;
  }

  public static long[] broadcast(long[] a, long[] b) {
    if (expands(b, a) && a.length >= b.length) {
      return a;
    }
    long[] both = new long[Math.max(a.length, b.length)];
    for (int k = 0; k < both.length; k++) {
      long first = fromEnd(a, k);
      long second = fromEnd(b, k);
      if (first != second && first != 1 && second != 1) {
        throw new IllegalArgumentException(
            "the shapes %s and %s do not broadcast"
                .formatted(Arrays.toString(a), Arrays.toString(b)));
      }
      both[both.length - 1 - k] = first == 1 ? second : first;
    }
    return checked(both);
  }

  /** {@return whether repeating along axes of length 1 turns one shape into the other} */
  public static boolean expands(long[] from, long[] to) {
    for (int k = 0; k < from.length; k++) {
      if (fromEnd(from, k) != 1 && fromEnd(from, k) != fromEnd(to, k)) {
        return false;
      }
    }
    return true;
  }

  /** {@return whether they differ at most in leading axes of length 1} */
  public static boolean same(long[] a, long[] b) {
    return expands(a, b) && expands(b, a);
  }

  /** {@return the shape without its axes of length 1} */
  public static long[] squeezed(long[] shape) {
    return LongStream.of(shape).filter(length -> length != 1).toArray();
  }

  public static long[] with(long[] values, int axis, long value) {
    long[] changed = values.clone();
    changed[axis] = value;
    return changed;
  }

  /** {@return {@code values}, with any number of others in the place of one} */
  public static long[] replaced(long[] values, int axis, long... others) {
    long[] all = Arrays.copyOf(values, values.length - 1 + others.length);
    System.arraycopy(others, 0, all, axis, others.length);
    System.arraycopy(values, axis + 1, all, axis + others.length, values.length - 1 - axis);
    return all;
  }

  /** {@return the steps of an array that is stored row by row} */
  public static long[] packedSteps(long[] shape, long unit) {
    long[] steps = new long[shape.length];
    long step = unit;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      steps[axis] = step;
      step *= Math.max(1, shape[axis]);
    }
    return steps;
  }
}
