package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable node of an expression. A truth value is a U8 that is 0 or 1. Nodes are compared by
 * identity: a lambda may use one many times, and it is then computed once.
 */
public final class Node {
  private static final int MAX_DEPTH = 500;
  private static final long[] NO_AXES = {};
  private static final Set<Op> OVER_ARRAYS =
      EnumSet.of(Op.VIEW, Op.COORDINATE, Op.TAKE, Op.RESHAPE, Op.BROADCAST, Op.FOLD, Op.STAGE);

  /** The position of the element being computed. */
  public static final Node INDEX = new Node(Op.INDEX, ElementKind.I64, List.of(), 0, "");

  final Op op;
  final List<Node> operands;

  /** The bits of a constant, the number of an input or a slot, or a set of axes. */
  final long payload;

  final String source;
  private final ElementKind kind;
  private final int depth;
  private final long[] shape;
  private final @Nullable Object subject;
  private final boolean formula;
  private final boolean staged;

  private Node(Op op, ElementKind kind, List<Node> operands, long payload, String source) {
    this(op, kind, operands, payload, source, shapeOf(operands), null);
  }

  private Node(
      Op op,
      ElementKind kind,
      List<Node> operands,
      long payload,
      String source,
      long[] shape,
      @Nullable Object subject) {
    this.op = op;
    this.kind = kind;
    this.operands = operands;
    this.payload = payload;
    this.source = source;
    this.shape = shape;
    this.subject = subject;
    int below = 0;
    boolean whole = OVER_ARRAYS.contains(op);
    boolean stages = op == Op.FOLD || op == Op.STAGE;
    for (Node operand : operands) {
      below = Math.max(below, operand.depth);
      whole |= operand.formula;
      stages |= operand.staged;
    }
    formula = whole;
    staged = stages;
    depth = below + 1;
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("an expression may nest at most " + MAX_DEPTH + " deep");
    }
  }

  private static long[] shapeOf(List<Node> operands) {
    long[] shape = NO_AXES;
    for (Node operand : operands) {
      shape = shape.length == 0 ? operand.shape : Shapes.broadcast(shape, operand.shape);
    }
    return shape;
  }

  /** {@return a node whose shape does not follow from its operands'} */
  public static Node shaped(
      Op op,
      ElementKind kind,
      long[] shape,
      long payload,
      @Nullable Object subject,
      Node... operands) {
    return new Node(op, kind, List.of(operands), payload, "", shape, subject);
  }

  public static Node of(Op op, ElementKind kind, long payload, Node... operands) {
    return new Node(op, kind, List.of(operands), payload, "");
  }

  /** {@return the same operation on other operands} */
  public Node on(List<Node> others) {
    return new Node(op, kind, others, payload, source);
  }

  /** {@return something that is equal for nodes that do the same to operands that are} */
  public List<?> signature(List<Node> equalOperands) {
    return Arrays.asList(op, kind, payload, source, subject, Arrays.toString(shape), equalOperands);
  }

  public Op op() {
    return op;
  }

  public List<Node> operands() {
    return operands;
  }

  public Node operand(int number) {
    return operands.get(number);
  }

  public long payload() {
    return payload;
  }

  public long[] shape() {
    return shape;
  }

  /** {@return what it reads or runs, such as a view} */
  public @Nullable Object subject() {
    return subject;
  }

  /** {@return whether it needs more than the elements that a lambda is given} */
  public boolean isFormula() {
    return formula;
  }

  /** {@return whether some part must be finished before the rest can use it} */
  public boolean isStaged() {
    return staged;
  }

  /** {@return the same bits, as another type of the same width} */
  public Node as(ElementKind other) {
    return other == kind ? this : of(Op.REINTERPRET, other, 0, this);
  }

  public static Node input(int number, ElementKind kind) {
    return new Node(Op.INPUT, kind, List.of(), number, "");
  }

  public static Node constant(ElementKind kind, long bits) {
    return new Node(Op.CONSTANT, kind, List.of(), bits, "");
  }

  /** {@return a call of a C++ function with the given body} */
  public static Node source(ElementKind kind, String body, List<Node> operands) {
    return new Node(Op.SOURCE, kind, operands, 0, body);
  }

  public ElementKind kind() {
    return kind;
  }

  /** {@return a constant of this node's type} */
  public Node constant(long bits) {
    return constant(kind, bits);
  }

  public Node apply(Op op) {
    return new Node(op, kind, List.of(this), 0, "");
  }

  public Node apply(Op op, Node other) {
    return new Node(op, kind, List.of(this, other), 0, "");
  }

  public Node fma(Node factor, Node addend) {
    return new Node(Op.FMA, kind, List.of(this, factor, addend), 0, "");
  }

  public Node compare(Op op, Node other) {
    return new Node(op, ElementKind.U8, List.of(this, other), 0, "");
  }

  public Node cast(ElementKind to) {
    return to == kind ? this : new Node(Op.CAST, to, List.of(this), 0, "");
  }

  /** {@return the opposite of this truth value} */
  public Node not() {
    return apply(Op.XOR, constant(1));
  }

  /** {@return one of two values, by this truth value} */
  public Node select(Node ifTrue, Node ifFalse) {
    return new Node(Op.SELECT, ifTrue.kind, List.of(this, ifTrue, ifFalse), 0, "");
  }
}
