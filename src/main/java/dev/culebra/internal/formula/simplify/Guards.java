package dev.culebra.internal.formula.simplify;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.view.Axes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each check by plain operations, so that an element which is discarded raises nothing.
 * Where a value is certain to be used, its check reports at once. Anywhere else the error is a U64
 * beside the value, 0 for none, which goes where the value goes until that is certain to be used.
 */
public final class Guards {
  /** An error's number shares its word with the code, and loses any bits that do not fit. */
  private static final long MOST_NUMBER = Long.MAX_VALUE >> QueuedError.CODE_BITS;

  private final Node record = Node.leaf(new Operation.ErrorRecord(), ElementKind.I64);
  private final Set<Node> certain = new HashSet<>();
  private final Map<Node, Node> values = new HashMap<>();
  private final Map<Node, Node> errors = new HashMap<>();

  private Guards() {}

  /**
   * {@return the same formulas with no {@code Check} in them} Their leaves stay the same objects.
   */
  public static List<Node> resolve(List<Node> roots) {
    List<Node> order = Traversal.inOrder(roots);
    if (order.stream().noneMatch(node -> node.operation() instanceof Operation.Check)) {
      return roots;
    }
    Guards guards = new Guards();
    guards.certain.addAll(roots);
    order.reversed().forEach(guards::markUsedOperands);
    order.forEach(guards::rewrite);
    return roots.stream().map(guards::valueOf).toList();
  }

  public static Node resolve(Node root) {
    return resolve(List.of(root)).getFirst();
  }

  private void markUsedOperands(Node node) {
    for (int i = 0; i < node.arity() && certain.contains(node); i++) {
      if (!mayDiscard(node, i)) {
        certain.add(node.operand(i));
      }
    }
  }

  private static boolean mayDiscard(Node node, int operand) {
    return switch (node.operation()) {
      case Op op -> op == Op.BOTH || op == Op.EITHER || (op == Op.SELECT && operand > 0);
      case Operation.Lookup _ -> operand == 0;
      case Operation.Rearrange rearrange ->
          !coversAll(rearrange, node.operand(0).shape(), node.shape());
      default -> false;
    };
  }

  private static boolean coversAll(Operation.Rearrange rearrange, long[] from, long[] to) {
    long[] reached = new long[from.length];
    for (int axis = 0; axis < to.length; axis++) {
      Operation.Move move = rearrange.moves().get(axis);
      if (Math.abs(move.step()) == 1) {
        reached[move.axis()] += to[axis] - 1;
      }
    }
    return IntStream.range(0, from.length).allMatch(axis -> reached[axis] == from[axis] - 1);
  }

  private Node valueOf(Node node) {
    return values.getOrDefault(node, node);
  }

  private void rewrite(Node given) {
    Node node = given.on(given.operands().stream().map(this::valueOf).toArray(Node[]::new));
    Node error =
        given.operands().stream().anyMatch(errors::containsKey) ? inherited(given, node) : null;
    if (node.operation() instanceof Operation.Check check) {
      if (certain.contains(given)) {
        node = RuntimeChecks.reporting(node, record);
      } else {
        error = either(error, errorOf(node, check.error()));
        node = Layouts.broadcast(node.operand(0), node.shape());
      }
    }
    if (error != null && certain.contains(given)) {
      Node word = error.as(ElementKind.I64);
      node =
          RuntimeChecks.reporting(
              node,
              record,
              word.apply(Op.AND, word.literal((1 << QueuedError.CODE_BITS) - 1)),
              word.apply(Op.SHIFT_RIGHT, word.literal(QueuedError.CODE_BITS)));
    } else if (error != null) {
      errors.put(given, error);
    }
    values.put(given, node);
  }

  private static Node errorOf(Node check, QueuedError error) {
    Node number = check.operand(2);
    Node word =
        number
            .apply(Op.MIN, number.literal(MOST_NUMBER))
            .apply(Op.MAX, number.literal(-MOST_NUMBER))
            .apply(Op.SHIFT_LEFT, number.literal(QueuedError.CODE_BITS))
            .apply(Op.OR, number.literal(error.code));
    return check.operand(1).select(word, word.literal(0)).as(ElementKind.U64);
  }

  /** {@return the errors of a node's operands, as they reach its own elements} */
  private @Nullable Node inherited(Node given, Node node) {
    if (node.operation() == Op.SELECT) {
      Node chosen =
          node.operand(0).select(errorOrNone(given.operand(1)), errorOrNone(given.operand(2)));
      return either(errors.get(given.operand(0)), chosen);
    }
    Node any = null;
    for (Node operand :
        node.operation() instanceof Operation.Lookup
            ? given.operands().subList(1, 2)
            : given.operands()) {
      any = errors.containsKey(operand) ? either(any, errorOrNone(operand)) : any;
    }
    Node first = errors.get(given.operand(0));
    return switch (node.operation()) {
      case Op op when op == Op.BOTH || op == Op.EITHER -> {
        Node decided = decides(given, node, 0).apply(Op.OR, decides(given, node, 1));
        yield decided.select(Node.literal(ElementKind.U64, 0), Objects.requireNonNull(any));
      }
      case Operation.Lookup _ -> first == null ? any : either(any, moved(node, first));
      case Operation.Rearrange _, Operation.Reshape _ -> moved(node, Objects.requireNonNull(first));
      case Operation.Reduce reduce ->
          Folds.fold(Objects.requireNonNull(any), reduce.axes(), Op.MAX);
      case Routine routine ->
          routine.spread(Layouts.broadcast(Objects.requireNonNull(any), node.shape()));
      default -> any;
    };
  }

  /** {@return where one side of an "and" or an "or" is sound, and settles it alone} */
  private Node decides(Node given, Node node, int side) {
    Node error = errorOrNone(given.operand(side));
    Node value = node.operand(side);
    return (node.operation() == Op.BOTH ? value.not() : value)
        .apply(Op.AND, error.compare(Op.EQUAL, error.literal(0)));
  }

  private Node errorOrNone(Node node) {
    return errors.getOrDefault(node, Node.literal(ElementKind.U64, 0));
  }

  private static Node moved(Node node, Node error) {
    Node[] operands = node.operands().toArray(Node[]::new);
    operands[0] = Layouts.broadcast(error, operands[0].shape());
    return Node.shaped(node.operation(), error.kind(), node.shape(), Axes.NONE, operands);
  }

  private static Node either(@Nullable Node first, Node second) {
    return first == null ? second : first.apply(Op.MAX, second);
  }
}
