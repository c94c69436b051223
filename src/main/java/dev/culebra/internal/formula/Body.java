package dev.culebra.internal.formula;

import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Traversal;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The nodes of a loop that change from step to step, as a function of the step and the states. */
final class Body {
  private final Node step;
  private final List<Node> states;
  private final List<Node> next;
  private final List<Node> all;

  /** Each follows its operands. */
  private final List<Node> changing = new ArrayList<>();

  private final Set<Node> onAny;
  private final Set<Node> onStates;

  Body(Node step, List<Node> states, List<Node> next) {
    this.step = step;
    this.states = states;
    this.next = next;
    all = Traversal.inOrder(next);
    onStates = new HashSet<>(states);
    onAny = new HashSet<>(states);
    onAny.add(step);
    for (Node node : all) {
      if (node.operands().stream().anyMatch(onAny::contains)) {
        onAny.add(node);
        changing.add(node);
      }
      if (node.operands().stream().anyMatch(onStates::contains)) {
        onStates.add(node);
      }
    }
  }

  int size() {
    return changing.size();
  }

  /** {@return the next states, each in its own shape} */
  List<Node> apply(Node number, List<Node> before) {
    Map<Node, Node> values = new HashMap<>(Map.of(step, number));
    for (int i = 0; i < states.size(); i++) {
      values.put(states.get(i), Layouts.broadcast(before.get(i), states.get(i).shape()));
    }
    UnaryOperator<Node> valueOf = node -> values.getOrDefault(node, node);
    for (Node node : changing) {
      values.put(node, node.on(node.operands().stream().map(valueOf).toArray(Node[]::new)));
    }
    return IntStream.range(0, states.size())
        .mapToObj(i -> Layouts.broadcast(valueOf.apply(next.get(i)), states.get(i).shape()))
        .toList();
  }

  /** {@return the shape that the states broadcast to, if each element needs only its own states} */
  long @Nullable [] elementwiseShape() {
    long[] common =
        states.stream()
            .map(Node::shape)
            .max(Comparator.comparingLong(Shapes::count).thenComparingInt(shape -> shape.length))
            .orElseThrow();
    return states.stream()
                .allMatch(
                    state ->
                        state.shape().length <= common.length
                            && Shapes.expands(state.shape(), common))
            && changing.stream().allMatch(node -> isLocal(node, Shapes.count(common)))
        ? common
        : null;
  }

  private boolean isLocal(Node node, long count) {
    if (!node.isLayout() && !(node.operation() instanceof Operation.Lookup)) {
      return node.isElementwise();
    }
    Node moved = node.operand(0);
    return !onStates.contains(moved)
        || moved.count() == 1
        || (node.operation() instanceof Operation.Reshape
            && moved.count() == count
            && Shapes.sameSqueezed(moved.shape(), node.shape()));
  }

  /** {@return the loop as a routine} What it needs from outside is added to its operands. */
  Repeat toRoutine(long steps, Axes history, List<Node> operands) {
    List<Repeat.Line> lines = new ArrayList<>();
    Map<Node, Integer> numbers = new HashMap<>();
    BiConsumer<Node, Operation> add =
        (node, operation) -> {
          List<Integer> own =
              operation instanceof Operation.Parameter
                  ? List.of()
                  : node.operands().stream().map(numbers::get).toList();
          numbers.put(node, lines.size());
          lines.add(
              new Repeat.Line(
                  operation, node.kind(), LongStream.of(node.shape()).boxed().toList(), own));
        };
    Consumer<Node> require =
        node -> {
          if (!numbers.containsKey(node)) {
            add.accept(node, new Operation.Parameter(operands.size()));
            operands.add(node);
          }
        };
    for (int i = 0; i < states.size(); i++) {
      add.accept(states.get(i), new Operation.Parameter(i));
    }
    Set<Node> nested = Traversal.inLoops(all);
    for (Node node : all) {
      if (node.equals(step)) {
        add.accept(node, Repeat.STEP);
      } else if (onAny.contains(node)
          ? node.arity() > 0
          : nested.contains(node) || isFree(node, numbers)) {
        node.operands().forEach(require);
        add.accept(node, node.operation());
      }
    }
    next.forEach(require);
    return new Repeat(steps, history, lines, next.stream().map(numbers::get).toList());
  }

  /**
   * {@return whether a node that never changes comes of positions and numbers alone, and so needs
   * no memory}
   */
  private boolean isFree(Node node, Map<Node, Integer> numbers) {
    return node.operation() instanceof Operation.Positions
        || node.operation() instanceof Operation.Literal
        || node.operation() instanceof Operation.Constant
        || (node.operation() instanceof Op
            && node.operands().stream().allMatch(numbers::containsKey));
  }
}
