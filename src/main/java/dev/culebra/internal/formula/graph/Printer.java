package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.view.Axes;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a formula for a person. The nodes nearest its result are shown, and the rest is "...". */
public final class Printer {
  private static final int MOST_SHOWN = 40;

  private static final Map<Operation, String> SYMBOLS =
      Map.ofEntries(
          Map.entry(Op.ADD, "+"),
          Map.entry(Op.SUBTRACT, "-"),
          Map.entry(Op.MULTIPLY, "*"),
          Map.entry(Op.DIVIDE, "/"),
          Map.entry(Op.REMAINDER, "%"),
          Map.entry(Op.LESS, "<"),
          Map.entry(Op.LESS_OR_EQUAL, "<="),
          Map.entry(Op.EQUAL, "=="),
          Map.entry(Op.BOTH, "&&"),
          Map.entry(Op.EITHER, "||"));

  private Printer() {}

  public static String print(Node node) {
    String head = node.kind() + Arrays.toString(node.shape());
    return node.operation() instanceof Operation.View
        ? head
        : head + " = " + text(node, MOST_SHOWN, false);
  }

  private static String text(Node node, int room, boolean isOperand) {
    if (node.arity() > room) {
      return "...";
    }
    int share = (room - 1) / Math.max(1, node.arity());
    String symbol = SYMBOLS.get(node.operation());
    if (symbol != null) {
      // Formulas mostly grow on the left, so that side has what the right does not need.
      int right = node.operand(1).arity() == 0 ? 0 : share;
      return (isOperand ? "(%s %s %s)" : "%s %s %s")
          .formatted(
              text(node.operand(0), room - 1 - right, true),
              symbol,
              text(node.operand(1), right, true));
    }
    Stream<String> operands = node.operands().stream().map(operand -> text(operand, share, false));
    return switch (node.operation()) {
      case Operation.Constant(long bits) -> number(node, bits);
      case Operation.Literal(long bits) -> number(node, bits);
      case Operation.View view -> view.region().toString();
      case Operation.Check _ -> text(node.operand(0), room - 1, isOperand);
      case Op op when op == Op.CAST && node.operand(0).operation() instanceof Operation.Reduce ->
          text(node.operand(0), room - 1, isOperand);
      case Op op -> call(op == Op.CAST ? node.kind().name() : op.name(), operands);
      case Operation.Reduce(Axes axes, Reducer reducer) ->
          call(
              reducer instanceof Reducer.Builtin(Op op)
                  ? op == Op.ADD ? "sum" : op.name()
                  : reducer.getClass().getSimpleName(),
              Stream.concat(
                  Stream.of(text(node.operand(0), room - 1, false)),
                  IntStream.range(0, node.shape().length)
                      .filter(axis -> axes.has(node.shape(), axis))
                      .mapToObj(String::valueOf)));
      case Operation other -> call(other.getClass().getSimpleName(), operands);
    };
  }

  private static String call(String name, Stream<String> operands) {
    return name.toLowerCase(Locale.ROOT) + operands.collect(Collectors.joining(", ", "(", ")"));
  }

  private static String number(Node node, long bits) {
    Number number = Elements.toNumber(node.kind(), bits);
    return node.kind() == ElementKind.F32 ? Float.toString(number.floatValue()) : number.toString();
  }
}
