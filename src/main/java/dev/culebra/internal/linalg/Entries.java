package dev.culebra.internal.linalg;

import dev.culebra.internal.element.Cpp;
import dev.culebra.internal.element.Num;
import dev.culebra.internal.step.Job;
import dev.culebra.internal.step.Step;
import dev.culebra.internal.view.Strided;
import dev.culebra.internal.view.Values;

/** Changes the entries of a dense matrix where they lie, each by itself. */
public final class Entries {
  private Entries() {}

  /** Sets each to 0 that is at most {@code factor} times the size of its place in {@code scale}. */
  public static void dropNegligible(Job job, Strided a, double factor, Strided scale) {
    job.run(a.count(), new DropNegligible(a, factor, scale));
  }

  @Cpp(
      """
      index_t row = i % a.rows, col = i / a.rows;
      if (size_of(a.get(row, col)) <= factor * size_of(scale.get(row, col))) a.set(row, col, make_scalar(0));
      """)
  private record DropNegligible(Strided a, double factor, Strided scale) implements Step {
    @Override
    public void at(long i) {
      long row = i % a.rows();
      long col = i / a.rows();
      if (a.get(row, col).abs() <= factor * scale.get(row, col).abs()) {
        a.set(row, col, Num.ZERO);
      }
    }
  }

  /** Replaces each by its magnitude. */
  public static void takeMagnitudes(Job job, Strided a) {
    job.run(a.count(), new TakeMagnitudes(a));
  }

  @Cpp("a.set(i % a.rows, i / a.rows, make_scalar(size_of(a.get(i % a.rows, i / a.rows))));\n")
  private record TakeMagnitudes(Strided a) implements Step {
    @Override
    public void at(long i) {
      a.set(i % a.rows(), i / a.rows(), Num.real(a.get(i % a.rows(), i / a.rows()).abs()));
    }
  }

  /** Replaces each element of a vector that is smaller than {@code least} by that. */
  public static void raise(Job job, Strided vector, double least) {
    job.run(vector.length(), new Raise(vector, least));
  }

  @Cpp("if (size_of(vector.get(i, 0)) < least) vector.set(i, 0, make_scalar(least));\n")
  private record Raise(Strided vector, double least) implements Step {
    @Override
    public void at(long i) {
      if (vector.get(i, 0).abs() < least) {
        vector.set(i, 0, Num.real(least));
      }
    }
  }

  /**
   * Sets the diagonal of the top square of some reflectors, and gives each one's 1 / tau. With a
   * tau of 0 a reflector is the identity, so its vector becomes 0.
   */
  public static void invertTaus(Job job, Values tau, Strided top, Strided inverses) {
    job.run(inverses.length(), new InvertTaus(tau, top, inverses));
  }

  @Cpp(
      """
      top.set(i, i, make_scalar(is_zero(tau[i]) ? 0 : 1));
      inverses.set(i, 0, is_zero(tau[i]) ? make_scalar(1) : make_scalar(1) / tau[i]);
      """)
  private record InvertTaus(Values tau, Strided top, Strided inverses) implements Step {
    @Override
    public void at(long i) {
      boolean identity = tau.get(i).isZero();
      top.set(i, i, identity ? Num.ZERO : Num.ONE);
      inverses.set(i, 0, identity ? Num.ONE : Num.ONE.over(tau.get(i)));
    }
  }
}
