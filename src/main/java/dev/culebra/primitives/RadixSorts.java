package dev.culebra.primitives;

import dev.culebra.ElementKind;
import dev.culebra.internal.primitives.Lanes;
import dev.culebra.internal.primitives.Node;
import dev.culebra.internal.primitives.Op;
import dev.culebra.internal.primitives.PrimitiveBackend.Pairs;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Span;
import java.util.List;

/** Sorts of floats, of indices and of segments, all made of the back ends' sort of integers. */
final class RadixSorts {
  private RadixSorts() {}

  static void sort(Work work, Pairs in, Order order, Pairs out) {
    Span keys = in.keys();
    int endBit = order.endBit(keys.kind());
    Span values = in.values().bits();
    Span valuesOut = out.values().bits();
    if (keys.length() == 0) {
      return;
    }
    boolean floats = !keys.kind().isIntegral();
    Span keysOut = out.keys();
    if (floats) {
      ElementKind signed = keys.kind() == ElementKind.F32 ? ElementKind.I32 : ElementKind.I64;
      keysOut = keysOut.as(signed);
      work.transform(encoder(keys.kind(), signed), keysOut, keys.as(signed));
      keys = keysOut;
    }
    // A back end sorts both in place, or neither.
    if (values.isPresent() && keys.equals(keysOut) != values.equals(valuesOut)) {
      if (keys.equals(keysOut)) {
        work.copy(values, valuesOut);
      } else {
        work.copy(keys, keysOut);
      }
      keys = keysOut;
      values = valuesOut;
    }
    work.backend.radixSort(
        keys, values, keysOut, valuesOut, order.descending, order.beginBit, endBit);
    if (floats) {
      work.transform(Program.unary(keysOut.kind(), RadixSorts::flipIfNegative), keysOut, keysOut);
    }
  }

  /**
   * The vendors take the two zeros as equal and order NaNs by their bits, so floats go as integers.
   */
  private static Program encoder(ElementKind real, ElementKind signed) {
    return Program.unary(
        signed,
        bits -> {
          Node magnitude = bits.apply(Op.AND, bits.constant(Lanes.greatest(signed)));
          Node isNaN = bits.constant(Lanes.greatest(real)).compare(Op.LESS, magnitude);
          return isNaN.select(bits.constant(Lanes.of(real, Double.NaN)), flipIfNegative(bits));
        });
  }

  private static Node flipIfNegative(Node bits) {
    Node flipped = bits.apply(Op.XOR, bits.constant(Lanes.greatest(bits.kind())));
    return bits.compare(Op.LESS, bits.constant(0)).select(flipped, bits);
  }

  /**
   * Sorts all keys, then stably by segment. Unlike a block for each segment, that suits any sizes.
   */
  static void sortSegments(Work work, Pairs data, Segments segments, Order order) {
    Span keys = data.keys();
    Span values = data.values().bits();
    Span positions = segments.positions(work);
    sort(
        work,
        new Pairs(keys, positions),
        order,
        new Pairs(work.backend.scratchLike(keys), positions));
    Pairs bySegment = new Pairs(segments.idsAt(work, positions), positions);
    int idBits = Long.SIZE - Long.numberOfLeadingZeros(segments.count() | 1);
    sort(work, bySegment, Order.ASCENDING.bits(0, idBits), bySegment);
    for (Span moved : List.of(keys.bits(), values)) {
      if (moved.length() > 0) {
        work.backend.gather(work.copyOf(moved), positions, moved);
      }
    }
  }
}
