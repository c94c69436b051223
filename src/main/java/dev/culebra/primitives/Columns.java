package dev.culebra.primitives;

import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.ElementKind;
import dev.culebra.F64;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.formula.Ranked;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.primitives.PrimitiveFamily;
import dev.culebra.internal.primitives.RowSort;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import dev.culebra.internal.view.Strided;

/** The primitives that filter, code and count a table's columns, into new arrays. */
record Columns(DeviceStream stream) {
  Selection filter(Condition condition) {
    // A row's verdict, such as anyAlong(1), picks rows.
    long[] shape = Layouts.withoutKept(condition.node).shape();
    return Results.of(
        stream,
        results -> {
          try (Call call = Call.begin(stream)) {
            call.refuseCapture("filter");
            Primitives p = stream.primitives();
            DeviceBuffer<U8> marks = call.temporary(U8.TYPE, Shapes.count(shape));
            DeviceBuffer<I64> all = call.temporary(I64.TYPE, marks.length());
            DeviceBuffer<I64> count = call.temporary(I64.TYPE, 1);
            Condition flat = condition.reshape(-1);
            p.evaluate(
                flat.cast(U8.TYPE).into(marks),
                Expr.index(0, marks.length()).into(all),
                flat.countAll().into(count));
            DeviceBuffer<I64> kept = results.array(I64.TYPE, stream.download(count)[0]).asBuffer();
            if (kept.length() > 0) {
              PrimitiveFamily.on(call)
                  .select(
                      Strided.of(all).asBits(),
                      Strided.of(marks),
                      -1,
                      Strided.NONE,
                      Strided.write(call, kept).asBits(),
                      Strided.of(count));
            }
            return new Selection(kept, shape);
          }
        });
  }

  <T extends Ordered> Distinct<T> distinct(Expr<T> given) {
    long length = given.node.count();
    Ranked ranked = RowSort.of(Layouts.reshape(Rankings.equalityKeys(given.node), length));
    return Results.of(
        stream,
        results -> {
          try (Call call = Call.begin(stream)) {
            call.refuseCapture("distinct");
            Primitives p = stream.primitives();
            DeviceBuffer<I64> sorted = call.temporary(I64.TYPE, length);
            DeviceBuffer<I64> origins = call.temporary(I64.TYPE, length);
            p.evaluate(
                new Expr<I64>(ranked.keys().cast(ElementKind.I64)).into(sorted),
                new Expr<I64>(ranked.indices()).into(origins));
            Condition startsRun =
                Expr.of(sorted).roll(0, 1).notEqualTo(sorted).or(Expr.index(0, length).equalTo(0));
            try (Selection starts = filter(startsRun)) {
              DeviceBuffer<I64> first = starts.positions();
              Distinct<T> found =
                  new Distinct<>(
                      results.like(given, first.length()).asBuffer(),
                      results.array(I64.TYPE, given.shape()),
                      results.array(I64.TYPE, first.length()).asBuffer());
              Node keys = starts.of(sorted).node.cast(ranked.keys().kind());
              Expr<I64> next = Expr.of(first).roll(0, -1);
              p.evaluate(
                  new Expr<T>(Keys.valueOf(keys, given.node.kind())).into(found.keys()),
                  next.equalTo(0).select(length, next).minus(first).into(found.counts()));
              p.evaluate(startsRun.cast(I64.TYPE).scanAlong(0, -1, Expr::plus), sorted);
              p.scatterInRange(sorted, origins, found.codes().asBuffer());
              return found;
            }
          }
        });
  }

  Histogram histogram(Expr<F64> samples, int bins) {
    if (bins < 1) {
      throw new IllegalArgumentException("a histogram cannot have " + bins + " bins");
    }
    Node position = Layouts.positions(samples.shape(), Axes.ALL);
    Expr<F64> finite =
        new Expr<>(
            RuntimeChecks.check(
                QueuedError.SAMPLE, samples.node, samples.isFinite().not().node, position, -1));
    // NumPy's ranges for no samples, and for equal ones.
    Expr<F64> range =
        samples.node.count() == 0
            ? Expr.index(0, 2).cast(F64.TYPE)
            : Expr.concat(0, finite.minAll(), finite.maxAll());
    Expr<F64> margin =
        range
            .at(0, 0)
            .equalTo(range.at(0, 1))
            .select(range.at(0, 0).abs().times(0x1p-40).max(0.5), 0);
    Expr<F64> lower = range.at(0, 0).minus(margin);
    Expr<F64> upper = range.at(0, 1).plus(margin);
    Expr<F64> number = Expr.index(0, bins + 1L).cast(F64.TYPE);
    // In halves, since the whole width may overflow.
    Expr<F64> halfStep = upper.times(0.5).minus(lower.times(0.5)).dividedBy(bins);
    Expr<F64> edge = number.times(halfStep).plus(lower.times(0.5)).times(2);
    return Results.of(
        stream,
        results -> {
          Primitives p = stream.primitives();
          DeviceBuffer<F64> edges = results.array(F64.TYPE, bins + 1L).asBuffer();
          DeviceBuffer<I64> counts = results.array(I64.TYPE, bins).asBuffer();
          p.evaluate(number.equalTo(bins).select(upper, edge), edges);
          p.aggregateByIndex(binOf(samples, edges), Aggregate.count(counts));
          return new Histogram(counts, edges);
        });
  }

  /** The quotient is rounded, so the edges have the last word. */
  private static Expr<I64> binOf(Expr<F64> sample, DeviceBuffer<F64> edges) {
    long last = edges.length() - 2;
    Expr<F64> halves = Expr.of(edges).times(0.5);
    Expr<F64> share =
        sample
            .times(0.5)
            .minus(halves.at(0, 0))
            .dividedBy(halves.at(0, last + 1).minus(halves.at(0, 0)));
    Expr<I64> guess = share.times(last + 1).cast(I64.TYPE).max(0).min(last);
    return guess
        .minus(sample.lessThan(Expr.of(edges).take(0, guess)).cast(I64.TYPE))
        .plus(sample.atLeast(Expr.of(edges).take(0, guess.plus(1))).cast(I64.TYPE))
        .max(0)
        .min(last);
  }
}
