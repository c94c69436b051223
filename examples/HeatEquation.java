import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.solve.SolveResult;
import dev.culebra.solve.Solver;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.Ic0;
import java.util.Arrays;

/**
 * A cooling plate, by backward Euler with a growing time step. The matrix I + dt L changes at each
 * step and its pattern does not, so the preconditioner is refactored with no new analysis.
 */
public class HeatEquation {
  static final int SIDE = Integer.getInteger("size", 100);
  static final int STEPS = 20;
  static final double H = 1.0 / (SIDE + 1);

  public static void main(String[] args) {
    double[] start = new double[SIDE * SIDE];
    Arrays.setAll(start, p -> mode(p, 1) + mode(p, 3));

    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      DeviceBuffer<F64> laplacian = stream.upload(laplacian().values());
      CsrMatrix<F64> a = stream.upload(laplacian());
      Ic0<F64> preconditioner = stream.sparse().ic0(a);
      Solver<F64> cg = Solver.cg().tolerance(1e-12).preconditioner(preconditioner);

      DeviceBuffer<F64> temperature = stream.upload(start);
      DeviceBuffer<F64> previous = stream.allocate(F64.TYPE, start.length);
      int iterations = 0;
      for (int step = 0; step < STEPS; step++) {
        double dt = timeStep(step);
        // Only the diagonal of L is positive.
        stream
            .primitives()
            .transform(
                laplacian, l -> l.times(dt).plus(l.greaterThan(0).cast(F64.TYPE)), a.values());
        preconditioner.refactor(stream, a);

        stream.copy(temperature, previous);
        SolveResult result = cg.solve(stream, a, previous, temperature);
        if (!result.converged()) {
          throw new AssertionError(result.detail());
        }
        iterations += result.iterations();
      }
      System.out.printf("%d steps took %d iterations on %s%n", STEPS, iterations, device);
      check(stream.download(temperature));
    }
  }

  static double timeStep(int step) {
    return 1e-4 * Math.pow(1.2, step);
  }

  /** The five-point Laplacian, negated, with the edges held at zero. */
  static HostCsr<F64> laplacian() {
    int n = SIDE * SIDE;
    int[] offsets = new int[n + 1];
    int[] columns = new int[5 * n - 4 * SIDE];
    double[] values = new double[columns.length];
    int next = 0;
    for (int p = 0; p < n; p++) {
      for (int q : new int[] {p - SIDE, p - 1, p, p + 1, p + SIDE}) {
        if (q >= 0 && q < n && Math.abs(q % SIDE - p % SIDE) <= 1) {
          columns[next] = q;
          values[next++] = (q == p ? 4 : -1) / (H * H);
        }
      }
      offsets[p + 1] = next;
    }
    return HostCsr.of(F64.TYPE, n, n, offsets, columns, values);
  }

  /** An eigenvector of L: k half waves each way. */
  static double mode(int point, int k) {
    int row = point / SIDE;
    return Math.sin(k * Math.PI * H * (row + 1)) * Math.sin(k * Math.PI * H * (point % SIDE + 1));
  }

  /** Each step divides a mode by 1 + dt times its eigenvalue. */
  static double decay(int k) {
    double eigenvalue = 8 * Math.pow(Math.sin(k * Math.PI * H / 2) / H, 2);
    double left = 1;
    for (int step = 0; step < STEPS; step++) {
      left /= 1 + timeStep(step) * eigenvalue;
    }
    return left;
  }

  static void check(double[] temperature) {
    for (int p = 0; p < temperature.length; p++) {
      if (!(Math.abs(temperature[p] - decay(1) * mode(p, 1) - decay(3) * mode(p, 3)) < 1e-8)) {
        throw new AssertionError("point " + p + " has the wrong temperature");
      }
    }
    System.out.println("Checked every point against the closed form.");
  }
}
