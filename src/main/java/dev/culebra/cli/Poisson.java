package dev.culebra.cli;

import dev.culebra.F64;
import dev.culebra.HostCsr;

/** The five- and seven-point Laplacians on a square or cubic grid with zero boundary values. */
final class Poisson {
  private static final int MAX_ENTRIES = Integer.MAX_VALUE - 8;

  private Poisson() {}

  static HostCsr<F64> matrix(int dimensions, int side) {
    // Each of the grid's faces lacks one neighbour for each of its points.
    double entries =
        Math.pow(side, dimensions - 1) * ((2.0 * dimensions + 1) * side - 2 * dimensions);
    String name = "poisson" + dimensions + "d:" + side;
    if (entries > MAX_ENTRIES) {
      throw new BadInput(name + " has more entries than the limit of " + MAX_ENTRIES);
    }
    if (entries * (Integer.BYTES + Double.BYTES) > Runtime.getRuntime().maxMemory()) {
      throw new BadInput(name + " does not fit in the Java heap: raise it with JAVA_OPTS=-Xmx...");
    }
    int[] strides = {1, side, dimensions == 3 ? side * side : 0};
    int rows = strides[dimensions - 1] * side;
    int[] offsets = new int[rows + 1];
    int[] columns = new int[(int) entries];
    double[] values = new double[columns.length];
    int[] point = new int[dimensions];
    int next = 0;
    for (int row = 0; row < rows; row++) {
      for (int axis = dimensions - 1; axis >= 0; axis--) {
        if (point[axis] > 0) {
          columns[next] = row - strides[axis];
          values[next++] = -1;
        }
      }
      columns[next] = row;
      values[next++] = 2 * dimensions;
      for (int axis = 0; axis < dimensions; axis++) {
        if (point[axis] < side - 1) {
          columns[next] = row + strides[axis];
          values[next++] = -1;
        }
      }
      offsets[row + 1] = next;
      for (int axis = 0; axis < dimensions && ++point[axis] == side; axis++) {
        point[axis] = 0;
      }
    }
    return HostCsr.of(F64.TYPE, rows, rows, offsets, columns, values);
  }
}
