package dev.culebra.internal.formula;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes loops of a user's body, which it calls on stand-ins for the step and the states. */
public final class Recurrences {
  /** A loop of so few operations in all is written out, and so fuses with what surrounds it. */
  private static final int MOST_WRITTEN_OUT = 48;

  /** A longer body would take more registers than a thread has. */
  private static final int MOST_IN_REGISTERS = 2000;

  private static final ThreadLocal<@Nullable Pass> CURRENT = new ThreadLocal<>();

  private final long steps;
  private final Axes history;
  private final List<Node> initial;
  private final Node step = Program.parameter(0, ElementKind.I64);
  private List<Node> states;
  private List<Node> next;

  /** Which of all passes through a body this is, counted over the loops around it too. */
  public record Pass(Node number, long count) {}

  private Recurrences(long steps, Axes history, List<Node> initial) {
    this.steps = steps;
    this.history = history;
    this.initial = initial;
    states = initial;
    next = initial;
  }

  /** {@return the pass through the body that this thread is building, if any} */
  public static @Nullable Pass currentPass() {
    return CURRENT.get();
  }

  /**
   * {@return the states after some steps}
   *
   * @param history the axis, if any, along which the one state has its value after each step
   */
  public static List<Node> of(
      long steps, Axes history, List<Node> initial, BiFunction<Node, List<Node>, List<Node>> body) {
    if (steps < 0) {
      throw new IllegalArgumentException("a loop cannot have " + steps + " steps");
    }
    Recurrences loop = new Recurrences(steps, history, initial);
    Pass outer = CURRENT.get();
    CURRENT.set(loop.within(outer));
    try {
      // A state that starts as a number takes the shape that the body gives it.
      do {
        loop.trace(body);
      } while (!loop.keepsShapes());
    } finally {
      CURRENT.set(outer);
    }
    return loop.close();
  }

  private Pass within(@Nullable Pass outer) {
    return outer == null
        ? new Pass(step, steps)
        : new Pass(
            outer.number.apply(Op.MULTIPLY, step.constant(steps)).apply(Op.ADD, step),
            outer.count * steps);
  }

  private <V> List<V> forEachState(IntFunction<V> function) {
    return IntStream.range(0, initial.size()).mapToObj(function).toList();
  }

  private void trace(BiFunction<Node, List<Node>, List<Node>> body) {
    states =
        forEachState(
            i ->
                Node.shaped(
                    step.operation(),
                    initial.get(i).kind(),
                    Shapes.broadcast(states.get(i).shape(), next.get(i).shape()),
                    next.get(i).kept()));
    next = body.apply(step, states);
    if (next.size() != states.size()) {
      throw new IllegalArgumentException(
          "a loop has %d states, but its body gives %d".formatted(states.size(), next.size()));
    }
  }

  private boolean keepsShapes() {
    for (int i = 0; i < states.size(); i++) {
      long[] shape = next.get(i).shape();
      if (history.count(shape) != 1) {
        throw new IllegalArgumentException(
            "a step gives the shape %s, but must have a length of 1 on the axis that it runs along"
                .formatted(Arrays.toString(shape)));
      } else if (!Arrays.equals(
          Shapes.broadcast(states.get(i).shape(), shape), states.get(i).shape())) {
        return false;
      }
    }
    return true;
  }

  private long[] resultShape(int state) {
    long[] shape = states.get(state).shape().clone();
    Arrays.setAll(shape, axis -> history.has(shape, axis) ? steps : shape[axis]);
    return shape;
  }

  private List<Node> close() {
    if (steps == 0 || states.stream().allMatch(state -> state.count() == 0)) {
      return forEachState(i -> Layouts.broadcast(initial.get(i), resultShape(i)));
    }
    Body body = new Body(step, states, next);
    if (steps == 1 || (history.isEmpty() && steps <= MOST_WRITTEN_OUT / (body.size() + 1))) {
      List<Node> values = initial;
      for (long number = 0; number < steps; number++) {
        values = body.apply(step.literal(number), values);
      }
      return values;
    }
    long[] common = body.size() > MOST_IN_REGISTERS ? null : body.elementwiseShape();
    List<Node> results = common != null ? inRegisters(body, common) : stepByStep(body);
    return forEachState(i -> results.get(i).keeping(states.get(i).kept().and(history.others())));
  }

  private List<Node> inRegisters(Body body, long[] common) {
    List<Node> operands = new ArrayList<>(initial);
    operands.addAll(
        body.apply(
            Node.leaf(new Operation.Step(), step.kind()),
            forEachState(
                i ->
                    Node.shaped(
                        new Operation.State(i),
                        states.get(i).kind(),
                        states.get(i).shape(),
                        Axes.NONE))));
    Node loop =
        Node.shaped(
            new Operation.Loop(steps, history),
            initial.getFirst().kind(),
            history.isEmpty() ? common : resultShape(0),
            Axes.NONE,
            operands.toArray(Node[]::new));
    return forEachState(i -> Layouts.corner(loop.result(i, common), resultShape(i)));
  }

  private List<Node> stepByStep(Body body) {
    List<Node> operands = new ArrayList<>(initial);
    Repeat repeat = body.toRoutine(steps, history, operands);
    Node loop =
        Node.shaped(
            repeat,
            initial.getFirst().kind(),
            resultShape(0),
            Axes.NONE,
            operands.toArray(Node[]::new));
    return forEachState(i -> loop.result(i, resultShape(i)));
  }
}
