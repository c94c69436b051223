package dev.culebra.primitives;

import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Strided;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The primitives that give running totals. */
record Scans(DeviceStream stream) {
  /** What a scan begins with: a number, a scalar on the device, or its first element. */
  record Start(@Nullable Number number, @Nullable DeviceScalar<?> scalar, boolean exclusive) {
    static final Start FIRST = new Start(null, null, false);

    static Start of(Number number, boolean exclusive) {
      return new Start(Objects.requireNonNull(number, "initial"), null, exclusive);
    }

    static Start of(DeviceScalar<?> scalar, boolean exclusive) {
      return new Start(null, Objects.requireNonNull(scalar, "initial"), exclusive);
    }

    /**
     * The scalar may lie in the output, as when a long scan carries its total from piece to piece.
     */
    private Seed seed(Operands on, DeviceVector<?> out) {
      if (scalar != null) {
        return new Seed(
            true,
            (Checks.overlap(scalar, out)
                    ? Moves.copyOf(on.call, on.packed(scalar))
                    : on.packed(scalar))
                .address(),
            0,
            exclusive);
      }
      return number == null
          ? Seed.NONE
          : new Seed(true, 0, Elements.of(out.type().kind(), number), exclusive);
    }
  }

  /** {@return the operator of the named sums, which add narrow integers in 64 bits} */
  static Program sum(DeviceVector<?> in) {
    ElementKind kind = in.type().kind();
    return Program.operator(
        kind.isIntegral() && kind.byteSize() < Long.BYTES ? ElementKind.I64 : kind, Op.ADD);
  }

  void whole(DeviceVector<?> in, Start start, Program operator, DeviceVector<?> out) {
    Checks.inPlaceOrDisjoint("out", out, in);
    Operands.run(
        stream,
        Operands.of(in, start.scalar),
        Operands.of(out),
        on -> {
          Seed seed = start.seed(on, out);
          if (in.length() > 0) {
            on.backend.scan(on.packed(in), operator.reportingTo(on.call), seed, on.packed(out));
          }
        });
  }

  void byKey(
      DeviceVector<?> keys,
      DeviceVector<?> in,
      Start start,
      Program operator,
      DeviceVector<?> out) {
    Checks.length("keys", keys, in.length());
    Checks.disjoint("out", out, keys);
    runs(keys, on -> on.packed(keys), in, start, operator, out);
  }

  void bySegment(
      DeviceVector<?> in, Segments segments, Start start, Program operator, DeviceVector<?> out) {
    Checks.length("in", in, segments.elementCount());
    runs(segments.bounds, segments::ids, in, start, operator, out);
  }

  /** The keys are made of {@code marks}. */
  private void runs(
      DeviceVector<?> marks,
      Function<Operands, Strided> keys,
      DeviceVector<?> in,
      Start start,
      Program operator,
      DeviceVector<?> out) {
    boolean inPlace = Checks.inPlaceOrDisjoint("out", out, in);
    Operands.run(
        stream,
        Operands.of(marks, in, start.scalar),
        Operands.of(out),
        on -> {
          Seed seed = start.seed(on, out);
          if (in.length() > 0) {
            Strided source =
                inPlace && seed.exclusive() ? Moves.copyOf(on.call, Strided.of(in)) : on.packed(in);
            on.backend.scanByKey(
                keys.apply(on), source, operator.reportingTo(on.call), seed, on.packed(out));
          }
        });
  }
}
