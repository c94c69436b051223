package dev.culebra.benchmarks;

import dev.culebra.F64;
import dev.culebra.HostCsr;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Matrices of partial differential equations on grids. */
final class Grids {
  static final Form DIFFUSION = (u, _, v, _) -> dot(u, v);

  /** With Poisson's ratio 0.3. */
  static final Form ELASTICITY =
      (u, i, v, j) -> 1.5 * u[i] * v[j] + u[j] * v[i] + (i == j ? dot(u, v) : 0);

  private static final int CORNERS = 8;

  private Grids() {}

  private interface Row {
    /** Gives a row's entries in ascending order. */
    void write(int row, Entries sink);
  }

  private interface Entries {
    void add(int column, double value);
  }

  /** The coupling of a component at one corner of a cell with a component at another. */
  interface Form {
    double of(double[] first, int component, double[] second, int other);
  }

  private static HostCsr<F64> matrix(int order, Row rows) {
    int[] offsets = new int[order + 1];
    IntStream.range(0, order).parallel().forEach(i -> rows.write(i, (_, _) -> offsets[i + 1]++));
    Arrays.parallelPrefix(offsets, Integer::sum);
    int[] next = offsets.clone();
    int[] columns = new int[offsets[order]];
    double[] values = new double[columns.length];
    IntStream.range(0, order)
        .parallel()
        .forEach(
            i ->
                rows.write(
                    i,
                    (column, value) -> {
                      columns[next[i]] = column;
                      values[next[i]++] = value;
                    }));
    return HostCsr.of(F64.TYPE, order, order, offsets, columns, values);
  }

  static HostCsr<F64> poisson(int dimensions, int side) {
    return upwind(dimensions, side, 1, (_, _) -> 0);
  }

  /** {@return bilinear cells that conduct a thousand times as well at an angle as across it} */
  static HostCsr<F64> anisotropy(int side, double degrees) {
    double weak = 1e-3;
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    double[] stiffness = {-1, 2, -1};
    double[] mass = {1 / 6.0, 4 / 6.0, 1 / 6.0};
    return matrix(
        side * side,
        (row, sink) -> {
          for (int place = 0; place < 9; place++) {
            int i = place % 3;
            int j = place / 3;
            int x = row % side + i - 1;
            int y = row / side + j - 1;
            if (Math.min(x, y) >= 0 && Math.max(x, y) < side) {
              sink.add(
                  y * side + x,
                  (cos * cos + weak * sin * sin) * stiffness[i] * mass[j]
                      + (sin * sin + weak * cos * cos) * mass[i] * stiffness[j]
                      - (1 - weak) * cos * sin * (i - 1) * (j - 1) / 2);
            }
          }
        });
  }

  /**
   * {@return convection and diffusion in the cube from -1 to 1, by a wind that circles one axis}
   */
  static HostCsr<F64> convection(int side) {
    double h = 2.0 / (side + 1);
    return upwind(
        3,
        side,
        1e-3 / h,
        (row, axis) -> {
          double x = (row % side + 1) * h - 1;
          double y = (row / side % side + 1) * h - 1;
          return axis == 0 ? 2 * y * (1 - x * x) : axis == 1 ? -2 * x * (1 - y * y) : 0;
        });
  }

  private static HostCsr<F64> upwind(
      int dimensions, int side, double diffusion, ToDoubleBiFunction<Integer, Integer> wind) {
    int[] strides = {1, side, side * side, dimensions == 3 ? side * side * side : 0};
    return matrix(
        strides[dimensions],
        (row, sink) -> {
          double diagonal = 0;
          for (int axis = dimensions - 1; axis >= 0; axis--) {
            diagonal += 2 * diffusion + Math.abs(wind.applyAsDouble(row, axis));
            if (row / strides[axis] % side > 0) {
              sink.add(
                  row - strides[axis], -diffusion - Math.max(0, wind.applyAsDouble(row, axis)));
            }
          }
          sink.add(row, diagonal);
          for (int axis = 0; axis < dimensions; axis++) {
            if (row / strides[axis] % side < side - 1) {
              sink.add(
                  row + strides[axis], -diffusion + Math.min(0, wind.applyAsDouble(row, axis)));
            }
          }
        });
  }

