package dev.culebra.internal.core;

import dev.culebra.DeviceArray;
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

  /** {@return a view that stands at the gate for an array} */
  public static DeviceMemory<?> memory(DeviceArray<?> array) {
    return Access.ROOT.memory(array);
  }

  /** {@return the address of an array's first element} */
  public static long first(DeviceArray<?> array) {
    return Access.ROOT.first(array);
  }
}
