package dev.culebra.internal;

import java.util.IdentityHashMap;
import java.util.Map;

/** The resources that a graph's calls used. They stay alive, closed or not, until it is closed. */
public final class Capture {
  /** Whether each was written. */
  private final Map<Resource, Boolean> used = new IdentityHashMap<>();

  private Allocation[] allocations = {};
  private boolean[] written = {};

  Capture() {}

  void add(Resource resource, boolean write) {
    if (!used.containsKey(resource)) {
      resource.retain(Resource.PIN);
    }
    used.merge(resource, write, Boolean::logicalOr);
  }

  void finish() {
    allocations =
        used.keySet().stream().filter(Allocation.class::isInstance).toArray(Allocation[]::new);
    written = new boolean[allocations.length];
    for (int i = 0; i < allocations.length; i++) {
      written[i] = used.getOrDefault(allocations[i], true);
    }
  }

  /** Passes everything through the gate again, as the captured calls did. */
  public void enter(Call call) {
    for (int i = 0; i < allocations.length; i++) {
      call.usePinnedByGraph(allocations[i], written[i]);
    }
  }

  public void release() {
    used.keySet().forEach(resource -> resource.release(Resource.PIN));
  }
}
