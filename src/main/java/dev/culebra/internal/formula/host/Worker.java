package dev.culebra.internal.formula.host;

import dev.culebra.internal.formula.scalar.Vectorised;

/** One thread's state, as it runs a kernel's instructions. */
final class Worker {
  /** One statement, on a tile's lanes at once. */
  interface Instruction {
    void run(Worker worker);
  }

  final long[] bindings;
  final Object[] tiles;
  final Accumulator[] accumulators;

  /** By a variable's id; that of the lanes has the first lane's. */
  final long[] counters = new long[Long.SIZE];

  final Vectorised vectorised;

  int lanes = 1;

  /** Which part of a row this is at, or which copy of a scatter's cells it has. */
  int part;

  Worker(long[] bindings, Object[] tiles, Accumulator[] accumulators, int tile) {
    vectorised = new Vectorised(tile);
    this.bindings = bindings;
    this.tiles = tiles;
    this.accumulators = accumulators;
  }

  void run(Instruction[] instructions) {
    for (Instruction instruction : instructions) {
      instruction.run(this);
    }
  }
}
