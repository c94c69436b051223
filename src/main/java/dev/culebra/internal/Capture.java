package dev.culebra.internal;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.stream.Stream;

/** The resources that a graph's calls used. They stay alive, closed or not, until it is closed. */
public final class Capture {
  /** Whether each was written. */
  private final IdentityHashMap<Resource, Boolean> used = new IdentityHashMap<>();

  private Allocation[] allocations = {};
  private boolean[] written = {};
  private Turnstile[] turnstiles = {};

  Capture() {}

  void add(Resource resource, boolean write) {
    if (!used.containsKey(resource)) {
      resource.retain(Resource.PIN);
    }
    used.merge(resource, write, Boolean::logicalOr);
  }

  void add(Turnstile turnstile) {
    turnstiles =
        Stream.concat(Stream.of(turnstiles), Stream.of(turnstile))
            .distinct()
            .sorted(Comparator.comparingLong(each -> each.rank))
            .toArray(Turnstile[]::new);
  }

  void finish() {
    allocations =
        used.keySet().stream().filter(Allocation.class::isInstance).toArray(Allocation[]::new);
    written = new boolean[allocations.length];
    for (int i = 0; i < allocations.length; i++) {
      written[i] = used.getOrDefault(allocations[i], true);
    }
  }

  /** Launches, having passed everything through the gate again as the captured calls did. */
  public void launch(Call call, StreamBackend.Replay replay) {
    for (Turnstile turnstile : turnstiles) {
      turnstile.enter(call);
    }
    try {
      if (turnstiles.length > 0) {
        call.activate();
      }
      for (int i = 0; i < allocations.length; i++) {
        call.usePinnedByGraph(allocations[i], written[i]);
      }
      replay.launch();
    } finally {
      for (Turnstile turnstile : turnstiles) {
        turnstile.leave();
      }
    }
  }

  public void release() {
    used.keySet().forEach(resource -> resource.release(Resource.PIN));
  }
}
