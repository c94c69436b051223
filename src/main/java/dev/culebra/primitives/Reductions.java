package dev.culebra.primitives;

import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.I64;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** The primitives that fold runs and segments. */
record Reductions(DeviceStream stream) {
  /** With no values, each element counts as 1. */
  void byKey(
      DeviceVector<?> keys,
      @Nullable DeviceVector<?> values,
      Program operator,
      DeviceVector<?> keysOut,
      DeviceVector<?> out,
      DeviceScalar<I64> count) {
    if (values != null) {
      Checks.length("values", values, keys.length());
      Checks.disjoint("values", values, keysOut, out, count);
    }
    Checks.room("keysOut", keysOut, keys.length());
    Checks.room("the second output", out, keys.length());
    Checks.disjoint("keys", keys, keysOut, out, count);
    Checks.disjoint("keysOut", keysOut, out, count);
    Checks.disjoint("count", count, out);
    Operands.run(
        stream,
        Operands.of(keys, values),
        Operands.of(keysOut, out, count),
        on -> {
          if (keys.length() == 0) {
            Moves.fill(on.call, Region.of(count), Bits.ZERO);
            return;
          }
          Strided in =
              values != null
                  ? on.packed(values)
                  : on.stored(Node.constant(out.type().kind(), 1), 1).repeat(keys.length());
          on.backend.reduceByKey(
              on.packed(keys),
              in,
              operator.reportingTo(on.call),
              on.packed(keysOut),
              on.packed(out),
              on.packed(count));
        });
  }

  void bySegment(
      DeviceVector<?> in,
      Segments segments,
      Number initial,
      Program operator,
      DeviceVector<?> out) {
    Checks.length("in", in, segments.elementCount());
    Checks.length("out", out, segments.count());
    Checks.disjoint("out", out, in);
    long start = Elements.of(in.type().kind(), initial);
    Operands.run(
        stream,
        Operands.of(in, segments.bounds),
        Operands.of(out),
        on -> {
          if (out.length() > 0) {
            on.backend.segmentedReduce(
                on.packed(in),
                segments.offsets(),
                operator.reportingTo(on.call),
                start,
                on.packed(out));
          }
        });
  }
}
