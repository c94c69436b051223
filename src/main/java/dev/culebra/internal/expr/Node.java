package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import java.util.List;

/**
 * An immutable node of an expression. A truth value is a U8 that is 0 or 1. Nodes are compared by
 * identity: a lambda may use one many times, and it is then computed once.
 */
public final class Node {
  private static final int MAX_DEPTH = 500;

  /** The position of the element being computed. */
  public static final Node INDEX = new Node(Op.INDEX, ElementKind.I64, List.of(), 0, "");

  final Op op;
  final List<Node> operands;

  /** The bits of a constant, or the number of an input. */
  final long payload;

  final String source;
  private final ElementKind kind;
  private final int depth;

  private Node(Op op, ElementKind kind, List<Node> operands, long payload, String source) {
    this.op = op;
    this.kind = kind;
    this.operands = operands;
    this.payload = payload;
    this.source = source;
    int below = 0;
    for (Node operand : operands) {
      below = Math.max(below, operand.depth);
    }
    depth = below + 1;
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("an expression may nest at most " + MAX_DEPTH + " deep");
    }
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
