package dev.culebra.internal.formula;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.element.Bits;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.view.Strided;

/** Fills and copies of strided operands of any type, which change no bit but to conjugate. */
public final class Moves {
  private Moves() {}

  public static void fill(Call call, Strided target, Bits value) {
    if (target.count() == 0) {
      return;
    }
    Strided walk = target.prefersTranspose() ? target.transposed() : target;
    Bits stored = target.conjugated() ? value.xor(Bits.imaginarySign(target.width())) : value;
    if (walk.isContiguous() && stored.isOneByte(target.width())) {
      call.backend().fillBytes(walk.address(), (byte) stored.low(), walk.byteSize());
    } else {
      Job.STEPS.on(call).move(call, null, walk, stored);
    }
  }

  /** The two have one shape, and are the same view or do not overlap. */
  public static void copy(Call call, Strided source, Strided target) {
    if (target.count() == 0 || source.isSameView(target)) {
      return;
    }
    Strided from = target.prefersTranspose() ? source.transposed() : source;
    Strided to = target.prefersTranspose() ? target.transposed() : target;
    boolean flips = from.conjugated() != to.conjugated();
    if (from.isContiguous() && to.isContiguous() && !flips) {
      call.backend().copyBytes(from.address(), to.address(), to.byteSize());
    } else {
      Job.STEPS.on(call).move(call, from, to, flips ? Bits.imaginarySign(to.width()) : Bits.ZERO);
    }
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
