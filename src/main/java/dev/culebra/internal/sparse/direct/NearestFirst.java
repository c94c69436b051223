package dev.culebra.internal.sparse.direct;

import java.util.Arrays;

/** The open nodes of a search for shortest paths, as a binary heap. */
final class NearestFirst {
  private final double[] distances;
  private final int[] heap;
  private final int[] places;
  private final int[] offered;
  private int size;
  private int offers;

  NearestFirst(int nodes) {
    distances = new double[nodes];
    heap = new int[nodes];
    places = new int[nodes];
    offered = new int[nodes];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
  }

  /** {@return the least that a node was offered with, or infinity} */
  double distance(int node) {
    return distances[node];
  }

  double nearest() {
    return size == 0 ? Double.POSITIVE_INFINITY : distances[heap[0]];
  }

  /** The node has not been taken, and is nearer than before. */
  void offer(int node, double distance) {
    int place = places[node];
    if (distances[node] == Double.POSITIVE_INFINITY) {
      offered[offers++] = node;
      place = size++;
    }
    distances[node] = distance;
    for (; place > 0 && distances[heap[(place - 1) / 2]] > distance; place = (place - 1) / 2) {
      put(place, heap[(place - 1) / 2]);
    }
    put(place, node);
  }

  int take() {
    int nearest = heap[0];
    int last = heap[--size];
    int place = 0;
    for (int child = 1; child < size; child = 2 * place + 1) {
      child += child + 1 < size && distances[heap[child + 1]] < distances[heap[child]] ? 1 : 0;
      if (distances[heap[child]] >= distances[last]) {
        break;
      }
      put(place, heap[child]);
      place = child;
    }
    put(place, last);
    return nearest;
  }

  private void put(int place, int node) {
    heap[place] = node;
    places[node] = place;
  }

  void clear() {
    for (; offers > 0; offers--) {
      distances[offered[offers - 1]] = Double.POSITIVE_INFINITY;
    }
    size = 0;
  }
}
