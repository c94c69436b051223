package dev.culebra.internal.step;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.formula.Moves;
import dev.culebra.internal.view.Indices;
import dev.culebra.internal.view.Strided;

/** Some greatest magnitudes, which a step's items raise. NaN is greater than any. */
@Cpp(
    """
    METHOD void raise(index_t which, double size) const {
      complements.lower(which, 0x7fffffffffffffffLL & ~__double_as_longlong(size));
    }
    METHOD double get(index_t which) const { return __longlong_as_double(0x7fffffffffffffffLL & ~complements[which]); }
    """)
public record Maxima(Indices complements) {
  /** {@return {@code count} of them, each 0, in scratch memory} */
  public static Maxima of(Job job, int count) {
    return at(job, job.keys(count).address(), count);
  }

  /** {@return the same, in as many 8-byte words} */
  public static Maxima at(Job job, long address, int count) {
    Strided words = Strided.packed(ElementKind.I64, address, count, 1);
    Moves.fill(job.call(), words, new Bits(Long.MAX_VALUE, 0));
    return new Maxima(new Indices(address, true));
  }

  /** {@return the magnitude that a word stands for} */
  public static double decode(long word) {
    return Double.longBitsToDouble(Long.MAX_VALUE & ~word);
  }

  public double get(long which) {
    return decode(complements.get(which));
  }

  public void raise(long which, double size) {
    complements.lower(which, Long.MAX_VALUE & ~Double.doubleToRawLongBits(size));
  }
}
