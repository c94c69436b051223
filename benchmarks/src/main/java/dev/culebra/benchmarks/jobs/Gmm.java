package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.exp;
import static dev.culebra.primitives.Maths.log;
import static dev.culebra.primitives.Maths.pow;

import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.primitives.Expr;
import java.util.List;

/** Ten steps of EM for a mixture of 16 Gaussians with diagonal covariances. */
public final class Gmm extends Job {

  private final Expr<F32> points = Expr.of(load("gmm_x", F32.TYPE));

  public Gmm(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Expr<F32> x = points.reshape(points.shape()[0], 1, -1);
    Expr<F32> one = Expr.constant(F32.TYPE, 1);
    List<DeviceArray<F32>> state =
        p.evaluate(
            List.of(
                points.slice(0, 0, 16), one.broadcast(16, 16), one.dividedBy(16).broadcast(16, 1)));
    for (int step = 0; step < 10; step++) {
      Expr<F32> distance = pow(x.minus(state.get(0)), 2).dividedBy(state.get(1)).sumAlong(2);
      Expr<F32> density =
          distance.plus(log(state.get(1)).sumAlong(1)).times(-0.5).plus(log(state.get(2)));
      Expr<F32> total = density.logSumExpAlong(1);
      Expr<F32> share = exp(density.minus(total));
      Expr<F32> size = share.sumAlong(0);
      Expr<F32> mean = share.times(x).sumAlong(0).dividedBy(size);
      Expr<F32> variance =
          share.times(pow(x.minus(mean), 2)).sumAlong(0).dividedBy(size).plus(1e-6);
      state =
          p.evaluate(
              List.of(
                  mean.at(0, 0),
                  variance.at(0, 0),
                  size.at(0, 0).dividedBy(x.shape()[0]),
                  total.meanAll()));
    }
    return state.subList(3, 4);
  }
}
