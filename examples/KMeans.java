import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.primitives.Aggregate;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.util.Arrays;
import java.util.Random;

/** Lloyd's k-means: a matrix product for the distances, an argmin, and sums by label. */
public class KMeans {
  static final int POINTS = Integer.getInteger("size", 100_000);
  static final int DIMENSIONS = 16;
  static final int CLUSTERS = 8;

  public static void main(String[] args) {
    // Point p lies in a cloud around centre p % CLUSTERS.
    var random = new Random(1);
    double[] truth = random.doubles(CLUSTERS * DIMENSIONS, -10, 10).toArray();
    double[] values = new double[POINTS * DIMENSIONS];
    Arrays.setAll(values, k -> truth[k % truth.length] + 3 * random.nextGaussian());

    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      DeviceMatrix<F64> points = stream.upload(values).asRowMajor(POINTS, DIMENSIONS);
      DeviceMatrix<F64> centres =
          stream.upload(Arrays.copyOf(values, truth.length)).asRowMajor(CLUSTERS, DIMENSIONS);
      int steps = cluster(stream, points, centres);

      System.out.printf("%d points settled in %d steps on %s%n", POINTS, steps, device);
      double[] found = stream.download(centres);
      for (int k = 0; k < truth.length; k++) {
        if (!(Math.abs(found[k] - truth[k])
            < 15 / Math.sqrt(1.0 * POINTS / CLUSTERS))) { // five standard errors
          throw new AssertionError("centre " + k / DIMENSIONS + " is not where its cloud is");
        }
      }
      System.out.println("Checked every centre against the one that made its points.");
    }
  }

  /** Moves the centres until no point changes its cluster, and returns the number of steps. */
  static int cluster(DeviceStream stream, DeviceMatrix<F64> points, DeviceMatrix<F64> centres) {
    Primitives p = stream.primitives();
    DeviceArray<I64> labels = stream.zeros(I64.TYPE, POINTS).asArray(POINTS, 1);
    DeviceArray<F64> sums = stream.allocateArray(F64.TYPE, CLUSTERS, DIMENSIONS);
    DeviceArray<F64> sizes = stream.allocateArray(F64.TYPE, CLUSTERS, 1);
    // |p - c|^2 = |p|^2 - 2 p.c + |c|^2, and the first term is the same for every centre.
    Expr<F64> c = Expr.of(centres).transposed();
    Expr<I64> nearest =
        c.times(c).sumAlong(0).minus(Expr.of(points).matmul(c).times(2)).argminAlong(1);
    Expr<F64> means = Expr.of(sums).dividedBy(sizes);
    DeviceScalar<I64> moved = stream.scalar(I64.TYPE);
    for (int step = 0; ; step++) {
      p.evaluate(nearest.into(labels), nearest.notEqualTo(labels).countAll().into(moved));
      if (step == 100 || stream.getLong(moved) == 0) {
        return step;
      }
      p.aggregateByIndex(labels, Aggregate.sum(points, sums), Aggregate.count(sizes));
      p.evaluate(Expr.of(sizes).greaterThan(0).select(means, centres), centres);
    }
  }
}