  /**
   * {@return diffusion in a cube, where a tenth of the 5³ blocks conduct a million times as well}
   */
  static HostCsr<F64> inclusions(int side) {
    int blocks = side / 5;
    double[] draws = new Random(1).doubles((long) blocks * blocks * blocks).toArray();
    return new Cells(side, side, 1, stiffness(1, DIFFUSION))
        .matrix(
            cell ->
                draws[(cell[2] / 5 * blocks + cell[1] / 5) * blocks + cell[0] / 5] < 0.1 ? 1e6 : 1);
  }

  /** {@return the stiffness of a beam eight times as long as thick} */
  static HostCsr<F64> beam(int thickness) {
    return new Cells(8 * thickness, thickness, 3, stiffness(3, ELASTICITY)).matrix(_ -> 1);
  }

  /** {@return that beam's three translations and three rotations, row by row} */
  static double[] rigidMotions(int thickness) {
    Cells cells = new Cells(8 * thickness, thickness, 3, new double[0][]);
    return rigidMotions(
        cells.order() / 3, node -> Arrays.stream(cells.point(node)).asDoubleStream().toArray());
  }

  static double[] rigidMotions(int nodes, IntFunction<double[]> points) {
    double[] motions = new double[3 * nodes * 6];
    for (int row = 0; row < 3 * nodes; row++) {
      double[] point = points.apply(row / 3);
      int axis = row % 3;
      motions[6 * row + axis] = 1;
      motions[6 * row + 3 + (axis + 1) % 3] = point[(axis + 2) % 3];
      motions[6 * row + 3 + (axis + 2) % 3] = -point[(axis + 1) % 3];
    }
    return motions;
  }

  static double dot(double[] u, double[] v) {
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
  }

  /** {@return a unit cell's matrix, by Gauss's rule of eight points} */
  private static double[][] stiffness(int width, Form form) {
    double[][] cell = new double[CORNERS * width][CORNERS * width];
    for (int point = 0; point < CORNERS; point++) {
      for (int i = 0; i < cell.length; i++) {
        for (int j = 0; j < cell.length; j++) {
          cell[i][j] +=
              form.of(gradient(i / width, point), i % width, gradient(j / width, point), j % width)
                  / CORNERS;
        }
      }
    }
    return cell;
  }

  private static double[] gradient(int corner, int point) {
    double[] gradient = {1, 1, 1};
    for (int axis = 0; axis < 3; axis++) {
      double height = 0.5 + (bit(corner, axis) == bit(point, axis) ? 0.5 : -0.5) / Math.sqrt(3);
      for (int along = 0; along < 3; along++) {
        gradient[along] *= along == axis ? 2 * bit(corner, axis) - 1 : height;
      }
    }
    return gradient;
  }

  private static int bit(int corner, int axis) {
    return (corner >> axis) & 1;
  }

  /**
   * A box of trilinear cells whose face at x = 0 is fixed, with {@code width} unknowns at a node.
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Cells(int length, int side, int width, double[][] stiffness) {
    int order() {
      return length * (side + 1) * (side + 1) * width;
    }

    int[] point(int node) {
      return new int[] {node % length + 1, node / length % (side + 1), node / length / (side + 1)};
    }

    HostCsr<F64> matrix(ToDoubleFunction<int[]> coefficient) {
      return Grids.matrix(order(), (row, sink) -> write(row, coefficient, sink));
    }

    private void write(int row, ToDoubleFunction<int[]> coefficient, Entries sink) {
      int[] at = point(row / width);
      double[] sums = new double[27 * width];
      boolean[] reached = new boolean[27];
      for (int own = 0; own < CORNERS; own++) {
        int[] cell = {at[0] - bit(own, 0), at[1] - bit(own, 1), at[2] - bit(own, 2)};
        if (cell[0] == length
            || Math.min(cell[1], cell[2]) < 0
            || Math.max(cell[1], cell[2]) == side) {
          continue;
        }
        double factor = coefficient.applyAsDouble(cell);
        for (int j = 0; j < CORNERS * width; j++) {
          int other = j / width;
          int place = 13 + ternary(other) - ternary(own);
          reached[place] = cell[0] + bit(other, 0) > 0;
          sums[place * width + j % width] += factor * stiffness[own * width + row % width][j];
        }
      }
      for (int j = 0; j < sums.length; j++) {
        int place = j / width;
        int shift = ((place / 9 - 1) * (side + 1) + place / 3 % 3 - 1) * length + place % 3 - 1;
        if (reached[place]) {
          sink.add((row / width + shift) * width + j % width, sums[j]);
        }
      }
    }

    private static int ternary(int corner) {
      return bit(corner, 0) + 3 * bit(corner, 1) + 9 * bit(corner, 2);
    }
  }
}
