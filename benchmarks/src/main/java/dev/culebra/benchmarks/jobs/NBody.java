package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.sqrt;

import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.primitives.Expr;
import java.util.List;

/** Each body's acceleration, from all pairs. */
public final class NBody extends Job {

  private final Expr<F32> bodies = Expr.of(load("bodies", F32.TYPE));

  public NBody(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Expr<F32> gap = bodies.minus(bodies.reshape(-1, 1, 3));
    Expr<F32> square = gap.times(gap).sumAlong(2).plus(0.01);
    return List.of(p.evaluate(gap.dividedBy(square.times(sqrt(square))).sumAlong(1)));
  }
}
