package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.simplify.Graph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides whether a kernel may write an output that overlaps what the last kernels read. */
final class Hazards {
  private final Map<Integer, Node> inputs = new HashMap<>();
  private final Function<Node, Set<Scheduler.Use>> uses;

  Hazards(List<Node> nodes, Function<Node, Set<Scheduler.Use>> uses) {
    this.uses = uses;
    for (Node node : nodes) {
      if (node.operation() instanceof Operation.Input input) {
        inputs.put(input.buffer().binding(), node);
      }
    }
  }

  boolean allow(Graph.Store store, Cluster writer) {
    return !store.shared()
        && store.shifted().stream().flatMap(this::lastReads).findAny().isEmpty()
        && store.inPlace().stream()
            .flatMap(this::lastReads)
            .allMatch(
                read -> read.cluster() == writer && isOwn(read.frame(), store.target(), writer));
  }

  private Stream<Scheduler.Use> lastReads(int binding) {
    return Stream.ofNullable(inputs.get(binding))
        .flatMap(input -> uses.apply(input).stream())
        .filter(use -> use.cluster().level == 0);
  }

  /**
   * A thread reads all that it needs before it writes. So it may read the elements that it writes:
   * those at its own position, and anywhere on an unrolled axis.
   */
  private static boolean isOwn(Frame read, Buffer target, Cluster writer) {
    Frame written =
        writer.roots.stream()
            .filter(root -> root.target().binding() == target.binding())
            .findFirst()
            .orElseThrow()
            .frame();
    if (!writer.isInSweep(written)
        && writer.roots.stream().anyMatch(root -> writer.isInSweep(root.frame()))) {
      // The row's other threads may still be reading in their last sweep.
      return false;
    }
    for (int k = 1; k <= written.rank(); k++) {
      Index own = written.index(written.rank() - k);
      if (own.variables() != 0 && !own.equals(read.index(read.rank() - k))) {
        return false;
      }
    }
    return true;
  }
}
