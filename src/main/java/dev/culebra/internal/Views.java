package dev.culebra.internal;

import dev.culebra.DeviceMemory;

/** Checks on views that need no stream. */
public final class Views {
  private Views() {}

  /** {@return whether some byte is in both views} */
  public static boolean overlap(DeviceMemory<?> a, DeviceMemory<?> b) {
    Allocation first = Access.ROOT.allocation(a);
    Allocation second = Access.ROOT.allocation(b);
    // Only wrapped memory can alias another allocation; a closed one's address may have been
    // reused.
    boolean mayAlias =
        first == second
            || first instanceof Allocation.Borrowed
            || second instanceof Allocation.Borrowed;
    return mayAlias && Access.ROOT.footprint(a).overlaps(Access.ROOT.footprint(b));
  }

  public static void requireDisjoint(
      String outputName, DeviceMemory<?> output, String otherName, DeviceMemory<?> other) {
    if (overlap(output, other)) {
      throw new IllegalArgumentException(outputName + " overlaps " + otherName);
    }
  }

  /** {@return whether both views cover the same bytes, in whatever order} */
  public static boolean sameBytes(DeviceMemory<?> a, DeviceMemory<?> b) {
    return Access.ROOT.footprint(a).equals(Access.ROOT.footprint(b));
  }

  /** {@return the allocation behind a view, for {@link Owner#adopt}} */
  public static Resource resource(DeviceMemory<?> view) {
    return Access.ROOT.allocation(view);
  }
}
