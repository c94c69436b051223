import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.linalg.Eigenpairs;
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
      Draws draws = Draws.seeded(1);
      Expr<F64> noise = draws.normal(F64.TYPE, SAMPLES, FEATURES).times(0.1);
      Expr<F64> data = draws.normal(F64.TYPE, SAMPLES, 1).plus(noise).plus(5);

      Expr<F64> centred = data.minus(data.meanAlong(0));
      DeviceArray<F64> covariance =
          p.evaluate(centred.transposed().matmul(centred).dividedBy(SAMPLES));
      Eigenpairs<F64, F64> components = stream.linalg().eigh(covariance);

      double[] variances = stream.download(components.values());
      double share = variances[FEATURES - 1] / Arrays.stream(variances).sum();
      System.out.printf(
          "The first component has %.1f%% of the variance on %s%n", 100 * share, device);
      double[] first = stream.download(components.vectors().at(1, FEATURES - 1));
      double cosine = Math.abs(Arrays.stream(first).sum()) / Math.sqrt(FEATURES);
      if (!(cosine > 0.999 && Math.abs(share - 1 / 1.01) < 0.003)) {
        throw new AssertionError(
            "it should weigh all features alike, and have nearly all of the variance");
      }
      System.out.println("Checked it against how the data were made.");
    }
  }
}
