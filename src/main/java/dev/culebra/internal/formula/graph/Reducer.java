package dev.culebra.internal.formula.graph;

/** How a reduction combines its elements. Each back end has an accumulator for each. */
public sealed interface Reducer {
  /** By an associative operation. */
  record Builtin(Op op) implements Reducer {}

  /** By a user's operator, which needs no identity. */
  record Custom(Program operator) implements Reducer {}

  /**
   * The sum of floats or doubles, or of the squares of floats, as a double whose error does not
   * grow. A node of floats rounds that.
   */
  record Sum(boolean ofSquares) implements Reducer {}

  /** The second operand, an I64, where the first is least; of several, the least. */
  record FirstLeast() implements Reducer {}
}
