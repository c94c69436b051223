package dev.culebra.internal.formula.graph;

import dev.culebra.internal.view.Region;

/**
 * Memory that a plan reads or writes.
 *
 * @param binding which of a run's numbers is the address that it is counted from
 * @param layout its type, shape and steps, and as its address the bytes from there
 * @param isAligned whether that binding is a multiple of {@link #ALIGNMENT}
 */
public record Buffer(int binding, Region layout, boolean isAligned) {
  /** The widest that one instruction moves. */
  public static final int ALIGNMENT = 16;

  public static Buffer like(int binding, Region view) {
    return new Buffer(
        binding,
        new Region(null, view.kind(), 0, view.shape(), view.steps(), false),
        view.address() % ALIGNMENT == 0);
  }

  /** {@return another view of the same memory} */
  public Buffer with(Region other) {
    return new Buffer(binding, other, isAligned);
  }

  /** {@return where it is in one run} */
  public Region in(long[] bindings) {
    return layout.shifted(bindings[binding]);
  }
}
