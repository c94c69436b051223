package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An operator, a comparator or a predicate, as sorts and scans take it.
 *
 * @param constants the bits of each argument of the code
 * @param recordAt which constant is the address that errors are reported at, or -1
 */
public record Program(Code code, List<Long> constants, int recordAt) {
  /** As many as the shim's interface has room for. Any further ones become part of the code. */
  private static final int MOST_CONSTANTS = 127;

  private static final int MOST_STEPS = 1000;

  public static Node parameter(int number, ElementKind kind) {
    return Node.leaf(new Operation.Parameter(number), kind);
  }

  /** {@return the program that computes {@code root} from {@code parameters}} */
  public static Program of(Node root, Node... parameters) {
    Program program = tryOf(root, parameters);
    if (program == null) {
      throw new IllegalArgumentException(
          "an operator or a comparator can use only its parameters and numbers, with no array and no parameter of another lambda, in at most "
              + MOST_STEPS
              + " operations");
    }
    return program;
  }

  /** {@return the same, or null if it needs more than the parameters, which may be any nodes} */
  public static @Nullable Program tryOf(Node root, Node... parameters) {
    Linearisation steps = new Linearisation(List.of(parameters));
    return steps.add(root, 0) < 0
        ? null
        : new Program(
            new Code(Stream.of(parameters).map(Node::kind).toList(), steps.steps),
            steps.constants,
            steps.recordAt);
  }

  public static Program unary(ElementKind kind, UnaryOperator<Node> function) {
    Node a = parameter(0, kind);
    return of(function.apply(a), a);
  }

  public static Program binary(ElementKind kind, BinaryOperator<Node> function) {
    Node a = parameter(0, kind);
    Node b = parameter(1, kind);
    return of(function.apply(a, b), a, b);
  }

  public static Program operator(ElementKind kind, Op op) {
    return binary(kind, (a, b) -> a.apply(op, b));
  }

  /** {@return the comparator that {@link Double#compare} is} */
  public static Program ascending(ElementKind kind) {
    return binary(kind, (a, b) -> a.compare(Op.SORTS_BEFORE, b));
  }

  /** {@return this operator as long folds run it: floats are added up in double} */
  public Program widened() {
    return code.builtin() == Op.ADD && code.resultKind() == ElementKind.F32
        ? operator(ElementKind.F64, Op.ADD)
        : this;
  }

  /** {@return this, ready to be queued in a call} */
  public Program reportingTo(Call call) {
    if (recordAt < 0) {
      return this;
    }
    List<Long> bound = new ArrayList<>(constants);
    bound.set(recordAt, call.errorRecord());
    return new Program(code, bound, recordAt);
  }

  /** {@return the constants as C++ takes them, which has no empty arrays} */
  public long[] arguments() {
    return constants(Math.max(1, constants.size()));
  }

  /** {@return the constants' bits, padded with zeros to {@code length}} */
  public long[] constants(int length) {
    long[] bits = new long[length];
    for (int i = 0; i < constants.size(); i++) {
      bits[i] = constants.get(i);
    }
    return bits;
  }

  /** {@return this function of some formulas} */
  public Node apply(Node... arguments) {
    List<Node> values = new ArrayList<>();
    for (Code.Step step : code.steps()) {
      values.add(
          switch (step.operation()) {
            case Operation.Parameter parameter -> arguments[parameter.number()];
            case Operation.Argument argument when argument.binding() == recordAt ->
                Node.leaf(new Operation.ErrorRecord(), step.kind());
            case Operation.Argument argument ->
                Node.constant(step.kind(), constants.get(argument.binding()));
            default ->
                Node.of(
                    step.operation(),
                    step.kind(),
                    step.operands().stream().map(values::get).toArray(Node[]::new));
          });
    }
    return values.getLast();
  }

  private static final class Linearisation {
    final List<Node> parameters;
    final List<Code.Step> steps = new ArrayList<>();
    final List<Long> constants = new ArrayList<>();
    final Map<Node, Integer> positions = new HashMap<>();
    int recordAt = -1;

    Linearisation(List<Node> parameters) {
      this.parameters = parameters;
    }

    /** {@return the node's position, or -1 if it has no place in a program} */
    int add(Node node, int depth) {
      Integer known = positions.get(node);
      if (known != null) {
        return known;
      }
      Operation operation = leafOf(node);
      List<Integer> operands = new ArrayList<>();
      if (operation == null) {
        operation = node.operation();
        if (!node.isElementwise() || depth > MOST_STEPS) {
          return -1;
        }
        for (Node operand : node.operands()) {
          operands.add(add(operand, depth + 1));
          if (operands.getLast() < 0) {
            return -1;
          }
        }
      }
      steps.add(new Code.Step(operation, node.kind(), operands));
      positions.put(node, steps.size() - 1);
      return steps.size() > MOST_STEPS ? -1 : steps.size() - 1;
    }

    private @Nullable Operation leafOf(Node node) {
      if (parameters.contains(node)) {
        return new Operation.Parameter(parameters.indexOf(node));
      } else if (node.operation() instanceof Operation.Constant constant) {
        return constants.size() >= MOST_CONSTANTS
            ? new Operation.Literal(constant.bits())
            : argument(constant.bits());
      } else if (node.operation() instanceof Operation.ErrorRecord) {
        recordAt = constants.size();
        return argument(0);
      }
      return node.operation() instanceof Operation.Literal ? node.operation() : null;
    }

    private Operation argument(long bits) {
      constants.add(bits);
      return new Operation.Argument(constants.size() - 1);
    }
  }
}
