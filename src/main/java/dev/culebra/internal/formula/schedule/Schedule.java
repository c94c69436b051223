package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Routine;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What runs, in order.
 *
 * @param stored the nodes that are kept in temporaries
 * @param bindings how many numbers a run needs, with the temporaries' addresses
 */
public record Schedule(
    List<Item> items, Map<Node, Stored> stored, List<Buffer> temporaries, int bindings) {
  public sealed interface Item permits Cluster, RoutineCall {}

  public record RoutineCall(Routine routine, List<Buffer> operands, List<Buffer> results)
      implements Item {}

  /** A node's memory, which any kernel but its maker reads it from. */
  public record Stored(Buffer buffer, @Nullable Cluster maker) {}
}
