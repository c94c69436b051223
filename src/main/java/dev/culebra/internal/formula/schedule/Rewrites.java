package dev.culebra.internal.formula.schedule;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.graph.RunningFolds;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.formula.simplify.Graph;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fits a graph to a device. A routine takes over what follows it, if nothing else needs its plain
 * result; and a scan of few rows is cut into pieces, where a kernel cannot chain its parts.
 */
final class Rewrites {
  private final Target target;
  private final Map<Node, Integer> uses = new HashMap<>();
  private final Set<Node> shared = new HashSet<>();

  private Rewrites(Target target) {
    this.target = target;
  }

  static Graph of(Graph graph, Target target) {
    Rewrites rewrites = new Rewrites(target);
    List<Node> used = new ArrayList<>(graph.values());
    Traversal.inOrder(graph.values()).forEach(node -> used.addAll(node.operands()));
    used.forEach(node -> rewrites.uses.merge(node, 1, Integer::sum));
    return graph.rewritten(rewrites::rewrite);
  }

  private Node rewrite(Node old, Node node) {
    Node changed =
        switch (node.operation()) {
          case Operation.Scan scan -> cutUp(node, scan);
          case Routine routine -> target.chainsScans() ? routine.chaining(node) : null;
          case Op.TO_HALF -> rounded(node, ElementKind.F16);
          case Op.TO_BFLOAT -> rounded(node, ElementKind.BF16);
          case Op.ADD, Op.MAX -> target.hasEpilogues() ? withEpilogue(node) : null;
          default -> null;
        };
    Node result = changed != null ? changed : node;
    if (uses.getOrDefault(old, 0) > 1) {
      shared.add(result);
    }
    return result;
  }

  private Node cutUp(Node node, Operation.Scan scan) {
    boolean isLast = Axes.longerThanOne(node.shape()).fromEnd() % scan.axes().fromEnd() == 0;
    return target.chainsScans()
            || target.isBusyScanning(Estimates.rowsOf(node), Estimates.lengthOf(node), !isLast)
        ? node
        : RunningFolds.inPieces(node);
  }

  private @Nullable Node rounded(Node node, ElementKind half) {
    return absorbed(node.operand(0), Node::isLayout, (routine, own) -> routine.rounding(own, half));
  }

  private @Nullable Node withEpilogue(Node node) {
    for (int side = 0; side < 2; side++) {
      Node result = node.operand(side);
      Node other = node.operand(1 - side);
      long length = Shapes.fromEnd(node.shape(), 0);
      boolean adds =
          node.operation() == Op.ADD
              && other.count() == length
              && Shapes.fromEnd(other.shape(), 0) == length;
      boolean rectifies =
          node.operation() == Op.MAX && other.operation().equals(new Operation.Literal(0));
      Node fused =
          (adds || rectifies) && Arrays.equals(result.shape(), node.shape())
              ? absorbed(
                  result,
                  move -> move.operation() instanceof Operation.Reshape,
                  (routine, own) ->
                      rectifies
                          ? routine.rectifying(own)
                          : Shapes.fromEnd(own.shape(), 0) == length
                              ? routine.adding(own, Layouts.reshape(other, length))
                              : null)
              : null;
      if (fused != null) {
        return fused;
      }
    }
    return null;
  }

  /** {@return a value with the routine beneath some moves changed, if nothing else uses those} */
  private @Nullable Node absorbed(
      Node value, Predicate<Node> isMove, BiFunction<Routine, Node, @Nullable Node> change) {
    return Layouts.beneath(
        value,
        node -> isMove.test(node) && !shared.contains(node),
        node ->
            node.operation() instanceof Routine routine && !shared.contains(node)
                ? change.apply(routine, node)
                : null);
  }
}
