import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.Scope;
import dev.culebra.blas.Blas;
import dev.culebra.primitives.Primitives;
import java.util.Arrays;
import java.util.Random;

/** Lloyd's k-means: matrix products for the distances and the means, and lambdas in between. */
public class KMeans {
  static final int POINTS = 100_000;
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
          stream.allocate(F64.TYPE, truth.length).asRowMajor(CLUSTERS, DIMENSIONS);
      stream.copy(points.submatrix(0, 0, CLUSTERS, DIMENSIONS), centres);

      double[] before;
      double[] after = stream.download(centres);
      int steps = 0;
      do {
        before = after;
        try (Scope _ = stream.scope()) { // frees the step's temporaries
          moveToMeans(stream, points, nearest(stream, points, centres), centres);
        }
        after = stream.download(centres);
      } while (!Arrays.equals(before, after) && ++steps < 100);

      System.out.printf("%d points settled in %d steps on %s%n", POINTS, steps, device);
      for (int k = 0; k < truth.length; k++) {
        if (!(Math.abs(after[k] - truth[k]) < 0.15)) {
          throw new AssertionError("centre " + k / DIMENSIONS + " is not where its cloud is");
        }
      }
      System.out.println("Checked every centre against the one that made its points.");
    }
  }

  /** Returns the number of each point's nearest centre. */
  static DeviceBuffer<F64> nearest(
      DeviceStream stream, DeviceMatrix<F64> points, DeviceMatrix<F64> centres) {
    Primitives primitives = stream.primitives();
    // |p - c|^2 = |p|^2 - 2 p.c + |c|^2, and the first term is the same for every centre.
    DeviceMatrix<F64> distances =
        stream.allocate(F64.TYPE, CLUSTERS * POINTS).asRowMajor(CLUSTERS, POINTS);
    stream.blas().gemm(-2, centres, points.transposed(), 0, distances);

    DeviceBuffer<F64> labels = stream.zeros(F64.TYPE, POINTS);
    DeviceBuffer<F64> least = stream.allocate(F64.TYPE, POINTS);
    stream.fill(least, Double.POSITIVE_INFINITY);
    for (int k = 0; k < CLUSTERS; k++) {
      int centre = k;
      double square = stream.blas().dot(centres.row(k), centres.row(k));
      primitives.transform(
          distances.row(k),
          least,
          labels,
          (d, best, label) -> d.plus(square).lessThan(best).select(centre, label),
          labels);
      primitives.transform(distances.row(k), least, (d, best) -> d.plus(square).min(best), least);
    }
    return labels;
  }

  static void moveToMeans(
      DeviceStream stream,
      DeviceMatrix<F64> points,
      DeviceBuffer<F64> labels,
      DeviceMatrix<F64> centres) {
    Blas blas = stream.blas();
    DeviceBuffer<F64> member = stream.allocate(F64.TYPE, POINTS);
    for (int k = 0; k < CLUSTERS; k++) {
      int centre = k;
      stream.primitives().transform(labels, label -> label.equalTo(centre).cast(F64.TYPE), member);
      double size = blas.asum(member);
      if (size > 0) {
        blas.gemv(1 / size, points.transposed(), member, 0, centres.row(k));
      }
    }
  }
}
