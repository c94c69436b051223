import dev.culebra.Device;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Maths;
import java.util.List;

/** Prices a call under Heston's model, by Euler's steps. Each path's state stays in registers. */
public class HestonOption {
  static final long PATHS = Integer.getInteger("size", 200_000);
  static final int STEPS = 252;
  static final double DT = 1.0 / STEPS;
  static final double SPOT = 100;
  static final double STRIKE = 100;
  static final double RATE = 0.0319;
  static final double FIRST_VARIANCE = 0.010201;
  static final double MEAN_VARIANCE = 0.019;
  static final double REVERSION = 6.21;
  static final double VOLATILITY_OF_VARIANCE = 0.61;
  static final double CORRELATION = -0.7;

  /** By Heston's closed form, for one year. */
  static final double EXACT = 6.8061;

  public static void main(String[] args) {
    try (Device device = Device.open(args.length > 0 ? args[0] : "auto");
        DeviceStream stream = device.newStream()) {
      Draws draws = Draws.seeded(1);
      Expr<F32> zero = Expr.constant(F32.TYPE, 0).broadcast(PATHS);
      List<Expr<F32>> end =
          Expr.loop(
              STEPS,
              List.of(zero, zero.plus(FIRST_VARIANCE)),
              (_, state) -> step(draws, state.get(0), state.get(1)));
      Expr<F32> payoff = Maths.exp(end.get(0)).times(SPOT).minus(STRIKE).max(0);
      double price = Math.exp(-RATE) * stream.primitives().value(payoff.meanAll()).doubleValue();

      System.out.printf("%d paths give a price of %.2f on %s%n", PATHS, price, device);
      // Five standard errors, and the steps' own error.
      if (!(Math.abs(price - EXACT) < 40 / Math.sqrt((double) PATHS) + 0.03)) {
        throw new AssertionError("the price should be " + EXACT);
      }
      System.out.println("Checked the price against the closed form.");
    }
  }

  /** Returns the logarithm of the stock's growth, and its variance, one step later. */
  static List<Expr<F32>> step(Draws draws, Expr<F32> growth, Expr<F32> variance) {
    Expr<F32> shock = draws.normal(F32.TYPE, PATHS);
    Expr<F32> own = draws.normal(F32.TYPE, PATHS).times(Math.sqrt(1 - CORRELATION * CORRELATION));
    Expr<F32> positive = variance.max(0); // a step may overshoot 0
    Expr<F32> spread = Maths.sqrt(positive.times(DT));
    Expr<F32> drift = Maths.subtract(RATE, positive.times(0.5)).times(DT);
    Expr<F32> pull = Maths.subtract(MEAN_VARIANCE, positive).times(REVERSION * DT);
    Expr<F32> noise = shock.times(CORRELATION).plus(own).times(VOLATILITY_OF_VARIANCE);
    return List.of(
        growth.plus(drift).plus(spread.times(shock)),
        variance.plus(pull).plus(spread.times(noise)));
  }
}
