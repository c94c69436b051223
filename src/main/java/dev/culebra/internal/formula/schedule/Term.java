package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;

/** What an {@link Index} is a sum of multiples of. */
public sealed interface Term {
  /** The number 1, in a position that is part of the code: that on an axis which is unrolled. */
  Term UNROLLED = new Unrolled();

  /**
   * A loop's counter, from 0 to below {@code size}. Its id is below 64, and its own in a kernel.
   */
  record Variable(int id, long size) implements Term {
    public long bit() {
      return 1L << id;
    }
  }

  record Unrolled() implements Term {}

  /** An element of a node of I64 indices. */
  record Element(Node node, Frame frame) implements Term {}

  /** The dividend is never negative. */
  record Quotient(Index dividend, long divisor) implements Term {}
}
