package dev.culebra.internal.core;

import dev.culebra.DeviceArray;
import dev.culebra.Element;

/** What a view is made of, for checks that need no stream. Only the gate gives a usable address. */
public final class Views {
  private Views() {}

  public static Allocation allocation(DeviceArray<?> view) {
    return Access.ROOT.allocation(view);
  }

  /** {@return a view's lowest address, to compare with others} */
  public static long lowest(DeviceArray<?> view) {
    return Access.ROOT.address(view).address();
  }

  /** {@return the {@code Region} that a view keeps, which this package need not know} */
  public static Object layout(DeviceArray<?> view) {
    return Access.ROOT.layout(view);
  }

  /** {@return a view of the same allocation, with a {@code Region} that must lie inside it} */
  public static <T extends Element> DeviceArray<T> with(DeviceArray<T> view, Object layout) {
    return Access.ROOT.view(view, layout);
  }

  public static boolean isReadOnly(DeviceArray<?> view) {
    return allocation(view).isReadOnly();
  }
}
