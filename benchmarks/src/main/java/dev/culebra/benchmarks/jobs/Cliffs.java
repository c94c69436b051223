package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.exp;
import static dev.culebra.primitives.Maths.pow;
import static dev.culebra.primitives.Maths.sqrt;

import dev.culebra.DeviceArray;
import dev.culebra.F32;
import dev.culebra.I64;
import dev.culebra.primitives.Expr;
import java.util.List;

/** Short formulas over 2²⁶ floats, in the awkward shapes that real data has. */
public final class Cliffs extends Job {

  private static final long SIDE = 8192;

  private final Expr<F32> all = Expr.of(load("cliffs", F32.TYPE));
  private final DeviceArray<I64> ids = load("cliffs_ids", I64.TYPE);

  public Cliffs(Place place) {
    super(place);
  }

  private Expr<F32> rowsOf(long length) {
    return all.slice(0, 0, all.shape()[0] / length * length).reshape(-1, length);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    Expr<F32> x = rowsOf(SIDE);
    long pairs = all.shape()[0] - 1;
    return List.of(
        p.evaluate(
            switch (form) {
              case "plus" -> x.plus(1);
              case "transpose" -> x.transposed();
              case "symmetrise" -> x.plus(x.transposed());
              case "planes" ->
                  rowsOf(3 << 16).reshape(-1, 256, 256, 3).permute(0, 3, 1, 2).times(2);
              case "difference" -> all.slice(0, 1, pairs).minus(all.slice(0, 0, pairs));
              case "standardise" ->
                  rowsOf(13)
                      .minus(rowsOf(13).meanAlong(0))
                      .dividedBy(rowsOf(13).standardDeviationAlong(0));
              case "norm" -> sqrt(rowsOf(3).times(rowsOf(3)).sumAlong(1));
              case "down" -> x.cumulativeSumAlong(0);
              case "across" -> x.cumulativeSumAlong(1);
              case "square" -> pow(x, 2);
              case "embedding" -> rowsOf(128).take(0, ids);
              default -> softmax(rowsOf(Long.parseLong(form.substring("softmax".length()))));
            }));
  }

  private static Expr<F32> softmax(Expr<F32> x) {
    Expr<F32> e = exp(x.minus(x.maxAlong(1)));
    return e.dividedBy(e.sumAlong(1));
  }
}
