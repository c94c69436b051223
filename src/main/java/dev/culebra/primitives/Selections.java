package dev.culebra.primitives;

import dev.culebra.DeviceScalar;
import dev.culebra.DeviceStream;
import dev.culebra.DeviceVector;
import dev.culebra.ElementKind;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.simplify.Guards;
import dev.culebra.internal.view.Checks;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The primitives that keep some elements, or group them. Each marks its elements first, with a
 * byte.
 */
record Selections(DeviceStream stream) {
  /** Stands for any mark but 0. */
  private static final int MARKED = -1;

  <T extends Ordered> void select(
      DeviceVector<T> in,
      Function<Expr<T>, Condition> predicate,
      DeviceVector<T> out,
      DeviceScalar<I64> count) {
    check(in, out, count);
    Expr<T> element = Expr.of(in);
    Node test = predicate.apply(element).node;
    // A test of the element alone needs no marks.
    Program alone = in.length() == 0 ? null : Program.tryOf(Guards.resolve(test), element.node);
    Operands.run(
        stream,
        Operands.of(in),
        Operands.of(out, count),
        on -> {
          if (alone != null) {
            on.backend.selectIf(
                on.packed(in), alone.reportingTo(on.call), on.packed(out), on.packed(count));
          } else {
            copyMarked(
                on, in, on.stored(test, in.length()), MARKED, Strided.NONE, out, on.packed(count));
          }
        });
  }

  /** With {@code keepsRest}, the other elements follow. */
  void byFlags(
      DeviceVector<?> in,
      DeviceVector<?> flags,
      DeviceVector<?> out,
      DeviceScalar<I64> count,
      boolean keepsRest) {
    Checks.length("in", in, flags.length());
    Checks.disjoint("flags", flags, out, count);
    Node flag = Layouts.view(Region.of(flags));
    byMarks(
        in,
        flags,
        on ->
            flag.kind().byteSize() == 1
                ? on.packed(flags)
                : on.stored(flag.compare(Op.EQUAL, flag.literal(0)).not(), in.length()),
        out,
        count,
        keepsRest);
  }

  void partition(DeviceVector<?> in, Node test, DeviceVector<?> out, DeviceScalar<I64> count) {
    byMarks(in, null, on -> on.stored(test, in.length()), out, count, true);
  }

  private void byMarks(
      DeviceVector<?> in,
      @Nullable DeviceVector<?> flags,
      Function<Operands, Strided> marker,
      DeviceVector<?> out,
      DeviceScalar<I64> count,
      boolean keepsRest) {
    if (keepsRest) {
      Checks.length("out", out, in.length());
    }
    check(in, out, count);
    Operands.run(
        stream,
        Operands.of(in, flags),
        Operands.of(out, count),
        on -> {
          Strided marks = marker.apply(on);
          copyMarked(on, in, marks, MARKED, Strided.NONE, out, on.packed(count));
          if (keepsRest) {
            // The vendors' partitions write the rejected elements backwards, so each part is a
            // selection.
            copyMarked(
                on, in, marks, 0, on.packed(count), out, on.backend.scratch(ElementKind.I64, 1));
          }
        });
  }

  void unique(DeviceVector<?> in, DeviceVector<?> out, DeviceScalar<I64> count) {
    byMarks(in, null, on -> runStarts(on, in), out, count, false);
  }

  void uniqueByKey(
      DeviceVector<?> keys,
      DeviceVector<?> values,
      DeviceVector<?> keysOut,
      DeviceVector<?> valuesOut,
      DeviceScalar<I64> count) {
    Checks.length("values", values, keys.length());
    Checks.room("keysOut", keysOut, keys.length());
    Checks.disjoint("keysOut", keysOut, keys, values, valuesOut, count);
    Checks.disjoint("keys", keys, valuesOut, count);
    check(values, valuesOut, count);
    Operands.run(
        stream,
        Operands.of(keys, values),
        Operands.of(keysOut, valuesOut, count),
        on -> {
          Strided starts = runStarts(on, keys);
          copyMarked(on, values, starts, MARKED, Strided.NONE, valuesOut, on.packed(count));
          copyMarked(on, keys, starts, MARKED, Strided.NONE, keysOut, on.packed(count));
        });
  }

  void threeWay(
      DeviceVector<?> in,
      Node first,
      Node second,
      DeviceVector<?> out,
      DeviceScalar<I64> firstCount,
      DeviceScalar<I64> secondCount) {
    Checks.length("out", out, in.length());
    Checks.disjoint("out", out, in, firstCount, secondCount);
    Checks.disjoint("firstCount", firstCount, in, secondCount);
    Checks.disjoint("secondCount", secondCount, in);
    Operands.run(
        stream,
        Operands.of(in),
        Operands.of(out, firstCount, secondCount),
        on -> {
          Strided parts = on.stored(first.select(first.literal(2), second), in.length());
          copyMarked(on, in, parts, 2, Strided.NONE, out, on.packed(firstCount));
          copyMarked(on, in, parts, 1, on.packed(firstCount), out, on.packed(secondCount));
          Strided both = on.stored(Expr.of(firstCount).plus(Expr.of(secondCount)).node, 1);
          copyMarked(on, in, parts, 0, both, out, on.backend.scratchLike(both));
        });
  }

  private static Strided runStarts(Operands on, DeviceVector<?> keys) {
    Strided marks = on.backend.scratch(ElementKind.U8, keys.length());
    if (keys.length() > 0) {
      Node before = Operands.shifted(keys, false);
      Node own = Operands.shifted(keys, true);
      Moves.fill(on.call, marks.slice(0, 1), new Bits(1, 0));
      Evaluation.store(
          on.call,
          before.compare(Op.SORTS_BEFORE, own).apply(Op.OR, own.compare(Op.SORTS_BEFORE, before)),
          Region.of(marks.slice(1, own.count())));
    }
    return marks;
  }

  private static void check(DeviceVector<?> in, DeviceVector<?> out, DeviceScalar<I64> count) {
    Checks.room("out", out, in.length());
    Checks.disjoint("out", out, in, count);
    Checks.disjoint("count", count, in);
  }

  private static void copyMarked(
      Operands on,
      DeviceVector<?> in,
      Strided marks,
      int wanted,
      Strided start,
      DeviceVector<?> out,
      Strided count) {
    Strided source = on.packed(in).asBits();
    if (in.length() == 0) {
      Moves.fill(on.call, count, Bits.ZERO);
    } else {
      on.backend.select(source, marks, wanted, start, on.packed(out).asBits(), count);
    }
  }
}
