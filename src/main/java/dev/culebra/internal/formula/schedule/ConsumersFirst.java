package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The order in which nodes are placed. It matters where a formula is too large for one kernel,
 * since all that is needed and not yet placed at a cut is stored. So chains that run side by side,
 * as a simulation's do, are taken deepest node first, and a shallow part as soon as it can be.
 */
final class ConsumersFirst {
  private static final int SHALLOW = 64;

  private ConsumersFirst() {}

  static List<Node> order(List<Node> nodes, Estimates estimates) {
    Map<Node, Integer> consumers = new HashMap<>();
    nodes.forEach(
        node -> node.operands().forEach(operand -> consumers.merge(operand, 1, Integer::sum)));
    Deque<Node> shallow = new ArrayDeque<>();
    Queue<Node> deep = new PriorityQueue<>(Comparator.comparingInt(node -> -estimates.depth(node)));
    Consumer<Node> ready =
        node -> {
          if (estimates.depth(node) <= SHALLOW) {
            shallow.push(node);
          } else {
            deep.add(node);
          }
        };
    nodes.stream().filter(node -> !consumers.containsKey(node)).forEach(ready);
    List<Node> order = new ArrayList<>(nodes.size());
    while (!shallow.isEmpty() || !deep.isEmpty()) {
      Node node = shallow.isEmpty() ? deep.remove() : shallow.pop();
      order.add(node);
      // The shallowest operand is pushed last, and so is placed first.
      node.operands().stream()
          .filter(operand -> consumers.merge(operand, -1, Integer::sum) == 0)
          .sorted(Comparator.comparingInt(operand -> -estimates.depth(operand)))
          .forEach(ready);
    }
    return order;
  }
}
