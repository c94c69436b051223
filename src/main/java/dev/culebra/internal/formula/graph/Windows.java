package dev.culebra.internal.formula.graph;

import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Folds long sliding windows in stages, from the folds of shorter ones that neighbours share. */
final class Windows {
  static final long LONG = 32;

  /** The length of the shorter windows. */
  private static final long PIECE = 8;

  private Windows() {}

  /**
   * {@return the fold of a value along its last axis, if that is one of long windows}
   *
   * @param fold folds any node along its last axis
   */
  static @Nullable Node tryFold(Node value, Axes axes, Reducer reducer, UnaryOperator<Node> fold) {
    long[] shape = value.shape();
    if (!(value.operation() instanceof Operation.Rearrange rearrange)
        || !axes.and(Axes.longerThanOne(shape)).equals(Axes.LAST)
        || Shapes.fromEnd(shape, 0) < LONG
        || reducer instanceof Reducer.Custom) {
      return null;
    }
    Node base = value.operand(0);
    Operation.Move move = rearrange.moves().getLast();
    int axis = move.axis();
    long length = shape[shape.length - 1];
    long span = move.step() * (length - 1);
    if (move.step() < 1
        || shape.length != base.shape().length + 1
        || shape[axis] != base.shape()[axis] - span
        || shape[axis] < span / PIECE
        || !rearrange.equals(Layouts.windows(base, axis, length, move.step()).operation())
        || value.count() != base.count() / base.shape()[axis] * shape[axis] * length) {
      return null;
    }
    long step = move.step();
    long pieces = length / PIECE;
    Node each = fold.apply(Layouts.windows(base, axis, PIECE, step));
    Node shared = Layouts.reshape(each, Arrays.copyOf(each.shape(), shape.length - 1));
    Node most = fold.apply(Layouts.windows(shared, axis, pieces, PIECE * step));
    Node rest = Layouts.slice(value, shape.length - 1, pieces * PIECE, length % PIECE, 1);
    return Layouts.slice(most, axis, 0, shape[axis], 1)
        .apply(reducer instanceof Reducer.Builtin(Op op) ? op : Op.ADD, fold.apply(rest));
  }
}
