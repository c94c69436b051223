package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.exp;
import static dev.culebra.primitives.Maths.sqrt;
import static dev.culebra.primitives.Maths.subtract;

import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.I64;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import java.util.List;

/** An Asian option with a barrier, under Heston's model, by 252 steps of each path. */
public final class Heston extends Job {

  private static final double DT = 1.0 / 252;
  private final long paths = stream.download(load("paths", I64.TYPE))[0];

  public Heston(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Draws draws = Draws.seeded(1);
    Expr<F32> zero = Expr.constant(F32.TYPE, 0).broadcast(paths);
    List<Expr<F32>> end =
        Expr.loop(
            252,
            List.of(zero, zero.plus(0.04), zero, zero),
            (_, state) -> {
              Expr<F32> z1 = draws.normal(F32.TYPE, paths);
              Expr<F32> z2 =
                  z1.times(-0.7).plus(draws.normal(F32.TYPE, paths).times(Math.sqrt(0.51)));
              Expr<F32> variance = state.get(1).max(0);
              Expr<F32> spread = sqrt(variance.times(DT));
              Expr<F32> x =
                  state
                      .get(0)
                      .plus(subtract(0.03, variance.times(0.5)).times(DT))
                      .plus(spread.times(z1));
              return List.of(
                  x,
                  state
                      .get(1)
                      .plus(subtract(0.04, variance).times(2 * DT))
                      .plus(spread.times(0.3).times(z2)),
                  state.get(2).plus(exp(x)),
                  state.get(3).max(x));
            });
    Expr<F32> payoff =
        end.get(3).lessThan(Math.log(1.3)).select(end.get(2).dividedBy(252).minus(1).max(0), 0);
    return List.of(p.evaluate(payoff.meanAll().times(100 * Math.exp(-0.03))));
  }
}
