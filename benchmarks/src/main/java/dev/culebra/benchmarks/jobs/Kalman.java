package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.Scope;
import dev.culebra.primitives.Expr;
import java.util.List;

/** Ten steps of many Kalman filters, each with 6 states and 3 measurements. */
public final class Kalman extends Job {

  private final DeviceArray<F64> z = load("kalman_z", F64.TYPE);
  private final Expr<F64> eye = identity(F64.TYPE, 6);
  private final DeviceArray<F64> f =
      p.evaluate(Expr.index(0, 6, 6).plus(3).equalTo(Expr.index(1, 6, 6)).select(0.1, eye));
  private final DeviceArray<F64> h = p.evaluate(eye.slice(0, 0, 3));

  public Kalman(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Expr<F64> zero = Expr.constant(F64.TYPE, 0).broadcast(z.shape()[0], 6, 1);
    List<DeviceArray<F64>> state = p.evaluate(List.of(zero, zero.plus(eye)));
    for (int step = 0; step < 10; step++) {
      step(state.getFirst(), state.getLast());
    }
    return state.subList(0, 1);
  }

  private void step(DeviceArray<F64> mean, DeviceArray<F64> covariance) {
    try (Scope _ = stream.scope()) {
      Expr<F64> x = Expr.of(f).matmul(mean);
      Expr<F64> spread =
          Expr.of(f).matmul(covariance).matmul(f.permute(1, 0)).plus(eye.times(0.01));
      Expr<F64> seen = Expr.of(h).matmul(spread);
      List<DeviceArray<F64>> own =
          p.evaluate(
              List.of(
                  seen.matmul(h.permute(1, 0)).plus(identity(F64.TYPE, 3).times(0.5)),
                  seen,
                  spread,
                  x));
      Expr<F64> gain = Expr.of(stream.linalg().solve(own.get(0), own.get(1))).transposed();
      p.evaluate(
          gain.matmul(Expr.of(z).minus(Expr.of(h).matmul(own.get(3)))).plus(own.get(3)).into(mean),
          Expr.of(own.get(2)).minus(gain.matmul(own.get(1))).into(covariance));
    }
  }
}
