package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * An immutable node of a formula, whose value is an array. A truth value is a U8 that is 0 or 1.
 * Nodes are compared by identity.
 */
public final class Node {
  private static final long[] NO_AXES = {};
  private static final Node[] NO_OPERANDS = {};

  private final Operation operation;
  private final ElementKind kind;
  private final long[] shape;
  private final Axes kept;
  private final Node[] operands;

  /** A new object's first identity hash takes longer than making a node does. */
  private final int hash = ThreadLocalRandom.current().nextInt();

  private Node(Operation operation, ElementKind kind, long[] shape, Axes kept, Node[] operands) {
    this.operation = operation;
    this.kind = kind;
    this.shape = shape;
    this.kept = kept;
    this.operands = operands;
  }

  /** {@return a node whose shape does not follow from its operands'} */
  public static Node shaped(
      Operation operation, ElementKind kind, long[] shape, Axes kept, Node... operands) {
    return new Node(operation, kind, shape, kept, operands);
  }

  public static Node leaf(Operation operation, ElementKind kind) {
    return new Node(operation, kind, NO_AXES, Axes.NONE, NO_OPERANDS);
  }

  public static Node constant(ElementKind kind, long bits) {
    return leaf(new Operation.Constant(bits), kind);
  }

  public static Node literal(ElementKind kind, long bits) {
    return leaf(new Operation.Literal(bits), kind);
  }

  /** {@return an operation on each element of some operands, which broadcast} */
  public static Node of(Operation operation, ElementKind kind, Node... operands) {
    if (operation instanceof Op op && op.arity != operands.length) {
      throw new AssertionError(op + " of " + operands.length + " operands");
    }
    long[] shape = NO_AXES;
    boolean keeps = false;
    for (Node operand : operands) {
      shape = operand.shape == shape ? shape : Shapes.broadcast(shape, operand.shape);
      keeps |= !operand.kept.isEmpty();
    }
    return new Node(
        operation, kind, shape, keeps ? KeptAxes.of(shape, operands) : Axes.NONE, operands);
  }

  /** {@return the same node, of other operands with the same shapes} */
  public Node on(Node... others) {
    return Arrays.equals(others, operands) ? this : new Node(operation, kind, shape, kept, others);
  }

  /** {@return one of the results of an operation that has several} */
  public Node result(int number, long[] resultShape) {
    return number == 0
        ? this
        : shaped(new Operation.Result(number), operands[number].kind, resultShape, Axes.NONE, this);
  }

  /** {@return this layout or lookup, of other elements that have its first operand's shape} */
  public Node moving(Node elements) {
    Node[] others = operands.clone();
    others[0] = elements;
    return new Node(operation, elements.kind, shape, kept, others);
  }

  /** {@return the same values, with other axes marked as kept} */
  public Node keeping(Axes axes) {
    return axes.fromEnd() == kept.fromEnd()
        ? this
        : new Node(operation, kind, shape, axes, operands);
  }

  public Operation operation() {
    return operation;
  }

  public ElementKind kind() {
    return kind;
  }

  /** {@return the length of each axis, which must not be changed} */
  public long[] shape() {
    return shape;
  }

  public long count() {
    return Shapes.count(shape);
  }

  /** {@return the axes of length 1 that a reduction left} */
  public Axes kept() {
    return kept;
  }

  public int arity() {
    return operands.length;
  }

  public Node operand(int number) {
    return operands[number];
  }

  public List<Node> operands() {
    return Arrays.asList(operands);
  }

  /** {@return whether each element depends only on those at its own position in the operands} */
  public boolean isElementwise() {
    return operation instanceof Op
        || operation instanceof Operation.Source
        || operation instanceof Operation.Check;
  }

  /** {@return whether a view could do what it does} */
  public boolean isLayout() {
    return operation instanceof Operation.Rearrange || operation instanceof Operation.Reshape;
  }

  /** {@return a constant of this node's type} */
  public Node constant(long bits) {
    return constant(kind, bits);
  }

  public Node literal(long bits) {
    return literal(kind, bits);
  }

  public Node apply(Op op) {
    return of(op, kind, this);
  }

  public Node apply(Op op, Node other) {
    return of(op, kind, this, other);
  }

  public Node compare(Op op, Node other) {
    return of(op, ElementKind.U8, this, other);
  }

  public Node cast(ElementKind to) {
    return to == kind ? this : of(Op.CAST, to, this);
  }

  /** {@return the same bits, as another type of the same width} */
  public Node as(ElementKind other) {
    return other == kind ? this : of(Op.REINTERPRET, other, this);
  }

  /** {@return the opposite of this truth value} */
  public Node not() {
    return apply(Op.XOR, literal(1));
  }

  /** {@return one of two values, by this truth value} */
  public Node select(Node ifTrue, Node ifFalse) {
    return of(Op.SELECT, ifTrue.kind, this, ifTrue, ifFalse);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
