package dev.culebra.internal;

import dev.culebra.DeviceMemory;

/** What a view is made of, for checks that need no stream. Only the gate gives a usable address. */
public final class Views {
  private Views() {}

  public static Allocation allocation(DeviceMemory<?> view) {
    return Access.ROOT.allocation(view);
  }

  /** {@return a view's lowest address, to compare with others} */
  public static long lowest(DeviceMemory<?> view) {
    return Access.ROOT.address(view).address();
  }
}
