import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.blas.Fill;
import dev.culebra.blas.Symmetric;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.util.Arrays;

/** Principal components: centre the columns, and take the eigenvectors of their covariance. */
public class Pca {
  static final int SAMPLES = Integer.getInteger("size", 100_000);
  static final int FEATURES = 64;

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Primitives p = stream.primitives();
      // Every feature is one hidden value, an offset, and a little noise of its own.
      DeviceMatrix<F64> data = stream.allocateArray(F64.TYPE, SAMPLES, FEATURES).asMatrix();
      Draws draws = Draws.seeded(1);
      Expr<F64> noise = draws.normal(F64.TYPE, SAMPLES, FEATURES).times(0.1);
      p.evaluate(draws.normal(F64.TYPE, SAMPLES, 1).plus(noise).plus(5), data);

      DeviceMatrix<F64> axes = stream.allocateArray(F64.TYPE, FEATURES, FEATURES).asMatrix();
      DeviceBuffer<F64> variances = stream.allocate(F64.TYPE, FEATURES);
      p.evaluate(Expr.of(data).minus(Expr.of(data).meanAlong(0)), data);
      Symmetric<DeviceMatrix<F64>> covariance = Symmetric.of(axes, Fill.LOWER);
      stream.blas().syrk(1.0 / SAMPLES, data.transposed(), 0, covariance);
      stream.linalg().eigh(covariance, variances, axes);

      double[] descending = stream.download(variances.reversed());
      double share = descending[0] / Arrays.stream(descending).sum();
      System.out.printf(
          "The first component has %.1f%% of the variance on %s%n", 100 * share, device);
      double[] first = stream.download(axes.column(FEATURES - 1));
      double cosine = Math.abs(Arrays.stream(first).sum()) / Math.sqrt(FEATURES);
      if (!(cosine > 0.999 && Math.abs(share - 1 / 1.01) < 0.003)) {
        throw new AssertionError(
            "it should weigh all features alike, and have nearly all of the variance");
      }
      System.out.println("Checked it against how the data were made.");
    }
  }
}
