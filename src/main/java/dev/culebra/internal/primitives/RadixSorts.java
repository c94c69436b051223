package dev.culebra.internal.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.formula.graph.Keys;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.function.UnaryOperator;

/** Sorts keys of any type by the back ends' sort of integers. */
public final class RadixSorts {
  /** The bits that keys are sorted by. */
  public record Digits(boolean descending, int beginBit, int endBit) {
    /** {@return the same order, for a merge} */
    public Program comparator(ElementKind kind) {
      long mask = -1L >>> (Long.SIZE - endBit) & -1L << beginBit;
      UnaryOperator<Node> key =
          a -> kind.isIntegral() ? a.apply(Op.AND, a.constant(Elements.wrap(kind, mask))) : a;
      return Program.binary(
          kind,
          (a, b) ->
              key.apply(descending ? b : a)
                  .compare(Op.SORTS_BEFORE, key.apply(descending ? a : b)));
    }
  }

  private RadixSorts() {}

  /** Keys and values may each be in place or not. */
  public static void sort(Call call, Pairs in, Digits digits, Pairs out) {
    ElementKind kind = in.keys().kind();
    if (in.keys().length() == 0) {
      return;
    }
    Strided keys = in.keys();
    Strided values = in.values();
    Strided keysOut = out.keys();
    if (!kind.isIntegral()) {
      // The vendors take the two zeros as equal and order NaNs by their bits, so floats go as
      // integers.
      keysOut = keysOut.as(Keys.kindFor(kind));
      Node key = Keys.of(Layouts.view(Region.of(keys)), true);
      Evaluation.store(
          call, key.apply(Op.MIN, key.literal(Elements.of(kind, Double.NaN))), Region.of(keysOut));
      keys = keysOut;
    }
    // A back end sorts both in place, or neither.
    if (values.isPresent() && keys.isSameView(keysOut) != values.isSameView(out.values())) {
      Moves.copy(call, keys, keysOut);
      Moves.copy(call, values, out.values());
      keys = keysOut;
      values = out.values();
    }
    PrimitiveFamily.on(call)
        .radixSort(
            new Pairs(keys, values),
            new Pairs(keysOut, out.values()),
            digits.descending,
            digits.beginBit,
            digits.endBit);
    if (!kind.isIntegral()) {
      Evaluation.store(
          call, Keys.valueOf(Layouts.view(Region.of(keysOut)), kind), Region.of(out.keys()));
    }
  }
}
