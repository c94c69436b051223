import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I32;
import dev.culebra.solve.Amg;
import dev.culebra.solve.PreparedSolver;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.Assembler;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Sparse;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Diffusion on bilinear elements, by backward Euler. The conductivity changes with time, so each
 * step assembles M + dt k K again, refreshes its multigrid and solves, all on the device.
 */
public class FiniteElements {
  static final int CELLS = Integer.getInteger("size", 128);
  static final int INNER = CELLS - 1;
  static final int STEPS = 10;
  static final double H = 1.0 / CELLS;
  static final double DT = 2e-3;

  public static void main(String[] args) {
    // Each cell gives 16 triplets, one for each pair of its corners.
    int count = 16 * CELLS * CELLS;
    int[] rows = IntStream.range(0, count).map(t -> unknown(t / 16, t / 4 % 4)).toArray();
    int[] columns = IntStream.range(0, count).map(t -> unknown(t / 16, t % 4)).toArray();
    double[] start = new double[INNER * INNER];
    Arrays.setAll(start, node -> mode(node, 1) + mode(node, 2));

    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Sparse sparse = stream.sparse();
      DeviceBuffer<I32> down = stream.upload(rows);
      DeviceBuffer<I32> across = stream.upload(columns);
      DeviceBuffer<F64> mass =
          stream.upload(IntStream.range(0, count).mapToDouble(FiniteElements::mass).toArray());
      DeviceBuffer<F64> stiffness =
          stream.upload(IntStream.range(0, count).mapToDouble(FiniteElements::stiffness).toArray());
      CooArrays<F64, I32> triplets =
          new CooArrays<>(start.length, start.length, down, across, mass);
      CsrMatrix<F64> m = sparse.assembler(triplets).matrix();
      Assembler<F64> system = sparse.assembler(triplets);

      DeviceBuffer<F64> values = stream.allocate(F64.TYPE, count);
      assemble(stream, system, mass, stiffness, values, 0);
      Amg<F64> amg = Amg.of(stream, system.matrix());
      PreparedSolver<F64> cg =
          Solver.cg().tolerance(1e-11).preconditioner(amg).prepare(stream, system.matrix());
      DeviceBuffer<F64> u = stream.upload(start);
      DeviceBuffer<F64> load = stream.allocate(F64.TYPE, start.length);

      int iterations = 0;
      for (int step = 0; step < STEPS; step++) {
        if (step > 0) {
          assemble(stream, system, mass, stiffness, values, step);
          amg.refactor(stream, system.matrix());
        }
        m.apply(stream, u, load);
        SolveResult result = cg.solve(load, u);
        if (!result.converged()) {
          throw new AssertionError(result.detail());
        }
        iterations += result.iterations();
      }
      System.out.printf(
          "%d steps took %d iterations on %s, by %s%n", STEPS, iterations, device, amg);
      check(stream.download(u));
    }
  }

  static void assemble(
      DeviceStream stream,
      Assembler<F64> system,
      DeviceBuffer<F64> mass,
      DeviceBuffer<F64> stiffness,
      DeviceBuffer<F64> values,
      int step) {
    stream.copy(mass, values);
    stream.blas().axpy(DT * conductivity(step), stiffness, values);
    system.assemble(stream, values);
  }

  static double conductivity(int step) {
    return 1 + 0.2 * step;
  }

  /** A node on the edge is held at zero. It has the number -1, which an assembler skips. */
  static int unknown(int cell, int corner) {
    int x = cell % CELLS + corner % 2 - 1;
    int y = cell / CELLS + corner / 2 - 1;
    return Math.min(x, y) < 0 || Math.max(x, y) == INNER ? -1 : y * INNER + x;
  }

  /** Along how many axes a triplet's two corners differ. */
  static int apart(int triplet) {
    return Integer.bitCount((triplet / 4 % 4) ^ (triplet % 4));
  }

  static double mass(int triplet) {
    return H * H * (4 >> apart(triplet)) / 36;
  }

  static double stiffness(int triplet) {
    return (apart(triplet) == 0 ? 4 : -apart(triplet)) / 6.0;
  }

  /** An eigenvector of both M and K: k half waves each way. */
  static double mode(int node, int k) {
    int y = node / INNER;
    return Math.sin(k * Math.PI * H * (node % INNER + 1)) * Math.sin(k * Math.PI * H * (y + 1));
  }

  static double decay(int k) {
    double cos = Math.cos(k * Math.PI * H);
    double eigenvalue = 12 * (1 - cos) / (2 + cos) / (H * H);
    double left = 1;
    for (int step = 0; step < STEPS; step++) {
      left /= 1 + DT * conductivity(step) * eigenvalue;
    }
    return left;
  }

  static void check(double[] u) {
    for (int node = 0; node < u.length; node++) {
      if (!(Math.abs(u[node] - decay(1) * mode(node, 1) - decay(2) * mode(node, 2)) < 1e-8)) {
        throw new AssertionError("node " + node + " has the wrong value");
      }
    }
    System.out.println("Checked every node against the closed form.");
  }
}
