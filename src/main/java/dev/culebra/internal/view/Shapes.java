package dev.culebra.internal.view;

import java.util.Arrays;
import java.util.stream.IntStream;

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

  /** {@return a copy of a user's shape for so many elements, with any length of -1 worked out} */
  public static long[] filledBy(Object source, long count, long... shape) {
    long[] wanted = shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] == -1) {
        wanted[axis] = count / Math.max(1, count(checked(with(shape, axis, 1))));
      }
    }
    if (count(checked(wanted)) != count) {
      throw new IllegalArgumentException(source + " does not fill " + Arrays.toString(shape));
    }
    return wanted;
  }

  /** {@return a user's permutation of the axes, counted from the first} */
  public static int[] order(long[] shape, int... axes) {
    int[] order = IntStream.of(axes).map(axis -> axis(shape, axis)).toArray();
    if (order.length != shape.length || IntStream.of(order).distinct().count() != order.length) {
      throw new IllegalArgumentException(
          Arrays.toString(axes)
              + " does not name each axis of "
              + Arrays.toString(shape)
              + " once");
    }
    return order;
  }

  public static void checkRange(String what, long first, long count, long size) {
    if (first < 0 || count < 0 || count > size - first) {
      throw new IndexOutOfBoundsException(
          count + " " + what + " from " + first + " do not fit in " + size);
    }
  }

  public static void checkSteps(long first, long length, long step, long size) {
    if (step == 0) {
      throw new IllegalArgumentException("step must not be 0");
    }
    checkRange("elements", first, Math.min(length, 1), size);
    if (length > 0 && length - 1 > (step > 0 ? (size - 1 - first) / step : -(first / step))) {
      throw new IndexOutOfBoundsException(
          length + " elements from " + first + " in steps of " + step + " do not fit in " + size);
    }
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
    if (a.length >= b.length && expands(b, a)) {
      return a;
    } else if (b.length >= a.length && expands(a, b)) {
      return b;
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

  /** {@return a copy of a user's shape, to which another must broadcast} */
  public static long[] expanded(long[] from, long[] to) {
    if (to.length < from.length || !expands(from, to)) {
      throw new IllegalArgumentException(
          "the shape %s does not broadcast to %s"
              .formatted(Arrays.toString(from), Arrays.toString(to)));
    }
    return checked(to);
  }

  /** {@return whether they differ at most in leading axes of length 1} */
  public static boolean same(long[] a, long[] b) {
    return expands(a, b) && expands(b, a);
  }

  /** {@return the shape without its axes of length 1} */
  public static long[] squeezed(long[] shape) {
    long[] longer = new long[shape.length];
    int count = 0;
    for (long length : shape) {
      if (length != 1) {
        longer[count++] = length;
      }
    }
    return Arrays.copyOf(longer, count);
  }

  /** {@return whether they differ at most in axes of length 1} */
  public static boolean sameSqueezed(long[] a, long[] b) {
    return Arrays.equals(squeezed(a), squeezed(b));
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

  /** {@return {@code values}, with one more before a position} */
  public static long[] inserted(long[] values, int axis, long value) {
    long[] all = Arrays.copyOf(values, values.length + 1);
    System.arraycopy(values, axis, all, axis + 1, values.length - axis);
    return with(all, axis, value);
  }

  /** {@return some lengths or steps, and then some more} */
  public static long[] followedBy(long[] first, long... rest) {
    long[] all = Arrays.copyOf(first, first.length + rest.length);
    System.arraycopy(rest, 0, all, first.length, rest.length);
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
