package dev.culebra.internal.formula.simplify;

import static java.util.Objects.requireNonNull;

import dev.culebra.internal.formula.graph.Buffer;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Traversal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Formulas whose addresses and constants are numbered bindings, ready to be scheduled.
 *
 * @param bindings how many numbers a run starts with
 */
public record Graph(List<Store> stores, int bindings) {
  /** The binding that is always 0, to which a plan adds its own numbers. */
  public static final int ZERO = 0;

  public static final int ERROR_RECORD = 1;

  /**
   * {@return this graph with each node replaced, after its operands have been} The function gets
   * the old node, and the same on its new operands.
   */
  public Graph rewritten(BinaryOperator<Node> change) {
    Map<Node, Node> changed = new HashMap<>();
    for (Node node : Traversal.inOrder(values())) {
      Node[] operands = node.operands().stream().map(changed::get).toArray(Node[]::new);
      changed.put(node, change.apply(node, node.on(operands)));
    }
    return new Graph(
        stores.stream()
            .map(
                store ->
                    new Store(
                        requireNonNull(changed.get(store.value)),
                        store.target,
                        store.inPlace,
                        store.shifted,
                        store.shared))
            .toList(),
        bindings);
  }

  public List<Node> values() {
    return stores.stream().map(Store::value).toList();
  }

  /**
   * An output that is not empty.
   *
   * @param inPlace the bindings of inputs that have the target's elements in the same places
   * @param shifted those of inputs that overlap it in another way
   * @param shared whether another output overlaps it
   */
  public record Store(
      Node value, Buffer target, Set<Integer> inPlace, Set<Integer> shifted, boolean shared) {
    /** {@return whether it overlaps nothing, so that any kernel or routine may write it} */
    public boolean isApart() {
      return inPlace.isEmpty() && shifted.isEmpty() && !shared;
    }
  }
}
