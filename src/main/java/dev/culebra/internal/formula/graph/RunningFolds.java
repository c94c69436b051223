package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.List;

/** Makes scans, and cuts those of few rows into pieces for a device that takes each row whole. */
public final class RunningFolds {

  /** A row is cut into no shorter pieces. */
  private static final long SHORTEST_PIECE = 1 << 9;

  private static final long MANY_PIECES = 1 << 12;

  private RunningFolds() {}

  /** {@return the running folds along an axis, each with its own element, from a scalar} */
  public static Node of(Node value, int axis, Node initial, Program operator) {
    Op op = operator.code().builtin();
    if (op == Op.ADD && value.kind() == ElementKind.F32) {
      return of(value, axis, initial.cast(ElementKind.F64), new Reducer.Sum(false));
    }
    return of(
        value, axis, initial, op != null ? new Reducer.Builtin(op) : new Reducer.Custom(operator));
  }

  public static Node of(Node value, int axis, Node initial, Reducer reducer) {
    if (value.shape()[axis] == 1 || value.count() == 0) {
      return combined(reducer, initial, value.cast(initial.kind())).cast(value.kind());
    }
    Operation scan = new Operation.Scan(Axes.of(value.shape(), axis), reducer);
    return Node.shaped(scan, value.kind(), value.shape(), value.kept(), value, initial);
  }

  /** {@return a scan as scans of pieces of its rows, each of which starts from all before it} */
  public static Node inPieces(Node scan) {
    Operation.Scan own = (Operation.Scan) scan.operation();
    Reducer reducer = own.reducer();
    Node value = scan.operand(0);
    long[] shape = value.shape();
    int axis = own.axes().first(shape);
    long piece = Math.max(SHORTEST_PIECE, Long.highestOneBit(value.count() / MANY_PIECES));
    long count = shape[axis] / piece;
    if (count < 2 || shape.length == Shapes.MAX_RANK) {
      return scan;
    }
    Node pieces =
        Layouts.reshape(
            Layouts.slice(value, axis, 0, count * piece, 1),
            Shapes.replaced(shape, axis, count, piece));
    Node first = scan.operand(1);
    Reducer ofTotals = reducer instanceof Reducer.Sum ? new Reducer.Builtin(Op.ADD) : reducer;
    Node ends = of(totals(pieces, axis + 1, reducer), axis, first, ofTotals);
    Node number = Layouts.positions(ends.shape(), Axes.of(ends.shape(), axis));
    Node previous = number.apply(Op.SUBTRACT, number.literal(1));
    Node starts =
        number
            .compare(Op.EQUAL, number.literal(0))
            .select(first, Layouts.lookup(ends, axis, previous.apply(Op.MAX, number.literal(0))));
    Node end =
        Layouts.reshape(Layouts.slice(ends, axis, count - 1, 1, 1), Shapes.with(shape, axis, 1));
    Node rest = Layouts.slice(value, axis, count * piece, shape[axis] % piece, 1);
    return Layouts.concat(
        axis,
        List.of(
            Layouts.reshape(
                of(pieces, axis + 1, starts, reducer), Shapes.with(shape, axis, count * piece)),
            of(rest, axis, end, reducer)));
  }

  /** A reduction is free to change the order, which a user's operator may not allow. */
  private static Node totals(Node pieces, int axis, Reducer reducer) {
    Axes along = Axes.of(pieces.shape(), axis);
    long rest = pieces.shape()[axis] - 1;
    return switch (reducer) {
      case Reducer.Builtin(Op op) when op != Op.ADD || pieces.kind().isIntegral() ->
          Folds.fold(pieces, along, op);
      case Reducer.Custom _ -> {
        Node others = Layouts.slice(pieces, axis, 1, rest, 1);
        Node all = of(others, axis, Layouts.slice(pieces, axis, 0, 1, 1), reducer);
        yield Layouts.slice(all, axis, rest - 1, 1, 1);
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
