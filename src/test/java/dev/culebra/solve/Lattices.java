package dev.culebra.solve;

import dev.culebra.ElementType;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.Numeric;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Matrices of elliptic problems on a square grid of nodes. */
final class Lattices {
  private Lattices() {}

  interface Conductance {
    /** Of the edge between two nodes, the same either way. A node of -1 is the boundary. */
    double between(int node, int other);
  }

  static <T extends Numeric<?>> HostCsr<T> laplacian(ElementType<T> type, int side) {
    return diffusion(type, side, (_, _) -> 1);
  }

  static <T extends Numeric<?>> HostCsr<T> diffusion(
      ElementType<T> type, int side, Conductance conductance) {
    return TestSystem.matrix(
        type,
        side * side,
        node -> {
          Map<Integer, double[]> row = new HashMap<>();
          double[] diagonal = new double[2];
          for (int[] step : new int[][] {{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
            int other = neighbour(side, node, step);
            diagonal[0] += conductance.between(node, other);
            row.put(other, new double[] {-conductance.between(node, other), 0});
          }
          row.put(node, diagonal);
          return row;
        });
  }

  /** Bilinear cells that conduct {@code weak} times as well across an angle as along it. */
  static <T extends Numeric<?>> HostCsr<T> anisotropic(
      ElementType<T> type, int side, double degrees, double weak) {
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    double[] stiffness = {-1, 2, -1};
    double[] mass = {1 / 6.0, 4 / 6.0, 1 / 6.0};
    return TestSystem.matrix(
        type,
        side * side,
        node -> {
          Map<Integer, double[]> row = new HashMap<>();
          for (int k = 0; k < 9; k++) {
            int[] step = {k % 3 - 1, k / 3 - 1};
            double entry =
                (cos * cos + weak * sin * sin) * stiffness[k % 3] * mass[k / 3]
                    + (sin * sin + weak * cos * cos) * mass[k % 3] * stiffness[k / 3]
                    - (1 - weak) * cos * sin * step[0] * step[1] / 2;
            row.put(neighbour(side, node, step), new double[] {entry, 0});
          }
          return row;
        });
  }

  /**
   * The same problem with each unknown in a unit within so many decades of 1. If {@code turned}, a
   * unit also has a sign, or a phase in a complex type.
   */
  static <T extends Numeric<?>> HostCsr<T> inUnits(
      ElementType<T> type, HostCsr<F64> a, double decades, boolean turned) {
    Random random = new Random(3);
    double[] sizes = random.doubles(a.rows(), -1, 1).map(t -> Math.pow(10, decades * t)).toArray();
    int phases = !turned ? 1 : TestSystem.parts(type) == 1 ? 2 : 360;
    double[] angles =
        random.ints(a.rows(), 0, phases).mapToDouble(k -> 2 * Math.PI * k / phases).toArray();
    return TestSystem.matrix(
        type,
        a.rows(),
        i -> {
          Map<Integer, double[]> row = new HashMap<>();
          for (int at = a.rowOffsets()[i]; at < a.rowOffsets()[i + 1]; at++) {
            int j = a.columns()[at];
            double size = a.values()[at] * (sizes[i] * sizes[j]);
            row.put(
                j,
                new double[] {
                  size * Math.cos(angles[j] - angles[i]), size * Math.sin(angles[j] - angles[i])
                });
          }
          return row;
        });
  }

  /** The eigenvalues of {@link #laplacian}, ascending. */
  static double[] eigenvalues(int side) {
    double angle = Math.PI / (side + 1);
    return IntStream.range(0, side * side)
        .mapToDouble(
            i ->
                4
                    - 2 * Math.cos((i % side + 1) * angle)
                    - 2 * Math.cos((Math.floorDiv(i, side) + 1) * angle))
        .sorted()
        .toArray();
  }

  /** Springs along the edges and diagonals, with two unknowns at a node; three nodes are held. */
  static HostCsr<F64> truss(int side) {
    return TestSystem.matrix(
        F64.TYPE,
        2 * side * side,
        i -> {
          Map<Integer, double[]> row = new HashMap<>();
          row.put(i, new double[] {i / 2 < 3 ? 1 : 0});
          for (int k = 0; k < 9; k++) {
            int[] step = {k % 3 - 1, k / 3 - 1};
            int other = neighbour(side, i / 2, step);
            for (int axis = 0; axis < 2 && other >= 0; axis++) {
              int stiffness = step[i % 2] * step[axis];
              row.computeIfAbsent(i / 2 * 2 + axis, _ -> new double[1])[0] += stiffness;
              row.computeIfAbsent(2 * other + axis, _ -> new double[1])[0] -= stiffness;
            }
          }
          return row;
        });
  }

  /** The truss's two translations and its rotation, row by row. */
  static double[] rigidMotions(int side) {
    return IntStream.range(0, side * side)
        .flatMap(node -> IntStream.of(1, 0, -(node / side), 0, 1, node % side))
        .asDoubleStream()
        .toArray();
  }

  private static int neighbour(int side, int node, int[] step) {
    int x = node % side + step[0];
    int y = node / side + step[1];
    return Math.min(x, y) < 0 || Math.max(x, y) >= side ? -1 : y * side + x;
  }
}
