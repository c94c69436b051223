package dev.culebra.internal.sparse.direct;

import java.util.Arrays;

/**
 * Orders a graph's vertices so that eliminating them makes little fill, by the approximate degrees
 * of Amestoy, Davis and Duff. An eliminated vertex becomes an element, which stands for the clique
 * of its members. Vertices with the same neighbours merge into one, of greater weight.
 */
final class MinimumDegree {
  private static final int[] NOTHING = {};

  /** Of a vertex, its elements and then its other neighbours; of an element, its members. */
  private final int[][] lists;

  private final int[] lengths;
  private final int[] elementCounts;

  /** How many vertices one stands for; 0 once it has gone. */
  private final int[] weights;

  /** Of a vertex, a bound on its neighbours' weight; of an element, its members' weight. */
  private final int[] degrees;

  /** Of an element, the weight of its members that are not the pivot's. */
  private final int[] outside;

  private final long[] marks;

  /** The vertices of each degree, as doubly linked lists. */
  private final int[] firsts;

  private final int[] nexts;
  private final int[] previous;

  /** A ring of the vertices that one stands for. */
  private final int[] merged;

  private final int[] clique;
  private final long[] hashes;
  private final int[] order;
  private long mark;
  private int ordered;
  private int remaining;
  private int leastDegree;
  private double work;

  private MinimumDegree(int[][] neighbours) {
    int n = neighbours.length;
    lists = new int[n][];
    lengths = new int[n];
    elementCounts = new int[n];
    weights = new int[n];
    degrees = new int[n];
    outside = new int[n];
    marks = new long[n];
    firsts = new int[n + 1];
    nexts = new int[n];
    previous = new int[n];
    merged = new int[n];
    clique = new int[n];
    hashes = new long[n];
    order = new int[n];
    Arrays.fill(firsts, -1);
    // A hub would be in almost every clique, and so goes last with no search.
    double hub = Math.max(16, 10 * Math.sqrt(n));
    int last = n;
    for (int vertex = n - 1; vertex >= 0; vertex--) {
      lists[vertex] = neighbours[vertex].clone();
      lengths[vertex] = neighbours[vertex].length;
      merged[vertex] = vertex;
      if (lengths[vertex] > hub) {
        order[--last] = vertex;
      } else {
        weights[vertex] = 1;
        link(vertex, lengths[vertex]);
      }
    }
    remaining = last;
  }

  /** {@return the vertices, in the order to eliminate them} None is its own neighbour. */
  static int[] order(int[][] neighbours) {
    return new MinimumDegree(neighbours).search(Double.POSITIVE_INFINITY).order;
  }

  /** {@return the multiplications of an LU in that order, or infinity if they pass a limit} */
  static double work(int[][] neighbours, double limit) {
    double work = new MinimumDegree(neighbours).search(limit).work;
    return work > limit ? Double.POSITIVE_INFINITY : work;
  }

  private MinimumDegree search(double mostWork) {
    int hubs = order.length - remaining;
    work = Math.pow(hubs, 3) / 3;
    while (remaining > 0 && work <= mostWork) {
      while (firsts[leastDegree] < 0) {
        leastDegree++;
      }
      int pivot = firsts[leastDegree];
      double before = remaining;
      eliminate(pivot);
      double border = (double) degrees[pivot] + hubs;
      work += (Math.pow(border + before - remaining, 3) - Math.pow(border, 3)) / 3;
    }
    return this;
  }

  private void link(int vertex, int degree) {
    degrees[vertex] = degree;
    previous[vertex] = -1;
    nexts[vertex] = firsts[degree];
    if (firsts[degree] >= 0) {
      previous[firsts[degree]] = vertex;
    }
    firsts[degree] = vertex;
    leastDegree = Math.min(leastDegree, degree);
  }

  private void unlink(int vertex) {
    if (previous[vertex] < 0) {
      firsts[degrees[vertex]] = nexts[vertex];
    } else {
      nexts[previous[vertex]] = nexts[vertex];
    }
    if (nexts[vertex] >= 0) {
      previous[nexts[vertex]] = previous[vertex];
    }
  }

  private void emit(int vertex) {
    int each = vertex;
    do {
      order[ordered++] = each;
      each = merged[each];
    } while (each != vertex);
    remaining -= weights[vertex];
    weights[vertex] = 0;
  }

