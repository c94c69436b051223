package dev.culebra.internal.core;

import java.util.Comparator;
import java.util.IdentityHashMap;

/** The resources that a graph's calls used. They stay alive, closed or not, until it is closed. */
public final class Capture {
  /** Keeps what the graph uses; a closing owner needs no memory, as a loop over a map would. */
  private final Owner pins;

  private final IdentityHashMap<Resource, Use> used = new IdentityHashMap<>();
  private Operand[] operands = {};

  /** How a launch passes a resource through the gate. */
  enum Use {
    HELD,
    READ,
    WRITTEN,
    /** Written, under the claim on something else. */
    GUARDED;

    Use and(Use other) {
      if (this == other || other == HELD) {
        return this;
      }
      return this == HELD ? other : WRITTEN;
    }
  }

  private record Operand(Allocation allocation, Use use) {}

  Capture(Owner pins) {
    this.pins = pins;
  }

  void add(Resource resource, Use use) {
    if (!used.containsKey(resource)) {
      pins.pin(resource);
    }
    used.merge(resource, use, Use::and);
  }

  void finish() {
    operands =
        used.entrySet().stream()
            .filter(entry -> entry.getKey() instanceof Allocation)
            .map(entry -> new Operand((Allocation) entry.getKey(), entry.getValue()))
            .sorted(Comparator.comparingLong(operand -> operand.allocation.rank()))
            .toArray(Operand[]::new);
  }

  /** Launches, having passed everything through the gate again as the captured calls did. */
  public void launch(Call call, StreamBackend.Replay replay) {
    for (Operand operand : operands) {
      if (operand.use != Use.GUARDED) {
        call.tryUse(operand.allocation, operand.use == Use.WRITTEN, true);
      }
    }
    for (Operand operand : operands) {
      if (operand.use == Use.GUARDED) {
        call.orderGuarded(operand.allocation);
      }
    }
    replay.launch();
  }
}
