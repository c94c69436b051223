import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceMatrix;
import dev.culebra.DeviceMemory;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.F64;
import dev.culebra.blas.Batch;
import dev.culebra.blas.Blas;
import dev.culebra.blas.LuFactors;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleBiFunction;

/**
 * Calls a routine of each class that {@code Blas} extended in the release. {@code
 * scripts/check-api} compiles it against that release, and runs it on today's library.
 */
public final class ReleasedBlas {
  private ReleasedBlas() {}

  public static void main(String[] arguments) {
    try (Device device = Device.open("host");
        DeviceStream s = device.newStream()) {
      Blas blas = s.blas();
      DeviceBuffer<F64> x = s.upload(new double[] {3, 4});
      DeviceBuffer<F64> y = s.zeros(F64.TYPE, 2);
      DeviceMatrix<F64> a = s.zeros(F64.TYPE, 4).asColumnMajor(2, 2);
      DeviceMatrix<F64> c = s.zeros(F64.TYPE, 4).asColumnMajor(2, 2);

      // A method reference may name the class that declares the method.
      BiConsumer<DeviceVector<F64>, DeviceVector<F64>> swap = blas::swap;
      ToDoubleBiFunction<Blas, DeviceVector<F64>> asum = Blas::asum;
      swap.accept(x, y);
      blas.rot(x, y, 0, 1);
      s.fill(y, asum.applyAsDouble(blas, x));
      expect(s, y, 7, 7);

      blas.ger(1, x, x, a);
      blas.gemv(1, a, x, 0, y);
      expect(s, y, 75, 100);
      blas.gemm(1, a, a, 0, c);
      blas.geam(1, c, -24, a, c);
      blas.scal(2, Batch.of(List.of(c.column(1))));
      expect(s, c, 9, 24, 12, 32);

      DeviceMatrix<F64> diagonal = s.upload(new double[] {2, 0, 0, 4}).asColumnMajor(2, 2);
      LuFactors<F64> lu = blas.getrf(Batch.of(List.of(diagonal)));
      blas.getrs(lu, Batch.of(List.of(c)));
      expect(s, c, 4.5, 12, 3, 8);
    }
  }

  private static void expect(DeviceStream s, DeviceMemory<F64> found, double... expected) {
    double[] values = s.download(found);
    if (!Arrays.equals(values, expected)) {
      throw new AssertionError(Arrays.toString(values) + ", not " + Arrays.toString(expected));
    }
  }
}
