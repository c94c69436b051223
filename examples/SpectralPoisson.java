import dev.culebra.C128;
import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.primitives.ComplexExpr;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import dev.culebra.primitives.Primitives;

/** Solves -u'' = f on a periodic square: in Fourier space, that is a division. */
public class SpectralPoisson {
  static final int N = Integer.getInteger("size", 512);

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Primitives p = stream.primitives();
      Expr<F64> x = Expr.index(1, N, N).cast(F64.TYPE).times(2 * Math.PI / N);
      Expr<F64> y = Expr.index(0, N, N).cast(F64.TYPE).times(2 * Math.PI / N);
      Expr<F64> first = Maths.sin(x.times(3)).times(Maths.cos(y.times(4)));
      Expr<F64> second = Maths.cos(x.minus(y.times(2)));
      DeviceArray<F64> field = p.evaluate(first.times(25).plus(second.times(5)));

      DeviceArray<C128> spectrum = stream.allocateArray(C128.TYPE, N, N / 2 + 1);
      Expr<F64> row = Expr.index(0, N, 1).cast(F64.TYPE);
      Expr<F64> ky = row.min(Maths.subtract(N, row));
      Expr<F64> kx = Expr.index(0, N / 2 + 1).cast(F64.TYPE);
      Expr<F64> squares = kx.times(kx).plus(ky.times(ky)).max(1); // the mean is 0, and stays so
      stream.fft().forwardReal(field, spectrum);
      p.evaluate(ComplexExpr.of(spectrum).times(Maths.divide(1, squares)).into(spectrum));
      stream.fft().inverseReal(spectrum, field);

      double error = p.value(Expr.of(field).minus(first.plus(second)).abs().maxAll()).doubleValue();
      System.out.printf("Solved on %d x %d points, to %.1e, on %s%n", N, N, error, device);
      if (!(error < 1e-12)) {
        throw new AssertionError("a spectral method is exact for these waves");
      }
      System.out.println("Checked the solution against the closed form.");
    }
  }
}
