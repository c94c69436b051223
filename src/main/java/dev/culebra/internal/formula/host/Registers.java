package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.lower.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Gives each value a tile, which serves another once the value has been read for the last time. */
final class Registers {
  final List<ElementKind> kinds = new ArrayList<>();
  private final Map<Value, Integer> held = new HashMap<>();
  private final Map<Class<?>, Deque<Integer>> free = new HashMap<>();

  int take(Value value) {
    Integer unused = freeOf(value).poll();
    int register = unused != null ? unused : reserve(value.kind);
    held.put(value, register);
    return register;
  }

  /** {@return a tile that no value has had} */
  int reserve(ElementKind kind) {
    kinds.add(kind);
    return kinds.size() - 1;
  }

  int of(Value value) {
    return Objects.requireNonNull(held.get(value));
  }

  void release(Value value) {
    freeOf(value).push(of(value));
  }

  private Deque<Integer> freeOf(Value value) {
    return free.computeIfAbsent(TileLoops.elementOf(value.kind), _ -> new ArrayDeque<>());
  }
}
