package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.array.Keys;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Offsets;
import dev.culebra.internal.primitives.spi.PrimitiveBackend.Pairs;
import dev.culebra.internal.view.Strided;
import java.util.function.UnaryOperator;

/**
 * Sorts by an {@link Order}, made of the back ends' sort of integers, and for segments of merges.
 */
final class RadixSorts {
  private RadixSorts() {}

  static void sort(Work work, Pairs in, Order order, Pairs out) {
    Strided keys = in.keys();
    int endBit = order.endBit(keys.kind());
    Strided values = Elements.bits(in.values());
    Strided valuesOut = Elements.bits(out.values());
    if (keys.length() == 0) {
      return;
    }
    boolean floats = !keys.kind().isIntegral();
    Strided keysOut = out.keys();
    if (floats) {
      ElementKind signed = keys.kind() == ElementKind.F32 ? ElementKind.I32 : ElementKind.I64;
      keysOut = keysOut.as(signed);
      work.transform(encoder(keys.kind(), signed), keysOut, keys.as(signed));
      keys = keysOut;
    }
    // A back end sorts both in place, or neither.
    if (values.isPresent() && keys.isSameView(keysOut) != values.isSameView(valuesOut)) {
      if (keys.isSameView(keysOut)) {
        work.copy(values, valuesOut);
      } else {
        work.copy(keys, keysOut);
      }
      keys = keysOut;
      values = valuesOut;
    }
    work.backend.radixSort(
        new Pairs(keys, values),
        new Pairs(keysOut, valuesOut),
        order.descending,
        order.beginBit,
        endBit);
    if (floats) {
      work.transform(
          Program.unary(keysOut.kind(), key -> Keys.valueOf(key, in.keys().kind()).as(key.kind())),
          keysOut,
          keysOut);
    }
  }

  /**
   * The vendors take the two zeros as equal and order NaNs by their bits, so floats go as integers.
   */
  private static Program encoder(ElementKind real, ElementKind signed) {
    Node nan = Node.constant(signed, Elements.of(real, Double.NaN));
    return Program.unary(signed, bits -> Keys.of(bits.as(real), true).apply(Op.MIN, nan));
  }

  /**
   * Merges need one spare copy of the data, where a radix sort would need each key's segment too.
   */
  static void sortSegments(Work work, Pairs data, Segments segments, Order order) {
    Program less = comparator(data.keys().kind(), order);
    Offsets offsets = segments.offsets(work);
    if (offsets.longest() > 1) {
      work.backend.mergeSort(data, less, offsets);
    }
  }

  private static Program comparator(ElementKind kind, Order order) {
    long mask = -1L >>> (Long.SIZE - order.endBit(kind)) & -1L << order.beginBit;
    UnaryOperator<Node> key =
        a -> kind.isIntegral() ? a.apply(Op.AND, a.constant(Elements.wrap(kind, mask))) : a;
    return Program.binary(
        kind,
        (a, b) ->
            key.apply(order.descending ? b : a)
                .compare(Op.SORTS_BEFORE, key.apply(order.descending ? a : b)));
  }
}
