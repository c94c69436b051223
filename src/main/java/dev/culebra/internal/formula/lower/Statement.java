package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.graph.Op;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line of a kernel. */
public sealed interface Statement permits Value, Statement.Loop, Statement.Sink {
  /** {@return the values that it uses, within a loop too} */
  List<Value> reads();

  /**
   * Runs its body at each position, and adds the operands of its folds to those.
   *
   * @param isSweep whether it is over the row's elements, which the row's threads share
   */
  record Loop(List<Axis> axes, boolean isSweep, List<Statement> body, List<Value> folds)
      implements Statement {
    @Override
    public List<Value> reads() {
      return Stream.concat(body.stream(), folds.stream())
          .flatMap(statement -> statement.reads().stream())
          .toList();
    }
  }

  /** Where values go. */
  sealed interface Sink extends Statement {}

  record Store(Value value, Access access) implements Sink {
    @Override
    public List<Value> reads() {
      return List.of(value);
    }
  }

  /**
   * A state of a loop, which the sweep hands from step to step; and where it goes after the last.
   */
  record Carry(int number, Value initial, Value next, @Nullable Access last) implements Sink {
    @Override
    public List<Value> reads() {
      return List.of(initial, next);
    }
  }

  /**
   * Combines a value into one of some cells, in any one of their copies. See {@code
   * Operation.Scatter}.
   */
  record Scatter(Op op, Value value, Value cell, int binding, long cells, int copies)
      implements Sink {
    @Override
    public List<Value> reads() {
      return List.of(value, cell);
    }
  }

  /** Keeps the least keys of each part of the row, at whose start the two accesses are. */
  record Least(Value key, Value index, int k, int parts, Access keys, Access indices)
      implements Sink {
    @Override
    public List<Value> reads() {
      return List.of(key, index);
    }
  }
}
