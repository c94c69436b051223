package dev.culebra.benchmarks.jobs;

import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.primitives.Expr;
import java.util.List;

/** 100 steps of the heat equation, or a 5 × 5 filter, on an image. */
public final class Stencil extends Job {

  private final DeviceArray<F32> image = load("image", F32.TYPE);
  private final DeviceArray<F32> weights =
      p.evaluate(Expr.index(0, 25).plus(1).cast(F32.TYPE).dividedBy(625).reshape(5, 5));

  public Stencil(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    if (form.equals("filter")) {
      return List.of(
          p.evaluate(Expr.of(image).windows(0, 5).windows(1, 5).times(weights).sumAlong(2, 3)));
    }
    List<DeviceArray<F32>> both = p.evaluate(List.of(image, image));
    for (int step = 0; step < 100; step++) {
      DeviceArray<F32> a = both.get(step % 2);
      Expr<F32> around =
          Expr.of(inner(a, 0, 1)).plus(inner(a, 2, 1)).plus(inner(a, 1, 0)).plus(inner(a, 1, 2));
      p.evaluate(
          Expr.of(inner(a, 1, 1)).times(0.2).plus(around.times(0.2)),
          inner(both.get(1 - step % 2), 1, 1));
    }
    return both.subList(0, 1);
  }

  private static DeviceArray<F32> inner(DeviceArray<F32> a, int row, int column) {
    return a.slice(0, row, a.shape()[0] - 2).slice(1, column, a.shape()[1] - 2);
  }
}
