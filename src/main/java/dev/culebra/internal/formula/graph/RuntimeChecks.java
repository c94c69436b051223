package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.element.Elements;
import java.util.function.UnaryOperator;

/** Makes the nodes that can find an error while they run. */
public final class RuntimeChecks {
  private RuntimeChecks() {}

  /** {@return the value, which is an error where {@code failed} holds} A limit of -1 is none. */
  public static Node check(QueuedError error, Node value, Node failed, Node number, long limit) {
    Node word = Node.constant(ElementKind.I64, error.withLimit(limit));
    return Node.of(
        new Operation.Check(error),
        value.kind(),
        value,
        failed,
        number.cast(ElementKind.I64),
        word);
  }

  /**
   * {@return {@code DIVIDE} or {@code REMAINDER}, for which an integer divisor of 0 is an error}
   */
  public static Node divide(Op op, Node dividend, Node divisor) {
    Node result = dividend.apply(op, divisor);
    if (!result.kind().isIntegral()
        || (divisor.operation() instanceof Operation.Constant known && known.bits() != 0)) {
      return result;
    }
    return check(
        op == Op.DIVIDE ? QueuedError.DIVISION : QueuedError.REMAINDER,
        result,
        divisor.compare(Op.EQUAL, divisor.literal(0)),
        dividend,
        -1);
  }

  /** {@return an I64 sum as an integer type, which must hold it} */
  public static Node narrowed(Node sum, ElementKind kind) {
    return narrowed(QueuedError.SUM, sum, kind);
  }

  /** The same for a sum or a product. */
  public static Node narrowed(QueuedError error, Node total, ElementKind kind) {
    Node narrow = total.cast(kind);
    return kind.byteSize() == Long.BYTES
        ? narrow
        : check(
            error,
            narrow,
            narrow.cast(total.kind()).compare(Op.EQUAL, total).not(),
            total,
            Elements.greatest(kind));
  }

  public static boolean isNarrowedSum(Node value) {
    return value.operation() instanceof Operation.Check check
        && (check.error() == QueuedError.SUM || check.error() == QueuedError.PRODUCT);
  }

  /** {@return a sum as it was before it was narrowed, and any other value as it is} */
  public static Node widened(Node value) {
    return isNarrowedSum(value) ? value.operand(2).keeping(value.kept()) : value;
  }

  /** {@return a change that only moves elements, made before any narrowing} */
  static Node withinSum(Node value, UnaryOperator<Node> change) {
    return isNarrowedSum(value)
        ? narrowed(
            ((Operation.Check) value.operation()).error(),
            change.apply(widened(value)),
            value.kind())
        : change.apply(value);
  }

  /** {@return a value that reports an error's two words, unless the first is 0} */
  public static Node reporting(Node value, Node record, Node first, Node number) {
    return Node.of(Op.REPORT, ElementKind.U8, record, first, number)
        .select(value, value.literal(0));
  }

  /** {@return what a {@code Check} is where its result is always used} */
  public static Node reporting(Node check, Node record) {
    Node word = check.operand(3);
    return reporting(
        check.operand(0), record, check.operand(1).select(word, word.literal(0)), check.operand(2));
  }
}
