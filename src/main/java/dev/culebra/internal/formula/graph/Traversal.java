package dev.culebra.internal.formula.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Walks a graph without recursion, since a formula may be as deep as it is large. */
public final class Traversal {
  private Traversal() {}

  /** {@return each node that some roots need, once, after its operands} */
  public static List<Node> inOrder(List<Node> roots) {
    List<Node> order = new ArrayList<>();
    Map<Node, Boolean> finished = new HashMap<>();
    Deque<Node> waiting = new ArrayDeque<>(roots);
    while (!waiting.isEmpty()) {
      Node node = waiting.peek();
      Boolean done = finished.putIfAbsent(node, false);
      if (done == null) {
        for (int i = node.arity() - 1; i >= 0; i--) {
          if (!finished.containsKey(node.operand(i))) {
            waiting.push(node.operand(i));
          }
        }
      } else {
        waiting.pop();
        if (!done) {
          finished.put(node, true);
          order.add(node);
        }
      }
    }
    return order;
  }

  /**
   * {@return those of some ordered nodes that change from step to step of a loop that uses them}
   */
  public static Set<Node> inLoops(List<Node> order) {
    Set<Node> found = new HashSet<>();
    for (Node node : order) {
      if (node.operation() instanceof Operation.State
          || node.operation() instanceof Operation.Step
          || (!(node.operation() instanceof Operation.Loop)
              && node.operands().stream().anyMatch(found::contains))) {
        found.add(node);
      }
    }
    return found;
  }
}
