import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.F64;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;

/** Prices a call option from random paths, which are never stored. */
public class MonteCarlo {
  static final long PATHS = Integer.getInteger("size", 10_000_000);
  static final double SPOT = 100;
  static final double STRIKE = 100;
  static final double RATE = 0.05;
  static final double VOLATILITY = 0.2;

  /** By Black and Scholes's formula, for one year. */
  static final double EXACT = 10.4506;

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Expr<F64> z = Draws.seeded(42).normal(F64.TYPE, PATHS);
      Expr<F64> growth = z.times(VOLATILITY).plus(RATE - VOLATILITY * VOLATILITY / 2);
      Expr<F64> payoff = Maths.exp(growth).times(SPOT).minus(STRIKE).max(0);
      double price = Math.exp(-RATE) * stream.primitives().value(payoff.meanAll()).doubleValue();

      System.out.printf("%d paths give a price of %.3f on %s%n", PATHS, price, device);
      if (!(Math.abs(price - EXACT) < 75 / Math.sqrt((double) PATHS))) { // five standard errors
        throw new AssertionError("the price should be " + EXACT);
      }
      System.out.println("Checked the price against the closed form.");
    }
  }
}
