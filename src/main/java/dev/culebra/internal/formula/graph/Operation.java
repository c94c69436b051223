package dev.culebra.internal.formula.graph;

import dev.culebra.internal.core.QueuedError;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.util.List;

/** What a {@link Node} does. Equal operations on the same operands give the same result. */
public sealed interface Operation
    permits Op,
        Routine,
        Operation.Constant,
        Operation.Literal,
        Operation.View,
        Operation.Parameter,
        Operation.Positions,
        Operation.ErrorRecord,
        Operation.Argument,
        Operation.Input,
        Operation.Source,
        Operation.Check,
        Operation.Rearrange,
        Operation.Reshape,
        Operation.Lookup,
        Operation.Reduce,
        Operation.Scan,
        Operation.Concat,
        Operation.Loop,
        Operation.State,
        Operation.Step,
        Operation.Scatter,
        Operation.Least,
        Operation.Result {
  /** A number that is an argument of the compiled code. */
  record Constant(long bits) implements Operation {}

  /** A number that is part of the compiled code. */
  record Literal(long bits) implements Operation {}

  record View(Region region) implements Operation {}

  /** What a user's lambda is given, until that has been made a program or a loop. */
  record Parameter(int number) implements Operation {}

  /** Each element's position in the node's shape, counted row by row. */
  record Positions() implements Operation {}

  /** The address at which the stream's work reports its errors. */
  record ErrorRecord() implements Operation {}

  /** What a cached plan has for a constant: the number that each run binds. */
  record Argument(int binding) implements Operation {}

  /** What a cached plan has for a view. */
  record Input(Buffer buffer) implements Operation {}

  /** A C++ function of the user's. */
  record Source(String body) implements Operation {}

  /**
   * Its first operand, which is an error wherever the second holds and the result is used. The
   * third is the number at fault, and the fourth the error's first word.
   */
  record Check(QueuedError error) implements Operation {}

  /**
   * The operand's elements in another order: a broadcast, a permutation, a slice or windows. A
   * position on one of its axes is an offset, and the steps of the result's axes that move along
   * it.
   */
  record Rearrange(List<Long> offsets, List<Move> moves) implements Operation {}

  /** What one step along an axis of a rearrangement does; nothing, if {@code step} is 0. */
  record Move(int axis, long step) {}

  /** The operand's elements, taken row by row, in another shape. */
  record Reshape() implements Operation {}

  /** The first operand, at the positions on one axis that the second gives. They are in range. */
  record Lookup(int axis) implements Operation {}

  /** A fold over some axes, each longer than 1, which keep a length of 1. */
  record Reduce(Axes axes, Reducer reducer) implements Operation {}

  /**
   * The running folds of the first operand along one axis, in order, from the second, which lacks
   * that axis. A sum is of floats, and starts from doubles.
   */
  record Scan(Axes axes, Reducer reducer) implements Operation {}

  /** The operands, none of them empty, one after another on an axis. */
  record Concat(int axis) implements Operation {}

  /**
   * Its operands are some states' first values and then their next ones, in which each element
   * depends on the states only at its own position. It has a result for each state.
   *
   * @param history the axis, if any, along which the first result has every step's value
   */
  record Loop(long steps, Axes history) implements Operation {}

  /** One of the states of the {@link Loop} that uses it, before a step. */
  record State(int number) implements Operation {}

  /** The number of the step of the {@link Loop} that uses it. */
  record Step() implements Operation {}

  /**
   * Its first operand, a matrix of I64 or F64 cells, into which the second's elements are combined
   * at the columns that the third gives, if there are such. Any row may get any element.
   */
  record Scatter(Op op) implements Operation {}

  /**
   * The k least keys of each part of each row, in order, with the second operand's elements as its
   * second result. Those break ties, and the greatest numbers stand in for none.
   */
  record Least(int k, int parts) implements Operation {}

  /** A further result of a {@link Least}, a {@link Loop} or a {@link Routine}, from 1. */
  record Result(int number) implements Operation {}
}
