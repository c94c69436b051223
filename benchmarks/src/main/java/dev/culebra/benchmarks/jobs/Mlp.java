package dev.culebra.benchmarks.jobs;

import static dev.culebra.primitives.Maths.exp;
import static dev.culebra.primitives.Maths.pow;
import static dev.culebra.primitives.Maths.sqrt;
import static dev.culebra.primitives.Maths.subtract;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceGraph;
import dev.culebra.DeviceScalar;
import dev.culebra.F32;
import dev.culebra.I64;
import dev.culebra.primitives.Assignment;
import dev.culebra.primitives.Condition;
import dev.culebra.primitives.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Trains a network of two layers with Adam, as plain calls or as a graph. */
public final class Mlp extends Job {

  private final Expr<F32> x = Expr.of(load("mlp_x", F32.TYPE));
  private final Expr<I64> y = Expr.of(load("mlp_y", I64.TYPE));
  private final Expr<I64> order = Expr.of(load("mlp_order", I64.TYPE));
  private final List<DeviceArray<F32>> start =
      Stream.of("w1", "b1", "w2", "b2").map(name -> load("mlp_" + name, F32.TYPE)).toList();
  private final List<DeviceArray<F32>> w = p.evaluate(start);

  /** For each of the weights, the running mean of their gradients and of those's squares. */
  private final List<DeviceArray<F32>> moments =
      p.evaluate(start.stream().map(own -> Expr.stack(0, own, own)).toList());

  private final DeviceScalar<I64> taken = stream.scalar(I64.TYPE);
  private final DeviceScalar<F32> loss = stream.scalar(F32.TYPE);
  private final Assignment[] step = step();
  private final DeviceGraph graph = stream.capture(() -> p.evaluate(step));

  public Mlp(Place place) {
    super(place);
  }

  private Assignment[] step() {
    Expr<I64> rows = order.take(0, taken);
    Expr<F32> batch = x.take(0, rows);
    Expr<F32> hidden = batch.matmul(w.get(0)).plus(w.get(1)).max(0);
    Expr<F32> logits = hidden.matmul(w.get(2)).plus(w.get(3));
    Expr<F32> logs = logits.minus(logits.logSumExpAlong(1));
    Condition isLabel = Expr.index(1, logs.shape()).equalTo(y.take(0, rows).reshape(-1, 1));
    Expr<F32> outer = exp(logs).minus(isLabel.cast(F32.TYPE)).dividedBy(rows.shape()[0]);
    Expr<F32> inner = hidden.greaterThan(0).select(outer.matmul(w.get(2).permute(1, 0)), 0);
    List<Expr<F32>> gradients =
        List.of(
            batch.transposed().matmul(inner),
            inner.sumAlong(0),
            hidden.transposed().matmul(outer),
            outer.sumAlong(0));
    Expr<I64> count = Expr.of(taken).plus(1);
    List<Assignment> all =
        new ArrayList<>(
            List.of(count.into(taken), logs.where(isLabel).meanAll().negate().into(loss)));
    for (int i = 0; i < w.size(); i++) {
      Expr<F32> mean =
          Expr.of(moments.get(i).at(0, 0)).times(0.9).plus(gradients.get(i).times(0.1));
      Expr<F32> square =
          Expr.of(moments.get(i).at(0, 1)).times(0.999).plus(pow(gradients.get(i), 2).times(0.001));
      Expr<F32> size =
          sqrt(square.dividedBy(subtract(1, pow(0.999, count.cast(F32.TYPE))))).plus(1e-8);
      Expr<F32> change =
          mean.dividedBy(subtract(1, pow(0.9, count.cast(F32.TYPE)))).dividedBy(size);
      all.addAll(
          List.of(
              mean.into(moments.get(i).at(0, 0)),
              square.into(moments.get(i).at(0, 1)),
              Expr.of(w.get(i)).minus(change.times(1e-3)).into(w.get(i))));
    }
    return all.toArray(Assignment[]::new);
  }

  @Override
  public List<? extends DeviceArray<?>> run(String form) {
    stream.fill(taken, 0);
    for (int i = 0; i < w.size(); i++) {
      stream.copy(start.get(i), w.get(i));
      stream.fill(moments.get(i), 0);
    }
    Runnable once = form.equals("graph") ? graph::launch : () -> p.evaluate(step);
    LongStream.range(0, order.shape()[0]).forEach(_ -> once.run());
    return List.of(loss);
  }
}
