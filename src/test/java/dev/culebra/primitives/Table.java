package dev.culebra.primitives;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** An array of longs on the heap, row by row, with the plainest loops for each operation. */
@SuppressWarnings("ArrayRecordComponent")
record Table(long[] shape, long[] values) {
  static Table of(long[] shape, ToLongFunction<long[]> element) {
    long[] values = new long[(int) LongStream.of(shape).reduce(1, (a, b) -> a * b)];
    long[] at = new long[shape.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = element.applyAsLong(at.clone());
      for (int axis = at.length - 1; axis >= 0 && ++at[axis] == shape[axis]; axis--) {
        at[axis] = 0;
      }
    }
    return new Table(shape, values);
  }

  /** The position may have more axes, and any value on one of length 1. */
  long get(long[] at) {
    long flat = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      flat = flat * shape[axis] + (shape[axis] == 1 ? 0 : at[at.length - shape.length + axis]);
    }
    return values[(int) flat];
  }

  Table with(Table other, LongBinaryOperator operator) {
    long[] both = (shape.length > other.shape.length ? shape : other.shape).clone();
    for (long[] each : List.of(shape, other.shape)) {
      for (int k = 1; k <= each.length; k++) {
        both[both.length - k] =
            each[each.length - k] == 1 ? both[both.length - k] : each[each.length - k];
      }
    }
    return of(both, at -> operator.applyAsLong(get(at), other.get(at)));
  }

  /** Replaces each line along an axis by one of the given length. */
  Table lines(int axis, long length, UnaryOperator<long[]> function) {
    long[] result = shape.clone();
    result[axis] = length;
    Map<String, long[]> done = new HashMap<>();
    return of(
        result,
        at -> {
          int own = (int) at[axis];
          at[axis] = 0;
          return done.computeIfAbsent(Arrays.toString(at), _ -> function.apply(line(axis, at)))[
              own];
        });
  }

  Table swapped(int first, int second) {
    UnaryOperator<long[]> swap =
        values -> {
          long[] other = values.clone();
          other[first] = values[second];
          other[second] = values[first];
          return other;
        };
    return of(swap.apply(shape), at -> get(swap.apply(at)));
  }

  Table fold(int axis, ToLongFunction<long[]> function) {
    return lines(axis, 1, line -> new long[] {function.applyAsLong(line)});
  }

  /** Replaces each element by what an operator makes of the result before it, and itself. */
  Table running(int axis, long initial, LongBinaryOperator operator) {
    return lines(
        axis,
        shape[axis],
        line -> {
          for (int i = 0; i < line.length; i++) {
            line[i] = operator.applyAsLong(i == 0 ? initial : line[i - 1], line[i]);
          }
          return line;
        });
  }

  Table rolled(int axis, long shift) {
    return of(
        shape,
        at -> {
          at[axis] = Math.floorMod(at[axis] - shift, shape[axis]);
          return get(at);
        });
  }

  private long[] line(int axis, long[] at) {
    long[] line = new long[(int) shape[axis]];
    for (int i = 0; i < line.length; i++) {
      at[axis] = i;
      line[i] = get(at);
    }
    return line;
  }
}
