package dev.culebra.internal.formula;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Words;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Strided;
import java.util.Arrays;
import java.util.Objects;

/**
 * Fills and copies of any type, which change no bit but to conjugate. The operands have passed the
 * gate. Each is a formula, unless the vendor's memset or memcpy can do it.
 */
public final class Moves {
  private Moves() {}

  public static void fill(Call call, Region target, Bits value) {
    if (target.count() == 0) {
      return;
    } else if (isOneRun(target)
        && !target.conjugated()
        && value.isOneByte(target.kind().byteSize())) {
      call.backend().fillBytes(target.start(), (byte) value.low(), target.byteSize());
    } else {
      new Evaluation(
              Words.write(
                  word ->
                      Node.constant(
                          Words.kindFor(target.kind()), word == 0 ? value.low() : value.high()),
                  target))
          .run(call);
    }
  }

  public static void fill(Call call, Strided target, Bits value) {
    fill(call, Region.of(target), value);
  }

  /** Their shapes differ at most in axes of length 1. They may overlap. */
  public static void copy(Call call, Region source, Region target) {
    if (target.count() == 0) {
      return;
    }
    Region from =
        Arrays.equals(source.shape(), target.shape())
            ? source
            : Objects.requireNonNull(source.reshaped(target.shape()));
    boolean isAlike = from.conjugated() == target.conjugated() && from.hasSameSteps(target);
    if (isAlike
        && isOneRun(target)
        && Math.abs(from.address() - target.address()) >= target.byteSize()) {
      call.backend().copyBytes(from.start(), target.start(), target.byteSize());
    } else if (!isAlike || from.address() != target.address()) {
      new Evaluation(Words.write(word -> Words.read(from, word), target)).run(call);
    }
  }

  public static void copy(Call call, Strided source, Strided target) {
    copy(call, Region.of(source), Region.of(target));
  }

  private static boolean isOneRun(Region target) {
    return target.end() - target.start() == target.byteSize();
  }

  /** {@return a packed copy, in scratch memory} */
  public static Strided copyOf(Call call, Strided source) {
    Strided copy = Strided.scratch(call, source.kind(), source.rows(), source.cols());
    copy(call, source, copy);
    return copy;
  }

  /** {@return the operand if a vendor can take it as it is, or else a packed copy} */
  public static Strided packed(Call call, Strided source) {
    return source.isPacked() ? source : copyOf(call, source);
  }
}
