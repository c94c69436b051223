package dev.culebra.internal.formula.simplify;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import java.util.List;
import java.util.Set;

/**
 * Formulas whose addresses and constants are numbered bindings, ready to be scheduled.
 *
 * @param bindings how many numbers a run starts with
 */
public record Graph(List<Store> stores, int bindings) {
  /** The binding that is always 0, to which a plan adds its own numbers. */
  public static final int ZERO = 0;

  public static final int ERROR_RECORD = 1;

  /**
   * An output that is not empty.
   *
   * @param inPlace the bindings of inputs that have the target's elements in the same places
   * @param shifted those of inputs that overlap it in another way
   * @param shared whether another output overlaps it
   */
  public record Store(
      Node value, Buffer target, Set<Integer> inPlace, Set<Integer> shifted, boolean shared) {
    /** {@return whether it overlaps nothing, so that any kernel or routine may write it} */
    public boolean isApart() {
      return inPlace.isEmpty() && shifted.isEmpty() && !shared;
    }
  }
}
