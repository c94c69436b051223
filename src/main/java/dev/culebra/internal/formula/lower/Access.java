package dev.culebra.internal.formula.lower;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.schedule.Index;

/**
 * Where an element is: at a binding and so many bytes, which depend only on loops' counters.
 *
 * @param isAligned whether a whole vector can be moved there, as far as all but those counters go
 */
public record Access(int binding, Index offset, ElementKind kind, boolean isAligned) {
  public long step(Axis axis) {
    return offset.factor(axis.variable());
  }
}
