package dev.culebra.internal.view;

import java.util.Arrays;

/**
 * A set of axes. It means the same for shapes of any rank that are lined up at their last axes.
 *
 * @param fromEnd has bit k for the axis that is k from the last
 */
public record Axes(int fromEnd) {
  public static final Axes NONE = new Axes(0);
  public static final Axes LAST = new Axes(1);
  public static final Axes ALL = new Axes((1 << Shapes.MAX_RANK) - 1);

  /** {@return the axes that a user names, from 0, or from the end if they are negative} */
  public static Axes of(long[] shape, int... axes) {
    int bits = 0;
    for (int axis : axes) {
      bits |= 1 << (shape.length - 1 - Shapes.axis(shape, axis));
    }
    if (Integer.bitCount(bits) < axes.length) {
      throw new IllegalArgumentException(Arrays.toString(axes) + " names an axis twice");
    }
    return new Axes(bits);
  }

  public static Axes allOf(long[] shape) {
    return new Axes((1 << shape.length) - 1);
  }

  public static Axes longerThanOne(long[] shape) {
    int bits = 0;
    for (long length : shape) {
      bits = bits << 1 | (length > 1 ? 1 : 0);
    }
    return new Axes(bits);
  }

  public boolean has(long[] shape, int axis) {
    return (fromEnd >> (shape.length - 1 - axis) & 1) != 0;
  }

  /** {@return the first of these axes in a shape} There is one. */
  public int first(long[] shape) {
    return shape.length - Integer.SIZE + Integer.numberOfLeadingZeros(fromEnd);
  }

  public boolean isEmpty() {
    return fromEnd == 0;
  }

  public Axes and(Axes other) {
    return new Axes(fromEnd & other.fromEnd);
  }

  public Axes or(Axes other) {
    return new Axes(fromEnd | other.fromEnd);
  }

  public Axes others() {
    return new Axes(ALL.fromEnd & ~fromEnd);
  }

  /** {@return the shape, with these axes of length 1} */
  public long[] reduce(long[] shape) {
    long[] reduced = shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      reduced[axis] = has(shape, axis) ? 1 : shape[axis];
    }
    return reduced;
  }

  /** {@return the lengths of these axes, in order} */
  public long[] lengths(long[] shape) {
    long[] lengths = new long[shape.length];
    int count = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      if (has(shape, axis)) {
        lengths[count++] = shape[axis];
      }
    }
    return Arrays.copyOf(lengths, count);
  }

  /** {@return the number of positions along these axes together} */
  public long count(long[] shape) {
    return Shapes.count(lengths(shape));
  }
}
