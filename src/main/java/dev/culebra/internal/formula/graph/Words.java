package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.view.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Elements of any type as unsigned integers, for formulas that only move them. {@code C128} has
 * two.
 */
public final class Words {
  private Words() {}

  public static int count(ElementKind kind) {
    return Math.ceilDiv(kind.byteSize(), Long.BYTES);
  }

  public static ElementKind kindFor(ElementKind kind) {
    return count(kind) > 1 ? ElementKind.U64 : Elements.unsigned(kind);
  }

  /** {@return outputs that set each word of a view's elements, by its number} */
  public static List<Output> write(IntFunction<Node> words, Region target) {
    List<Output> outputs = new ArrayList<>();
    for (int word = 0; word < count(target.kind()); word++) {
      outputs.add(
          Output.fitted(
              conjugatedAsIn(target, word, words.apply(word)),
              target.part(kindFor(target.kind()), word)));
    }
    return outputs;
  }

  public static Node read(Region view, int word) {
    return conjugatedAsIn(view, word, Layouts.view(view.part(kindFor(view.kind()), word)));
  }

  /** The imaginary part's sign is an element's last bit. */
  private static Node conjugatedAsIn(Region view, int word, Node bits) {
    return view.conjugated() && word == count(view.kind()) - 1
        ? bits.apply(Op.XOR, bits.literal(Long.MIN_VALUE))
        : bits;
  }
}
