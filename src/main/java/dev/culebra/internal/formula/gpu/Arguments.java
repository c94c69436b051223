package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Divisor;
import dev.culebra.internal.formula.simplify.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The words that a kernel is given, as its text asks for them. Each is a binding plus a number. */
final class Arguments {
  private final List<Word> words = new ArrayList<>();
  private final Map<Word, Integer> shared = new HashMap<>();

  private record Word(int binding, long offset) {}

  private int add(Word word) {
    words.add(word);
    return words.size() - 1;
  }

  /** {@return C++ for a word that is its own, so that no chance equality changes the text} */
  String number(long value) {
    return "a[" + add(new Word(Graph.ZERO, value)) + "]";
  }

  /** {@return C++ for a word that equal ones share, as then do the products with it} */
  String bound(int binding, long offset) {
    return "a[" + shared.computeIfAbsent(new Word(binding, offset), this::add) + "]";
  }

  String address(int binding, long offset) {
    return "a.address(" + shared.computeIfAbsent(new Word(binding, offset), this::add) + ")";
  }

  /** {@return the arguments of {@code peel}, for positions of so many bits but for a sign} */
  String divisor(long size, int bits) {
    Divisor divisor = Divisor.of(size, bits);
    return number(size) + ", " + number(divisor.reciprocal()) + ", " + number(divisor.shift());
  }

  int count() {
    return words.size();
  }

  /** {@return what makes a run's words of its bindings} */
  UnaryOperator<long[]> binder() {
    int[] bindings = words.stream().mapToInt(Word::binding).toArray();
    long[] offsets = words.stream().mapToLong(Word::offset).toArray();
    return values -> {
      long[] all = new long[offsets.length];
      for (int i = 0; i < all.length; i++) {
        all[i] = values[bindings[i]] + offsets[i];
      }
      return all;
    };
  }
}
