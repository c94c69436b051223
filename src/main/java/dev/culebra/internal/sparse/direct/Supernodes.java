package dev.culebra.internal.sparse.direct;

import java.util.Arrays;

/**
 * The plan of an elimination. Each row is one unknown with its matched column, and those are put in
 * steps. A supernode is a run of steps that share one dense front, and it follows its children.
 */
final class Supernodes {
  /** The row and the column of each step. */
  final int[] rows;

  final int[] columns;

  /** Each supernode's first step, and then the end of the last. */
  final int[] firsts;

  /** For each supernode, the later steps that its front touches, ascending. */
  final int[][] borders;

  final int[] childCounts;

  /** The matrix's entries, and their rows' and columns' steps, by the supernode that takes them. */
  final int[] entries;

  final int[] entryRows;
  final int[] entryColumns;
  final int[] firstEntries;

  Supernodes(Rows a, int[] columnOf, Budget budget) {
    int n = a.order();
    int[] rowOf = inverse(columnOf);
    int[][] neighbours = neighbours(a, rowOf);
    int[] chosen = MinimumDegree.order(neighbours);
    // Each subtree becomes a run of steps, which changes no fill.
    rows = select(chosen, postorder(parents(neighbours, chosen)));
    columns = select(columnOf, rows);
    int[] steps = inverse(rows);
    int[] parents = parents(neighbours, rows);
    int[] heights = heights(neighbours, steps, parents, budget);
    firsts = cut(parents, heights);
    borders = new int[count()][];
    childCounts = new int[count()];
    findBorders(neighbours, steps, heights);
    budget.requireFront(Arrays.stream(heights).max().orElse(0));

    entries = new int[a.columns().length];
    entryRows = new int[entries.length];
    entryColumns = new int[entries.length];
    int[] starts = new int[n + 1];
    int[] columnSteps = select(steps, rowOf);
    for (int row = 0; row < n; row++) {
      for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
        starts[Math.min(steps[row], columnSteps[a.columns()[entry]]) + 1]++;
      }
    }
    Arrays.parallelPrefix(starts, Integer::sum);
    firstEntries = select(starts, firsts);
    for (int row = 0; row < n; row++) {
      for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
        int column = columnSteps[a.columns()[entry]];
        int place = starts[Math.min(steps[row], column)]++;
        entries[place] = entry;
        entryRows[place] = steps[row];
        entryColumns[place] = column;
      }
    }
  }

  int count() {
    return firsts.length - 1;
  }

  private static int[] select(int[] table, int[] positions) {
    int[] selected = new int[positions.length];
    Arrays.setAll(selected, i -> table[positions[i]]);
    return selected;
  }

  static int[] inverse(int[] permutation) {
    int[] inverse = new int[permutation.length];
    for (int i = 0; i < inverse.length; i++) {
      inverse[permutation[i]] = i;
    }
    return inverse;
  }

  /** {@return for each unknown, the others that an entry joins it to, either way} */
  static int[][] neighbours(Rows a, int[] rowOf) {
    int[] counts = new int[a.order()];
    for (int column : a.columns()) {
      counts[rowOf[column]]++;
    }
    int[][] lists = new int[a.order()][];
    Arrays.setAll(lists, row -> new int[counts[row] + a.offsets()[row + 1] - a.offsets()[row]]);
    Arrays.fill(counts, 0);
    for (int row = 0; row < lists.length; row++) {
      for (int entry = a.offsets()[row]; entry < a.offsets()[row + 1]; entry++) {
        int other = rowOf[a.columns()[entry]];
        lists[row][counts[row]++] = other;
        lists[other][counts[other]++] = row;
      }
    }
    int[] seenBy = counts;
    Arrays.fill(seenBy, -1);
    for (int row = 0; row < lists.length; row++) {
      seenBy[row] = row;
      int kept = 0;
      for (int other : lists[row]) {
        if (seenBy[other] != row) {
          seenBy[other] = row;
          lists[row][kept++] = other;
        }
      }
      lists[row] = Arrays.copyOf(lists[row], kept);
    }
    return lists;
  }

  /** {@return the elimination tree: for each step, the first that it updates, or -1} */
  private static int[] parents(int[][] neighbours, int[] order) {
    int[] steps = inverse(order);
    int[] parents = new int[order.length];
    int[] ancestors = new int[order.length];
    for (int step = 0; step < order.length; step++) {
      parents[step] = -1;
      ancestors[step] = step;
      for (int neighbour : neighbours[order[step]]) {
        for (int below = steps[neighbour]; below < step; ) {
          int above = ancestors[below];
          ancestors[below] = step;
          if (above == below) {
            parents[below] = step;
            break;
          }
          below = above;
        }
      }
    }
    return parents;
  }

  private static int[] postorder(int[] parents) {
    int[] sizes = new int[parents.length];
    for (int step = 0; step < parents.length; step++) {
      sizes[step]++;
      if (parents[step] >= 0) {
        sizes[parents[step]] += sizes[step];
      }
    }
    // From the top down, each subtree takes the last free places of its parent's.
    int[] order = new int[parents.length];
    int[] ends = new int[parents.length + 1];
    ends[0] = parents.length;
    for (int step = parents.length - 1; step >= 0; step--) {
      ends[step + 1] = ends[parents[step] + 1] - 1;
      order[ends[step + 1]] = step;
      ends[parents[step] + 1] -= sizes[step];
    }
    return order;
  }

  /** {@return how many entries each step's column of L has below the diagonal} */
  private int[] heights(int[][] neighbours, int[] steps, int[] parents, Budget budget) {
    int[] heights = new int[rows.length];
    int[] seenBy = new int[rows.length];
    long total = 0;
    for (int step = 0; step < rows.length; step++) {
      seenBy[step] = step;
      for (int neighbour : neighbours[rows[step]]) {
        for (int below = steps[neighbour];
            below < step && seenBy[below] != step;
            below = parents[below]) {
          seenBy[below] = step;
          heights[below]++;
          total++;
        }
      }
      budget.requireTriangle(total);
    }
    return heights;
  }

  /** A step joins its last child's supernode if that stores few zeros, or is very small. */
  private static int[] cut(int[] parents, int[] heights) {
    int[] firsts = new int[parents.length + 1];
    int count = 0;
    long needed = 0;
    for (int step = 0; step < parents.length; step++) {
      long width = step == 0 ? 0 : step - firsts[count - 1] + 1;
      long stored = width * (width - 1) / 2 + width * heights[step];
      needed += heights[step];
      if (step == 0 || parents[step - 1] != step || stored - needed > needed / 16 + 4) {
        firsts[count++] = step;
        needed = heights[step];
      }
    }
    firsts[count] = parents.length;
    return Arrays.copyOf(firsts, count + 1);
  }

  private void findBorders(int[][] neighbours, int[] steps, int[] heights) {
    int[] seenBy = new int[rows.length];
    Arrays.fill(seenBy, -1);
    int[] waiting = new int[count()];
    int waiters = 0;
    for (int node = 0; node < count(); node++) {
      int end = firsts[node + 1];
      int[] border = new int[heights[end - 1]];
      int size = 0;
      for (int step = firsts[node]; step < end; step++) {
        for (int neighbour : neighbours[rows[step]]) {
          size = admit(steps[neighbour], node, seenBy, border, size);
        }
      }
      for (; waiters > 0 && borders[waiting[waiters - 1]][0] < end; waiters--) {
        childCounts[node]++;
        for (int step : borders[waiting[waiters - 1]]) {
          size = admit(step, node, seenBy, border, size);
        }
      }
      Arrays.sort(border);
      borders[node] = border;
      if (size > 0) {
        waiting[waiters++] = node;
      }
    }
  }

  private int admit(int step, int node, int[] seenBy, int[] border, int size) {
    if (step < firsts[node + 1] || seenBy[step] == node) {
      return size;
    }
    seenBy[step] = node;
    border[size] = step;
    return size + 1;
  }
}
