package dev.culebra.primitives;

import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I64;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Bins;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Search;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;

/** The primitives that find where elements fall among others: searches and histograms. */
record Searches(DeviceStream stream) {
  void search(DeviceVector<?> sorted, DeviceVector<?> queries, Search search, DeviceVector<?> out) {
    Checks.inPlaceOrDisjoint("out", out, queries);
    Checks.disjoint("out", out, sorted);
    Checks.canHold("out", out, search == Search.CONTAINS ? 1 : sorted.length());
    Operands.run(
        stream,
        Operands.of(sorted, queries),
        Operands.of(out),
        on -> {
          if (out.length() > 0) {
            on.backend.search(on.packed(sorted), on.packed(queries), search, on.packed(out));
          }
        });
  }

  void histogramEven(
      DeviceVector<?> samples, int channels, double lower, double upper, DeviceVector<I64> counts) {
    int bins = binCount(samples, channels, counts);
    if (!(lower < upper && Double.isFinite((upper - lower) * bins))) {
      throw new IllegalArgumentException(
          "no bins of finite width lie between " + lower + " and " + upper);
    }
    Operands.run(
        stream,
        Operands.of(samples),
        Operands.of(counts),
        on -> count(on, samples, channels, new Bins(bins, Strided.NONE, lower, upper), counts));
  }

  void histogram(
      DeviceVector<?> samples, int channels, DeviceVector<?> edges, DeviceVector<I64> counts) {
    int bins = binCount(samples, channels, counts);
    Checks.length("edges", edges, bins + 1L);
    Checks.disjoint("counts", counts, edges);
    Operands.run(
        stream,
        Operands.of(samples, edges),
        Operands.of(counts),
        on -> {
          Node fall =
              Operands.firstOrLength(
                  Operands.shifted(edges, false)
                      .compare(Op.LESS_OR_EQUAL, Operands.shifted(edges, true))
                      .not());
          on.stored(
              RuntimeChecks.check(QueuedError.EDGES, fall, Layouts.isBelow(fall, bins), fall, -1),
              1);
          if (!on.call.isCapturing()) {
            on.call.throwQueuedError();
          }
          count(on, samples, channels, new Bins(bins, on.packed(edges), 0, 0), counts);
        });
  }

  private static int binCount(DeviceVector<?> samples, int channels, DeviceVector<I64> counts) {
    if (channels < 1 || samples.length() % channels != 0 || counts.length() % channels != 0) {
      throw new IllegalArgumentException(
          samples.length()
              + " samples and "
              + counts.length()
              + " counts do not make "
              + channels
              + " channels");
    }
    if (counts.length() == 0 || counts.length() > 1 << 30) {
      throw new IllegalArgumentException(
          "a histogram has 1 to 2^30 counts, not " + counts.length());
    }
    Checks.disjoint("counts", counts, samples);
    return (int) (counts.length() / channels);
  }

  private static void count(
      Operands on, DeviceVector<?> samples, int channels, Bins bins, DeviceVector<I64> counts) {
    Moves.fill(on.call, on.packed(counts), Bits.ZERO);
    if (samples.length() > 0) {
      on.backend.histogram(Strided.of(samples), channels, bins, on.packed(counts));
    }
  }
}
