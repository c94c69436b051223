package dev.culebra.benchmarks;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.util.Arrays;

/** A square matrix's entries in any order. Those in one place add up. */
final class Triplets {
  private final int[][] columns;
  private final double[][] values;
  private final int[] lengths;

  Triplets(int order) {
    columns = new int[order][0];
    values = new double[order][0];
    lengths = new int[order];
  }

  /** An entry with a negative index is left out, as that of a fixed node is. */
  void add(int row, int column, double value) {
    if (row < 0 || column < 0) {
      return;
    }
    if (lengths[row] == columns[row].length) {
      merge(row);
    }
    columns[row][lengths[row]] = column;
    values[row][lengths[row]++] = value;
  }

  /** Adds a conductance between two nodes. */
  void link(int node, int other, double conductance) {
    add(node, node, conductance);
    add(other, other, conductance);
    add(node, other, -conductance);
    add(other, node, -conductance);
  }

  /** Sorts a row, sums its repeats, and makes room for more. */
  private void merge(int row) {
    long[] keys = new long[lengths[row]];
    Arrays.setAll(keys, at -> (long) columns[row][at] << Integer.SIZE | at);
    Arrays.sort(keys);
    int[] places = new int[keys.length + 8];
    double[] sums = new double[places.length];
    int length = 0;
    for (long key : keys) {
      int column = (int) (key >> Integer.SIZE);
      if (length == 0 || places[length - 1] != column) {
        places[length++] = column;
      }
      sums[length - 1] += values[row][(int) key];
    }
    columns[row] = Arrays.copyOf(places, 2 * length + 8);
    values[row] = Arrays.copyOf(sums, 2 * length + 8);
    lengths[row] = length;
  }

  HostCsr<F64> matrix() {
    int order = lengths.length;
    int[] offsets = new int[order + 1];
    for (int row = 0; row < order; row++) {
      merge(row);
      offsets[row + 1] = offsets[row] + lengths[row];
    }
    int[] allColumns = new int[offsets[order]];
    double[] allValues = new double[offsets[order]];
    for (int row = 0; row < order; row++) {
      System.arraycopy(columns[row], 0, allColumns, offsets[row], lengths[row]);
      System.arraycopy(values[row], 0, allValues, offsets[row], lengths[row]);
    }
    return HostCsr.of(F64.TYPE, order, order, offsets, allColumns, allValues);
  }
}
