package dev.culebra.internal.array;

import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import java.util.List;

/**
 * One trip over a space: one kernel on a GPU. For each row it computes its folds, a round after
 * another, and then feeds its sinks.
 *
 * @param parts into how many pieces each row is cut, each with folds and sinks of its own
 */
record Pass(Space space, List<Fold> folds, List<Sink> sinks, int parts) {
  /** Its value may use the results of earlier rounds. */
  record Fold(Node value, Reducer reducer, int round) {}

  /** Where values go. */
  sealed interface Sink {
    Node value();

    /** {@return its value, and then any index} */
    default List<Node> nodes() {
      return switch (this) {
        case Store store -> List.of(store.value);
        case Scatter scatter -> List.of(scatter.value, scatter.index);
        case Least least -> List.of(least.value, least.index);
      };
    }
  }

  /** Writes each element, or one value for each row and part. */
  record Store(Node value, int slot, boolean perRow, long partStep) implements Sink {}

  /**
   * Combines I64 or F64 values into cells, and skips an index that is not one's. The cells have a
   * copy for each part, and it does not matter which of those a value goes to.
   */
  record Scatter(Node value, Node index, Op op, long address, long cells) implements Sink {}

  /**
   * Writes each part's k least keys and their indices, in order. The greatest stand in for none.
   */
  record Least(Node value, Node index, int k, int keySlot, int indexSlot) implements Sink {}

  int rounds() {
    return folds.stream().mapToInt(fold -> fold.round + 1).max().orElse(0);
  }

  /** {@return whether no element's result depends on another's, so that any cut will do} */
  boolean isElementwise() {
    return folds.isEmpty() && !(sinks.getFirst() instanceof Least);
  }
}
