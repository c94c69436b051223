import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.Scope;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;

/**
 * Tracks many targets in a plane, each by a Kalman filter: products and solves of small matrices.
 */
public class KalmanFilters {
  static final int TARGETS = Integer.getInteger("size", 20_000);
  static final int STEPS = 20;
  static final double PUSH = 0.1; // the standard deviation of what disturbs a state in a step

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Primitives p = stream.primitives();
      // A state is a position and a velocity. Only the position is seen, with an error of 1.
      Expr<F64> motion =
          identity(4).plus(Expr.index(0, 4, 4).plus(2).equalTo(Expr.index(1, 4, 4)).cast(F64.TYPE));
      Expr<F64> sensor = identity(4).slice(0, 0, 2);
      Draws draws = Draws.seeded(1);
      DeviceArray<F64> truth = p.evaluate(draws.normal(F64.TYPE, TARGETS, 4, 1));
      DeviceArray<F64> mean = p.evaluate(Expr.constant(F64.TYPE, 0).broadcast(TARGETS, 4, 1));
      DeviceArray<F64> covariance = p.evaluate(identity(4).broadcast(TARGETS, 4, 4));

      for (int step = 0; step < STEPS; step++) {
        try (Scope _ = stream.scope()) { // frees the step's arrays
          p.evaluate(
              motion.matmul(truth).plus(draws.normal(F64.TYPE, TARGETS, 4, 1).times(PUSH)), truth);
          Expr<F64> reading = sensor.matmul(truth).plus(draws.normal(F64.TYPE, TARGETS, 2, 1));

          Expr<F64> expected = motion.matmul(mean);
          Expr<F64> spread =
              motion
                  .matmul(covariance)
                  .matmul(motion.transposed())
                  .plus(identity(4).times(PUSH * PUSH));
          DeviceArray<F64> seen = p.evaluate(sensor.matmul(spread));
          DeviceArray<F64> doubt =
              p.evaluate(Expr.of(seen).matmul(sensor.transposed()).plus(identity(2)));
          Expr<F64> gain = Expr.of(stream.linalg().solve(doubt, seen)).transposed();
          p.evaluate(
              expected.plus(gain.matmul(reading.minus(sensor.matmul(expected)))).into(mean),
              spread.minus(gain.matmul(seen)).into(covariance));
        }
      }

      Expr<F64> error = Expr.of(mean).minus(truth).at(1, 0);
      double found = p.value(error.times(error).meanAll()).doubleValue();
      double claimed = p.value(Expr.of(covariance).at(1, 0).at(1, 0).meanAll()).doubleValue();
      System.out.printf("%d targets are placed to %.2f on %s%n", TARGETS, Math.sqrt(found), device);
      // Five standard errors.
      if (!(claimed < 0.5 && Math.abs(found / claimed - 1) < 5 * Math.sqrt(2.0 / TARGETS))) {
        throw new AssertionError("the filters claim a variance of " + claimed + ", not " + found);
      }
      System.out.println("Checked the errors against the variance that the filters claim.");
    }
  }

  static Expr<F64> identity(int order) {
    return Expr.index(0, order, order).equalTo(Expr.index(1, order, order)).cast(F64.TYPE);
  }
}