  private void drop(int vertexOrElement) {
    lists[vertexOrElement] = NOTHING;
    lengths[vertexOrElement] = 0;
  }

  private void eliminate(int pivot) {
    unlink(pivot);
    emit(pivot);
    mark++;
    int size = gather(pivot, elementCounts[pivot], 0);
    for (int i = 0; i < elementCounts[pivot]; i++) {
      size = gather(lists[pivot][i], 0, size);
      drop(lists[pivot][i]);
    }
    for (int i = 0; i < size; i++) {
      weighOutside(clique[i]);
    }
    int left = 0;
    for (int i = 0; i < size; i++) {
      if (prune(clique[i], pivot, left)) {
        left++;
      } else {
        emit(clique[i]);
        drop(clique[i]);
      }
    }
    becomeElement(pivot, mergeTwins(left));
  }

  /** Adds the vertices of a list to the clique. {@return its new size} */
  private int gather(int owner, int from, int size) {
    int count = size;
    for (int i = from; i < lengths[owner]; i++) {
      int vertex = lists[owner][i];
      if (weights[vertex] > 0 && marks[vertex] != mark) {
        marks[vertex] = mark;
        unlink(vertex);
        clique[count++] = vertex;
      }
    }
    return count;
  }

  private void weighOutside(int member) {
    for (int i = 0; i < elementCounts[member]; i++) {
      int element = lists[member][i];
      outside[element] =
          (marks[element] == mark ? outside[element] : degrees[element]) - weights[member];
      marks[element] = mark;
    }
  }

  /**
   * Takes from a member's list what the pivot's element now stands for, and gives it a hash.
   * {@return whether it has a neighbour outside the clique}
   */
  private boolean prune(int member, int pivot, int place) {
    int[] list = lists[member];
    int kept = 0;
    long degree = 0;
    int hash = 0;
    for (int i = 0; i < elementCounts[member]; i++) {
      if (lengths[list[i]] > 0 && outside[list[i]] > 0) {
        degree += outside[list[i]];
        hash += list[i];
        list[kept++] = list[i];
      } else {
        drop(list[i]);
      }
    }
    int elements = kept;
    for (int i = elementCounts[member]; i < lengths[member]; i++) {
      if (weights[list[i]] > 0 && marks[list[i]] != mark) {
        degree += weights[list[i]];
        hash += list[i];
        list[kept++] = list[i];
      }
    }
    // There is room, since the pivot or one of its elements has left the list.
    list[kept] = list[elements];
    list[elements] = pivot;
    elementCounts[member] = elements + 1;
    lengths[member] = kept + 1;
    degrees[member] = (int) Math.min(degrees[member], degree);
    hashes[place] = (long) hash << Integer.SIZE | member;
    return degree > 0;
  }

  /** Merges the hashed members that have equal lists. {@return how many the clique then has} */
  private int mergeTwins(int count) {
    Arrays.sort(hashes, 0, count);
    int size = 0;
    for (int i = 0; i < count; i++) {
      int vertex = (int) hashes[i];
      if (weights[vertex] == 0) {
        continue;
      }
      clique[size++] = vertex;
      for (int k = i + 1;
          k < count && hashes[k] >> Integer.SIZE == hashes[i] >> Integer.SIZE;
          k++) {
        int twin = (int) hashes[k];
        if (weights[twin] > 0 && haveEqualLists(vertex, twin)) {
          weights[vertex] += weights[twin];
          weights[twin] = 0;
          drop(twin);
          int after = merged[vertex];
          merged[vertex] = merged[twin];
          merged[twin] = after;
        }
      }
    }
    return size;
  }

  private boolean haveEqualLists(int first, int second) {
    if (lengths[first] != lengths[second]) {
      return false;
    }
    mark++;
    for (int i = 0; i < lengths[first]; i++) {
      marks[lists[first][i]] = mark;
    }
    for (int i = 0; i < lengths[second]; i++) {
      if (marks[lists[second][i]] != mark) {
        return false;
      }
    }
    return true;
  }

  private void becomeElement(int pivot, int size) {
    lists[pivot] = Arrays.copyOf(clique, size);
    lengths[pivot] = size;
    degrees[pivot] = 0;
    for (int member : lists[pivot]) {
      degrees[pivot] += weights[member];
    }
    for (int member : lists[pivot]) {
      link(
          member,
          (int) Math.min((long) degrees[member] + degrees[pivot], remaining) - weights[member]);
    }
  }
}
