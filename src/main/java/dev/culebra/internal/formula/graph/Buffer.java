package dev.culebra.internal.formula.graph;

import dev.culebra.internal.view.Region;

/**
 * Memory that a plan reads or writes.
 *
 * @param binding which of a run's numbers is the address of its first element
 * @param layout its type, shape and steps, with an address that tells only whether it is aligned
 */
public record Buffer(int binding, Region layout) {
  /** The widest that one instruction moves. */
  public static final int ALIGNMENT = 16;

  public static Buffer like(int binding, Region view) {
    return new Buffer(
        binding,
        new Region(
            null,
            view.kind(),
            view.address() % ALIGNMENT == 0 ? 0 : 1,
            view.shape(),
            view.steps(),
            false));
  }

  public boolean isAligned() {
    return layout.address() == 0;
  }
}
