package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Code.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** An expression ready to run: its shape, and its constants as run-time arguments. Immutable. */
public final class Program {
  /** As many as the shim's interface has room for. */
  private static final int MAX_CONSTANTS = 128;

  private static final int MAX_STEPS = 1000;

  private static final Map<ElementKind, Program> IDENTITIES = new ConcurrentHashMap<>();

  private final Code code;
  private final long[] constants;

  private Program(Code code, long[] constants) {
    this.code = code;
    this.constants = constants;
  }

  /** {@return the program that computes {@code root} from {@code inputs}} */
  public static Program of(Node root, Node... inputs) {
    if (root.isFormula()) {
      throw new IllegalArgumentException(
          "an operator or a comparator can use only its parameters and numbers, and no array");
    }
    Flattener flattener = new Flattener(List.of(inputs));
    flattener.visit(root);
    List<ElementKind> kinds = new ArrayList<>(inputs.length);
    for (Node input : inputs) {
      kinds.add(input.kind());
    }
    return new Program(
        new Code(kinds, flattener.steps),
        Arrays.copyOf(flattener.constants, flattener.constantCount));
  }

  /** One program with several results, and the position of each among its steps. */
  public record Joint(Program program, IdentityHashMap<Node, Integer> positions) {}

  public static Joint ofAll(List<Node> roots) {
    Flattener flattener = new Flattener(List.of());
    roots.forEach(flattener::visit);
    long[] constants = Arrays.copyOf(flattener.constants, flattener.constantCount);
    return new Joint(
        new Program(new Code(List.of(), flattener.steps), constants), flattener.positions);
  }

  public static Program unary(ElementKind kind, UnaryOperator<Node> function) {
    Node a = Node.input(0, kind);
    return of(function.apply(a), a);
  }

  public static Program binary(ElementKind kind, BinaryOperator<Node> function) {
    Node a = Node.input(0, kind);
    Node b = Node.input(1, kind);
    return of(function.apply(a, b), a, b);
  }

  public static Program identity(ElementKind kind) {
    return IDENTITIES.computeIfAbsent(kind, _ -> unary(kind, a -> a));
  }

  public static Program operator(ElementKind kind, Op op) {
    return binary(kind, (a, b) -> a.apply(op, b));
  }

  /** {@return this operator as long folds run it: floats are added up in double} */
  public Program widened() {
    boolean sumsFloats =
        code.isBuiltIn() && code.result().op() == Op.ADD && code.result().kind() == ElementKind.F32;
    return sumsFloats ? operator(ElementKind.F64, Op.ADD) : this;
  }

  /** {@return this, with what some of its steps load given as inputs, in that order} */
  public Program withInputs(List<Step> loads) {
    List<Step> steps = new ArrayList<>(code.steps());
    steps.replaceAll(
        step ->
            loads.contains(step)
                ? new Step(Op.INPUT, step.kind(), List.of(), loads.indexOf(step), "")
                : step);
    return new Program(new Code(loads.stream().map(Step::kind).toList(), steps), constants);
  }

  /** {@return the constants as C++ takes them} */
  public long[] arguments() {
    return constants(CppText.constantSlots(constants.length));
  }

  public Code code() {
    return code;
  }

  /** {@return a copy of the constants' bits, padded with zeros to {@code length}} */
  public long[] constants(int length) {
    return Arrays.copyOf(constants, length);
  }

  public int constantCount() {
    return constants.length;
  }

  private static final class Flattener {
    final List<Node> inputs;
    final List<Step> steps = new ArrayList<>();
    final IdentityHashMap<Node, Integer> positions = new IdentityHashMap<>(8);
    long[] constants = new long[4];
    int constantCount;

    Flattener(List<Node> inputs) {
      this.inputs = inputs;
    }

    int visit(Node node) {
      Integer known = positions.get(node);
      if (known != null) {
        return known;
      }
      List<Integer> operands = new ArrayList<>(node.operands.size());
      for (Node operand : node.operands) {
        operands.add(visit(operand));
      }
      if (steps.size() == MAX_STEPS) {
        throw new IllegalArgumentException(
            "an expression may have at most " + MAX_STEPS + " nodes");
      }
      steps.add(new Step(node.op, node.kind(), operands, slot(node), node.source));
      positions.put(node, steps.size() - 1);
      return steps.size() - 1;
    }

    private int slot(Node node) {
      if (node.op == Op.INPUT && !inputs.contains(node)) {
        throw new IllegalArgumentException("the expression uses a parameter of another lambda");
      }
      if (node.op != Op.CONSTANT) {
        return (int) node.payload;
      }
      if (constantCount == MAX_CONSTANTS) {
        throw new IllegalArgumentException(
            "an expression may have at most " + MAX_CONSTANTS + " constants");
      }
      if (constantCount == constants.length) {
        constants = Arrays.copyOf(constants, 2 * constantCount);
      }
      constants[constantCount] = node.payload;
      return constantCount++;
    }
  }
}
