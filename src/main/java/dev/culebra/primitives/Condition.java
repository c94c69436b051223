package dev.culebra.primitives;

import dev.culebra.ArrayLike;
import dev.culebra.CarriedBy;
import dev.culebra.DeviceBuffer;
import dev.culebra.ElementType;
import dev.culebra.I64;
import dev.culebra.Ordered;
import dev.culebra.U8;
import dev.culebra.internal.formula.graph.Folds;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Printer;
import dev.culebra.internal.view.Axes;
import java.util.Objects;

/**
 * A truth value in a lambda or a formula, made by comparing {@linkplain Expr expressions}. It is
 * immutable and holds no resource, and any thread may use it.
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
  @SafeVarargs
  @SuppressWarnings("varargs") // only read
  public static Condition source(String body, ArrayLike<? extends Ordered>... arguments) {
    return Expr.source(U8.TYPE, "return [&]() -> bool { " + body + "\n}();", arguments)
        .notEqualTo(0);
  }

  /**
   * {@return a vector of {@code length} bits of a bitmap, from {@code firstBit}} A byte's lowest
   * bit comes first, as in Arrow.
   *
   * @throws IllegalArgumentException if a number is negative
   * @throws IndexOutOfBoundsException if the bitmap is too short
   */
  public static Condition ofBits(
      DeviceBuffer<? extends CarriedBy<byte[]>> bitmap, long firstBit, long length) {
    Expr<I64> bit = Expr.index(0, length).plus(firstBit);
    Objects.checkFromIndexSize(firstBit, length, bitmap.length() * Byte.SIZE);
    Expr<U8> bytes =
        new Expr<>(
            Layouts.lookup(Expr.of(bitmap.reinterpret(U8.TYPE)).node, 0, bit.shiftRight(3).node));
    return new Condition(bytes.shiftRight(bit.and(7).cast(U8.TYPE)).and(1).node);
  }

  /** {@return whether both hold} */
  public Condition and(Condition other) {
    return new Condition(Expr.combine(Op.BOTH, node.kind(), node, other.node));
  }

  /** {@return whether either holds} */
  public Condition or(Condition other) {
    return new Condition(Expr.combine(Op.EITHER, node.kind(), node, other.node));
  }

  /** {@return whether exactly one holds} */
  public Condition xor(Condition other) {
    return new Condition(Expr.combine(Op.XOR, node.kind(), node, other.node));
  }

  /** {@return the opposite} */
  public Condition not() {
    return new Condition(node.not());
  }

  /**
   * {@return {@code this ? ifTrue : ifFalse}} Both are computed, but only the chosen one can raise
   * an error.
   */
  public <T extends Ordered> Expr<T> select(ArrayLike<T> ifTrue, ArrayLike<T> ifFalse) {
    return new Expr<>(
        Expr.combine(
            Op.SELECT,
            Expr.nodeOf(ifTrue).kind(),
            node,
            Expr.nodeOf(ifTrue),
            Expr.nodeOf(ifFalse)));
  }

  /** {@return {@code this ? ifTrue : ifFalse}} */
  public <T extends Ordered> Expr<T> select(ArrayLike<T> ifTrue, Number ifFalse) {
    return select(ifTrue, Expr.of(ifTrue).constant(ifFalse));
  }

  /** {@return {@code this ? ifTrue : ifFalse}} */
  public <T extends Ordered> Expr<T> select(Number ifTrue, ArrayLike<T> ifFalse) {
    return select(Expr.of(ifFalse).constant(ifTrue), ifFalse);
  }

  /** {@return 1 if this holds, and otherwise 0} */
  public <T extends Ordered> Expr<T> cast(ElementType<T> type) {
    return new Expr<>(node.cast(type.kind()));
  }

  /**
   * {@return for how many elements along some axes this holds}
   *
   * @throws IndexOutOfBoundsException if there is no such axis
   */
  public Expr<I64> countAlong(int... axes) {
    return cast(I64.TYPE).sumAlong(axes);
  }

  /** {@return for how many elements this holds} */
  public Expr<I64> countAll() {
    return cast(I64.TYPE).sumAll();
  }

  /** {@return whether this holds for some element along some axes, which keep a length of 1} */
  public Condition anyAlong(int... axes) {
    return new Condition(Folds.fold(node, Reducible.axesOf(node, axes), Op.OR));
  }

  /** {@return whether this holds for some element} */
  public Condition any() {
    return new Condition(Folds.fold(node, Axes.ALL, Op.OR));
  }

  /** {@return whether this holds for each element along some axes, which keep a length of 1} */
  public Condition allAlong(int... axes) {
    return not().anyAlong(axes).not();
  }

  /** {@return whether this holds for each element} */
  public Condition all() {
    return not().any().not();
  }

  /** {@return what {@link Expr#reshape} makes of this} */
  public Condition reshape(long... shape) {
    return new Condition(cast(U8.TYPE).reshape(shape).node);
  }

  /** {@return what {@link Expr#toString} does} */
  @Override
  public String toString() {
    return Printer.print(node);
  }
}
