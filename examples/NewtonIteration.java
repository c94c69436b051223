import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import dev.culebra.primitives.Primitives;
import dev.culebra.sparse.CooArrays;
import dev.culebra.sparse.CsrMatrix;
import dev.culebra.sparse.SparseLu;
import java.util.stream.IntStream;

/**
 * Solves -u'' = λ exp(u), with u = 0 at both ends, by Newton's method. The Jacobian changes at each
 * step and its pattern does not, so it is refactored with no new analysis.
 */
public class NewtonIteration {
  static final int POINTS = Integer.getInteger("size", 10_000) | 1; // so one is in the middle
  static final double H = 1.0 / (POINTS + 1);

  /** With this λ, u is 2 log cosh 1 in the middle. */
  static final double LAMBDA = 8 / Math.pow(Math.cosh(1), 2);

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Primitives p = stream.primitives();
      CsrMatrix<F64> differences = secondDifferences(stream);
      CsrMatrix<F64> jacobian = stream.sparse().copy(differences);
      DeviceBuffer<F64> u = stream.zeros(F64.TYPE, POINTS);
      DeviceBuffer<F64> change = stream.allocate(F64.TYPE, POINTS);
      Expr<F64> source = Maths.exp(u).times(LAMBDA * H * H);
      int steps = 0;
      try (SparseLu<F64> lu = stream.sparse().lu(jacobian)) {
        do {
          // Every third entry is on the diagonal.
          p.evaluate(Maths.subtract(2, source), jacobian.values().strided(0, POINTS, 3));
          lu.refactor(stream, jacobian);
          p.evaluate(source.minus(differences.matmul(u)), change);
          lu.solve(stream, change, change);
          p.evaluate(Expr.of(u).plus(change), u);
        } while (++steps < 20 && p.value(Expr.of(change).abs().maxAll()).doubleValue() > 1e-7);
      }

      double middle = stream.getDouble(u.element(POINTS / 2));
      System.out.printf("%d steps give %.6f in the middle on %s%n", steps, middle, device);
      if (!(steps < 10 && Math.abs(middle - 2 * Math.log(Math.cosh(1))) < 20 * H * H + 1e-7)) {
        throw new AssertionError("a few steps should reach the closed form");
      }
      System.out.println("Checked it against the closed form.");
    }
  }

  static CsrMatrix<F64> secondDifferences(DeviceStream stream) {
    int[] rows = IntStream.range(1, 3 * POINTS - 1).map(k -> k / 3).toArray();
    int[] columns = IntStream.range(1, 3 * POINTS - 1).map(k -> k / 3 + k % 3 - 1).toArray();
    double[] values =
        IntStream.range(0, rows.length).mapToDouble(k -> k % 3 == 0 ? 2 : -1).toArray();
    return stream
        .sparse()
        .matrix(
            new CooArrays<>(
                POINTS,
                POINTS,
                stream.upload(rows),
                stream.upload(columns),
                stream.upload(values)));
  }
}
