package dev.culebra.primitives;

import dev.culebra.ElementType;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;

/**
 * A truth value inside a lambda, made by comparing {@linkplain Expr expressions}. It is immutable
 * and holds no resource, and any thread may use it.
 */
public final class Condition {
  final Node node;

  Condition(Node node) {
    this.node = node;
  }

  /**
   * {@return the result of a C++ function that returns {@code bool}}
   *
   * @see Expr#source
   */
  public static Condition source(String body, Expr<?>... arguments) {
    return Expr.source(U8.TYPE, "return [&]() -> bool { " + body + "\n}();", arguments)
        .notEqualTo(0);
  }

  /** {@return whether both hold} */
  public Condition and(Condition other) {
    return new Condition(node.apply(Op.AND, other.node));
  }

  /** {@return whether either holds} */
  public Condition or(Condition other) {
    return new Condition(node.apply(Op.OR, other.node));
  }

  /** {@return whether exactly one holds} */
  public Condition xor(Condition other) {
    return new Condition(node.apply(Op.XOR, other.node));
  }

  /** {@return the opposite} */
  public Condition not() {
    return new Condition(node.not());
  }

  /** {@return {@code this ? ifTrue : ifFalse}} Both are computed. */
  public <T extends Ordered> Expr<T> select(Expr<T> ifTrue, Expr<T> ifFalse) {
    return new Expr<>(node.select(ifTrue.node, ifFalse.node));
  }

  /** {@return {@code this ? ifTrue : ifFalse}} */
  public <T extends Ordered> Expr<T> select(Expr<T> ifTrue, Number ifFalse) {
    return select(ifTrue, ifTrue.constant(ifFalse));
  }

  /** {@return {@code this ? ifTrue : ifFalse}} */
  public <T extends Ordered> Expr<T> select(Number ifTrue, Expr<T> ifFalse) {
    return select(ifFalse.constant(ifTrue), ifFalse);
  }

  /** {@return 1 if this holds, and otherwise 0} */
  public <T extends Ordered> Expr<T> cast(ElementType<T> type) {
    return new Expr<>(node.cast(type.kind()));
  }
}
