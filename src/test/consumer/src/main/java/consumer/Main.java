package consumer;

import dev.culebra.Device;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.HostCsr;
import dev.culebra.I32;
import dev.culebra.solve.Solver;
import java.util.Arrays;

/** Uses each part of the library once, on the device that its argument names. */
public final class Main {
  public static void main(String[] arguments) {
    try (Device device = Device.open(arguments.length > 0 ? arguments[0] : "host");
        DeviceStream stream = device.newStream()) {
      double dot =
          stream.blas().dot(stream.upload(new double[] {1, 2}), stream.upload(new double[] {3, 4}));

      DeviceBuffer<I32> keys = stream.upload(new int[] {3, 1, 2});
      stream.primitives().sort(keys);

      var two = HostCsr.of(F64.TYPE, 1, 1, new int[] {0, 1}, new int[] {0}, new double[] {2});
      DeviceBuffer<F64> x = stream.zeros(F64.TYPE, 1);
      Solver.cg().solve(stream, stream.upload(two), stream.upload(new double[] {14}), x);

      String module = Device.class.getModule().getName();
      System.out.println(
          "module "
              + module
              + ": "
              + dot
              + " "
              + Arrays.toString(stream.download(keys))
              + " "
              + stream.download(x)[0]);
    }
  }
}
