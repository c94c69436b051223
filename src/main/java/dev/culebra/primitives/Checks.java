package dev.culebra.primitives;

import dev.culebra.DeviceMemory;
import dev.culebra.DeviceVector;
import dev.culebra.internal.Views;
import dev.culebra.internal.primitives.Lanes;

/** Checks of arguments. Each message names the parameters. */
final class Checks {
  private Checks() {}

  static void length(String name, DeviceVector<?> view, long needed) {
    if (view.length() != needed) {
      throw new IllegalArgumentException(
          name + " has " + view.length() + " elements, but must have " + needed);
    }
  }

  /** For an output whose length is known only after the work has run. */
  static void room(String name, DeviceVector<?> out, long worstCase) {
    if (out.length() < worstCase) {
      throw new IllegalArgumentException(
          name
              + " has "
              + out.length()
              + " elements, but may need as many as the input's "
              + worstCase);
    }
  }

  static void canHold(String name, DeviceVector<?> out, long greatest) {
    if (greatest > 0 && Long.compareUnsigned(greatest, Lanes.greatest(out.type().kind())) > 0) {
      throw new IllegalArgumentException(
          name + " is of " + out.type() + ", which cannot hold " + greatest);
    }
  }

  static void disjoint(String name, DeviceMemory<?> out, DeviceMemory<?>... others) {
    for (DeviceMemory<?> other : others) {
      if (Views.overlap(out, other)) {
        throw new IllegalArgumentException(name + " overlaps another argument, " + other);
      }
    }
  }

  /** Checks an output with an element for each of the input's. {@return whether it is the input} */
  static boolean inPlaceOrDisjoint(String name, DeviceVector<?> out, DeviceVector<?> in) {
    length(name, out, in.length());
    if (!Views.overlap(out, in)) {
      return false;
    }
    if (!Views.sameBytes(out, in) || out.stride() != in.stride()) {
      throw new IllegalArgumentException(
          name + " overlaps an input, " + in + ", without being the same view");
    }
    return true;
  }
}
