package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Value;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The positions that a thread is at together, in one scope of a kernel. Each value there is a C++
 * array, whose item {@code j} belongs to item {@code j % count} of each scope around it.
 */
final class Items {
  final int count;

  /**
   * C++ for whether item {@code j} is real. The others repeat the last real one, and have no
   * effect.
   */
  final String live;

  private final @Nullable Items outer;
  private final Map<Object, String> names = new HashMap<>();

  /**
   * For each counter of this scope and those around it, how many items in a row share its value.
   */
  private final Map<Axis, Integer> periods = new LinkedHashMap<>();

  Items(@Nullable Items outer, int count, String live) {
    this.outer = outer;
    this.count = count;
    this.live = live;
    if (outer != null) {
      periods.putAll(outer.periods);
    }
  }

  void open(Axis axis, String name, int period) {
    names.put(axis, name);
    periods.put(axis, period);
  }

  void define(Value value, String name) {
    names.put(value, name);
  }

  boolean has(Value value) {
    return names.containsKey(value);
  }

  String nameOf(Value value) {
    return Objects.requireNonNull(names.get(value));
  }

  Set<Axis> axes() {
    return periods.keySet();
  }

  int outerCount() {
    return Objects.requireNonNull(outer).count;
  }

  /** {@return how many items in a row have the same value} */
  int period(Value value) {
    int period = count;
    for (Map.Entry<Axis, Integer> entry : periods.entrySet()) {
      period =
          value.dependsOn(entry.getKey().variable().bit())
              ? Math.min(period, entry.getValue())
              : period;
    }
    return period;
  }

  /** {@return C++ for item {@code j} of a value, or of an axis's counter} */
  String item(Object valueOrAxis) {
    Items scope = this;
    while (!scope.names.containsKey(valueOrAxis)) {
      scope = Objects.requireNonNull(scope.outer);
    }
    return scope.names.get(valueOrAxis) + scope.indexIn(this);
  }

  String indexIn(Items inner) {
    return count == inner.count ? "[j]" : "[j % " + count + "]";
  }

  String each() {
    return "EACH(" + count + ") ";
  }
}
