package dev.culebra.benchmarks;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Linear elements in a cube of jittered points, whose face at z = 0 is fixed. */
final class Tetrahedra {
  /** Each order of the axes is a path across a cell, and one of its six tetrahedra. */
  private static final int[][] PATHS = {{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}};

  private final int side;
  private final int[] strides;
  private final double[][] points;

  Tetrahedra(int side) {
    this.side = side;
    strides = new int[] {1, side, side * side};
    points = new double[side * side * side][3];
    Random random = new Random(1);
    for (int node = 0; node < points.length; node++) {
      for (int axis = 0; axis < 3; axis++) {
        points[node][axis] = node / strides[axis] % side + random.nextDouble(-0.2, 0.2);
      }
    }
  }

  /** {@return the matrix of diffusion, with each unknown in a unit within so many decades of 1} */
  HostCsr<F64> diffusion(int decades) {
    HostCsr<F64> a = matrix(1, Grids.DIFFUSION);
    double[] units =
        new Random(2).doubles(a.rows(), -1, 1).map(t -> Math.pow(10, decades * t)).toArray();
    double[] values = a.values().clone();
    for (int row = 0; row < a.rows(); row++) {
      for (int at = a.rowOffsets()[row]; at < a.rowOffsets()[row + 1]; at++) {
        values[at] *= units[row] * units[a.columns()[at]];
      }
    }
    return HostCsr.of(F64.TYPE, a.rows(), a.rows(), a.rowOffsets(), a.columns(), values);
  }

  HostCsr<F64> elasticity() {
    return matrix(3, Grids.ELASTICITY);
  }

  double[] rigidMotions() {
    return Grids.rigidMotions(points.length - strides[2], node -> points[node + strides[2]]);
  }

  private HostCsr<F64> matrix(int width, Grids.Form form) {
    Triplets a = new Triplets((points.length - strides[2]) * width);
    for (int node = 0; node < points.length; node++) {
      int first = node;
      if (Arrays.stream(strides).allMatch(stride -> first / stride % side < side - 1)) {
        for (int[] path : PATHS) {
          int second = first + strides[path[0]];
          int last = first + Arrays.stream(strides).sum();
          add(a, width, form, first, second, second + strides[path[1]], last);
        }
      }
    }
    return a.matrix();
  }

  private void add(Triplets a, int width, Grids.Form form, int... corners) {
    double[][] gradients = new double[4][];
    double volume = 0;
    for (int corner = 0; corner < 4; corner++) {
      int base = corners[(corner + 1) % 4];
      double[] u = edge(base, corners[(corner + 2) % 4]);
      double[] v = edge(base, corners[(corner + 3) % 4]);
      double[] normal =
          IntStream.range(0, 3)
              .mapToDouble(k -> u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3])
              .toArray();
      double box = Grids.dot(normal, edge(base, corners[corner]));
      gradients[corner] = Arrays.stream(normal).map(part -> part / box).toArray();
      volume = Math.abs(box) / 6;
    }
    for (int i = 0; i < 4 * width; i++) {
      for (int j = 0; j < 4 * width; j++) {
        a.add(
            (corners[i / width] - strides[2]) * width + i % width,
            (corners[j / width] - strides[2]) * width + j % width,
            volume * form.of(gradients[i / width], i % width, gradients[j / width], j % width));
      }
    }
  }

  private double[] edge(int from, int to) {
    return IntStream.range(0, 3)
        .mapToDouble(axis -> points[to][axis] - points[from][axis])
        .toArray();
  }
}
