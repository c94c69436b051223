package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a pass loops over: rows, and in each the elements that its folds combine. Axes are ordered
 * with those nearest in memory last, and joined where every slot allows it.
 *
 * @param sizes the rows' axes, and then the elements'; at least one of each
 * @param rowsAreNearer whether neighbouring rows lie closer together than a row's elements do
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
record Space(long[] sizes, int rowRank, boolean rowsAreNearer, List<Slot> slots) {
  /** Beyond this many bytes, a longer step costs no more. */
  private static final long LINE_BYTES = 64;

  /**
   * An address or a number that moves evenly along each axis.
   *
   * @param weight how much its being contiguous matters; 0 for a number
   */
  record Slot(ElementKind kind, long first, long[] steps, int weight) {}

  /** The slots have a step for each axis of the shape. */
  static Space of(long[] shape, int foldedAxes, List<Slot> slots) {
    int rank = shape.length;
    long[] costs = new long[rank];
    for (Slot slot : slots) {
      boolean ofElements = false;
      for (int axis = 0; axis < rank; axis++) {
        ofElements |= slot.steps[axis] != 0 && isFolded(foldedAxes, rank, axis);
      }
      for (int axis = 0; ofElements && axis < rank; axis++) {
        costs[axis] += slot.weight * Math.min(Math.abs(slot.steps[axis]), LINE_BYTES);
      }
    }
    int[] axes = new int[rank + 2];
    long[] sizes = new long[rank + 2];
    int count = 0;
    int rowRank = 0;
    for (int folded = 0; folded < 2; folded++) {
      rowRank = count;
      for (int axis : dearestFirst(shape, folded == 0 ? ~foldedAxes : foldedAxes, costs)) {
        if (count == rowRank || !continues(slots, axes[count - 1], axis, shape[axis])) {
          sizes[count++] = 1;
        }
        axes[count - 1] = axis;
        sizes[count - 1] *= shape[axis];
      }
      if (count == rowRank) {
        axes[count] = -1;
        sizes[count++] = 1;
      }
    }
    List<Slot> arranged = new ArrayList<>(slots.size());
    for (Slot slot : slots) {
      long[] steps = new long[count];
      Arrays.setAll(steps, i -> axes[i] < 0 ? 0 : slot.steps[axes[i]]);
      arranged.add(new Slot(slot.kind, slot.first, steps, slot.weight));
    }
    int row = axes[rowRank - 1];
    int element = axes[count - 1];
    boolean rowsAreNearer = row >= 0 && (element < 0 || costs[row] < costs[element]);
    return new Space(Arrays.copyOf(sizes, count), rowRank, rowsAreNearer, arranged);
  }

  private static boolean isFolded(int axes, int rank, int axis) {
    return (axes >> (rank - 1 - axis) & 1) != 0;
  }

  private static List<Integer> dearestFirst(long[] shape, int axes, long[] costs) {
    List<Integer> chosen = new ArrayList<>();
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] > 1 && isFolded(axes, shape.length, axis)) {
        chosen.add(axis);
      }
    }
    chosen.sort((a, b) -> Long.compare(costs[b], costs[a]));
    return chosen;
  }

  private static boolean continues(List<Slot> slots, int outer, int inner, long innerLength) {
    return slots.stream().allMatch(slot -> slot.steps[outer] == slot.steps[inner] * innerLength);
  }

  boolean isContiguous(int slot) {
    return slots.get(slot).steps[sizes.length - 1] == slots.get(slot).kind.byteSize();
  }

  long rows() {
    return product(0, rowRank);
  }

  /** {@return the number of elements in a row} */
  long length() {
    return product(rowRank, sizes.length);
  }

  private long product(int from, int to) {
    long product = 1;
    for (int axis = from; axis < to; axis++) {
      product *= sizes[axis];
    }
    return product;
  }
}
