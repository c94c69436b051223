package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;

/** Makes scans. A kernel takes each row in one piece, so rows that are too few are cut up first. */
public final class RunningFolds {
  /** So many rows keep a GPU busy, if their elements lie side by side; and if they do not. */
  private static final long MANY_ROWS = 1 << 9;

  private static final long MANY_COLUMNS = 1 << 11;

  /** A row is cut into no shorter pieces. */
  private static final long SHORTEST_PIECE = 1 << 9;

  private static final long FEW_ELEMENTS = 1 << 16;

  private RunningFolds() {}

  /** {@return the running folds along an axis, each with its own element, from {@code initial}} */
  public static Node of(Node value, int axis, Node initial, Program operator) {
    Op op = operator.code().builtin();
    if (op == Op.ADD && value.kind() == ElementKind.F32) {
      return of(value, axis, initial.cast(ElementKind.F64), new Reducer.Sum(false));
    }
    return of(
        value, axis, initial, op != null ? new Reducer.Builtin(op) : new Reducer.Custom(operator));
  }

  private static Node of(Node value, int axis, Node initial, Reducer reducer) {
    long[] shape = value.shape();
    long length = shape[axis];
    if (length == 1 || value.count() == 0) {
      return combined(reducer, initial, value.cast(initial.kind())).cast(value.kind());
    }
    long rows = value.count() / length;
    boolean isLast = Axes.longerThanOne(shape).fromEnd() % Axes.of(shape, axis).fromEnd() == 0;
    long wanted = isLast ? MANY_ROWS : MANY_COLUMNS;
    if (rows >= wanted || length < 8 * SHORTEST_PIECE || value.count() < FEW_ELEMENTS) {
      return whole(value, axis, initial, reducer);
    }
    long outer = Shapes.count(Arrays.copyOf(shape, axis));
    Node start = Layouts.broadcast(initial, Shapes.with(shape, axis, 1));
    return Layouts.reshape(
            inPieces(
                Layouts.reshape(value, outer, length, rows / outer),
                Layouts.reshape(start, outer, 1, rows / outer),
                reducer,
                Math.max(SHORTEST_PIECE, Long.highestOneBit(length / (8 * wanted / rows)))),
            shape)
        .keeping(value.kept());
  }

  public static Node whole(Node value, int axis, Node initial, Reducer reducer) {
    Operation scan = new Operation.Scan(Axes.of(value.shape(), axis), reducer);
    return Node.shaped(scan, value.kind(), value.shape(), value.kept(), value, initial);
  }

  /** The rows run along the second of three axes. Each piece starts from all that precede it. */
  private static Node inPieces(Node value, Node initial, Reducer reducer, long piece) {
    long[] shape = value.shape();
    long count = shape[1] / piece;
    Node pieces =
        Layouts.reshape(
            Layouts.slice(value, 1, 0, count * piece, 1), shape[0], count, piece, shape[2]);
    Node first = Layouts.reshape(initial, shape[0], 1, 1, shape[2]);
    Reducer ofTotals = reducer instanceof Reducer.Sum ? new Reducer.Builtin(Op.ADD) : reducer;
    Node ends = whole(totals(pieces, reducer), 1, first, ofTotals);
    Node number = Layouts.positions(ends.shape(), Axes.of(ends.shape(), 1));
    Node previous = number.apply(Op.SUBTRACT, number.literal(1));
    Node starts =
        number
            .compare(Op.EQUAL, number.literal(0))
            .select(first, Layouts.lookup(ends, 1, previous.apply(Op.MAX, number.literal(0))));
    Node end = Layouts.reshape(Layouts.slice(ends, 1, count - 1, 1, 1), initial.shape());
    return Layouts.concat(
        1,
        List.of(
            Layouts.reshape(whole(pieces, 2, starts, reducer), shape[0], count * piece, shape[2]),
            of(Layouts.slice(value, 1, count * piece, shape[1] % piece, 1), 1, end, reducer)));
  }

  /** A reduction is free to change the order, which a user's operator may not allow. */
  private static Node totals(Node pieces, Reducer reducer) {
    Axes along = Axes.of(pieces.shape(), 2);
    long rest = pieces.shape()[2] - 1;
    return switch (reducer) {
      case Reducer.Builtin(Op op) when op != Op.ADD || pieces.kind().isIntegral() ->
          Folds.fold(pieces, along, op);
      case Reducer.Custom _ -> {
        Node others = Layouts.slice(pieces, 2, 1, rest, 1);
        Node all = whole(others, 2, Layouts.slice(pieces, 2, 0, 1, 1), reducer);
        yield Layouts.slice(all, 2, rest - 1, 1, 1);
      }
      default -> Folds.wideSum(pieces, along);
    };
  }

  private static Node combined(Reducer reducer, Node first, Node second) {
    return switch (reducer) {
      case Reducer.Builtin(Op op) -> first.apply(op, second);
      case Reducer.Custom(Program operator) ->
          Layouts.broadcast(operator.apply(first, second), second.shape());
      default -> first.apply(Op.ADD, second);
    };
  }
}
