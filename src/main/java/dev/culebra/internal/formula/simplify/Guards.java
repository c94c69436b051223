package dev.culebra.internal.formula.simplify;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.formula.graph.RunningFolds;
import dev.culebra.internal.formula.graph.RuntimeChecks;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.view.Axes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
  private Node inherited(Node given, Node node) {
    return switch (node.operation()) {
      case Op op when op == Op.SELECT ->
          either(
              errors.get(given.operand(0)),
              node.operand(0).select(errorOrNone(given.operand(1)), errorOrNone(given.operand(2))));
      case Op op when op == Op.BOTH || op == Op.EITHER ->
          decides(given, node, 0)
              .apply(Op.OR, decides(given, node, 1))
              .select(Node.literal(ElementKind.U64, 0), anyOf(given.operands()));
      case Operation.Lookup _ ->
          either(errors.get(given.operand(1)), node.moving(wholeError(given.operand(0))));
      case Operation.Rearrange _, Operation.Reshape _ -> node.moving(wholeError(given.operand(0)));
      case Operation.Reduce reduce -> Folds.fold(anyOf(given.operands()), reduce.axes(), Op.MAX);
      case Operation.Scan scan ->
          RunningFolds.of(
              wholeError(given.operand(0)),
              scan.axes().first(node.shape()),
              errorOrNone(given.operand(1)),
              new Reducer.Builtin(Op.MAX));
      case Operation.Concat(int axis) ->
          Layouts.concat(axis, given.operands().stream().map(this::wholeError).toList());
      case Operation.Loop loop -> ofLoop(given, node, loop);
      case Routine routine ->
          IntStream.range(0, given.arity())
              .filter(i -> errors.containsKey(given.operand(i)))
              .mapToObj(i -> routine.spread(i, wholeError(given.operand(i))))
              .reduce(Guards::either)
              .orElseThrow();
      default -> anyOf(given.operands());
    };
  }

  /** The same loop runs again, with the errors as one more state. */
  private Node ofLoop(Node given, Node node, Operation.Loop loop) {
    int count = given.arity() / 2;
    long[] shape = loop.history().reduce(node.shape());
    Node before = Node.shaped(new Operation.State(count), ElementKind.U64, shape, Axes.NONE);
    List<Node> operands = new ArrayList<>(node.operands());
    operands.add(count, anyOf(given.operands().subList(0, count)));
    operands.add(either(before, anyOf(given.operands().subList(count, 2 * count))));
    return Node.shaped(
            new Operation.Loop(loop.steps(), Axes.NONE),
            node.kind(),
            shape,
            Axes.NONE,
            operands.toArray(Node[]::new))
        .result(count, shape);
  }

  private Node anyOf(List<Node> nodes) {
    return nodes.stream()
        .filter(errors::containsKey)
        .map(this::errorOrNone)
        .reduce(Guards::either)
        .orElseGet(() -> Node.literal(ElementKind.U64, 0));
  }

  private Node wholeError(Node node) {
    return Layouts.broadcast(errorOrNone(node), node.shape());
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

  private static Node either(@Nullable Node first, Node second) {
    return first == null ? second : first.apply(Op.MAX, second);
  }
}
