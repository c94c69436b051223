package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.pow;
import static dev.culebra.primitives.Maths.sqrt;

import dev.culebra.DeviceArray;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Order;
import java.util.List;

/** Statistics of daily returns, days by assets, some of which are missing. */
public final class Panel extends Job {

  private static final int WINDOW = 60;

  private final Expr<F64> x = Expr.of(load("panel", F64.TYPE));
  private final Expr<F64> zeroed = x.isNaN().select(0, x);
  private final Expr<F64> known = x.isNaN().not().cast(F64.TYPE);

  public Panel(Place place) {
    super(place);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    List<String> all =
        List.of("quantiles", "ranks", "deviation", "maximum", "drawdown", "covariance", "average");
    return (form.equals("whole") ? all : List.of(form))
        .stream().map(part -> p.evaluate(statistic(part))).toList();
  }

  private Expr<F64> statistic(String name) {
    return switch (name) {
      case "quantiles" -> x.skippingNaN().quantileAlong(1, 0.05, 0.5, 0.95);
      case "ranks" -> {
        Expr<I64> rank = x.argsortAlong(1, Order.ASCENDING).argsortAlong(1, Order.ASCENDING);
        yield x.isNaN().select(x, rank.cast(F64.TYPE).dividedBy(known.sumAlong(1)));
      }
      case "deviation" ->
          sqrt(corrected(rolling(zeroed.times(zeroed)), pow(rolling(zeroed), 2), rolling(known)));
      case "maximum" ->
          x.isNaN().select(Double.NEGATIVE_INFINITY, x).windows(0, WINDOW).maxAlong(2);
      case "drawdown" -> {
        Expr<F64> level = zeroed.cumulativeSumAlong(0);
        yield level.scanAlong(0, Double.NEGATIVE_INFINITY, Expr::max).minus(level).maxAlong(0);
      }
      case "covariance" -> {
        Expr<F64> sums = zeroed.transposed().matmul(known);
        yield corrected(
            zeroed.transposed().matmul(zeroed),
            sums.times(sums.transposed()),
            known.transposed().matmul(known));
      }
      default ->
          x.slice(0, 1, x.shape()[0] - 1)
              .recurAlong(
                  0,
                  0,
                  (before, now) ->
                      now.isNaN()
                          .select(before, before.times(0.94).plus(now.times(0.06).times(now))));
    };
  }

  private static Expr<F64> rolling(Expr<F64> terms) {
    Expr<F64> sums = terms.cumulativeSumAlong(0);
    long length = sums.shape()[0] - WINDOW;
    return sums.slice(0, WINDOW, length).minus(sums.slice(0, 0, length));
  }

  private static Expr<F64> corrected(Expr<F64> products, Expr<F64> ofSums, Expr<F64> count) {
    return products.minus(ofSums.dividedBy(count)).dividedBy(count.minus(1));
  }
}
