package dev.culebra.blas;

import dev.culebra.DeviceArray;
import dev.culebra.internal.core.Views;
import dev.culebra.internal.view.Checks;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Finds overlaps among many views, comparing only those whose ends allow one. */
final class Overlaps {
  private Overlaps() {}

  static List<DeviceArray<?>> byAddress(Stream<DeviceArray<?>> views) {
    return views.sorted(Comparator.comparingLong(Views::lowest)).toList();
  }

  /** {@return whether two of the sorted views overlap} */
  static boolean within(List<DeviceArray<?>> views) {
    for (int i = 0; i < views.size(); i++) {
      if (overlapsLater(views.get(i), views, i + 1)) {
        return true;
      }
    }
    return false;
  }

  /** {@return whether a view of one sorted list overlaps a view of the other} */
  static boolean between(List<DeviceArray<?>> first, List<DeviceArray<?>> second) {
    int i = 0;
    int j = 0;
    while (i < first.size() && j < second.size()) {
      boolean firstIsLower = Views.lowest(first.get(i)) <= Views.lowest(second.get(j));
      if (firstIsLower
          ? overlapsLater(first.get(i++), second, j)
          : overlapsLater(second.get(j++), first, i)) {
        return true;
      }
    }
    return false;
  }

  private static boolean overlapsLater(DeviceArray<?> view, List<DeviceArray<?>> others, int from) {
    long end = Checks.end(view);
    for (int i = from; i < others.size() && Views.lowest(others.get(i)) < end; i++) {
      if (Checks.overlap(view, others.get(i))) {
        return true;
      }
    }
    return false;
  }
}
