package dev.culebra.internal.primitives.host;

import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.scalar.Evaluator;
import dev.culebra.internal.formula.scalar.Loops;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;

/**
 * Scans, and reductions of runs and segments. Each folds its chunks in parallel, and joins them
 * from left to right.
 */
final class HostFolds {
  private final Program operator;
  private final Loops loops;

  HostFolds(Strided elements, Program given) {
    this.operator = given.widened();
    this.loops = Loops.of(elements.kind(), operator);
  }

  /** A total that does not fit is reported at {@code record}, unless that is 0. */
  void scan(Strided in, Seed seed, long record, Strided out) {
    if (seed.isPresent()) {
      scan(in, valueOf(seed, in), seed.exclusive(), record, out);
    } else {
      long rest = in.length() - 1;
      Memory.move(in, 0, out, 0);
      scan(in.slice(1, rest), loops.widen(Memory.get(in, 0)), false, record, out.slice(1, rest));
    }
  }

  private void scan(Strided in, long initial, boolean exclusive, long record, Strided out) {
    Chunks chunks = Chunks.of(in.length());
    long[] carries = new long[chunks.count() + 1];
    carries[0] = initial;
    if (chunks.count() > 1) {
      chunks.forEach(
          (chunk, from, to) -> carries[chunk + 1] = loops.fold(in, from, to, newFrame()));
      long[] frame = newFrame();
      for (int i = 1; i < carries.length; i++) {
        carries[i] = loops.combine(carries[i - 1], carries[i], frame);
      }
    }
    chunks.forEach(
        (chunk, from, to) ->
            loops.scan(in, from, to, carries[chunk], exclusive, newFrame(), record, out));
  }

  void scanByKey(Strided keys, Strided in, Seed seed, Strided out) {
    long initial = valueOf(seed, in);
    Chunks.of(keys.length())
        .forEach(
            (chunk, from, to) -> {
              long[] frame = newFrame();
              for (long start = nextRun(keys, from, to), end; start < to; start = end) {
                end = nextRun(keys, start + 1, keys.length());
                if (seed.isPresent()) {
                  loops.scan(in, start, end, initial, seed.exclusive(), frame, 0, out);
                } else {
                  Memory.move(in, start, out, start);
                  loops.scan(
                      in, start + 1, end, loops.widen(Memory.get(in, start)), false, frame, 0, out);
                }
              }
            });
  }

  /** {@return the number of runs} A run belongs to the chunk in which it starts. */
  long reduceByKey(Strided keys, Strided in, Strided keysOut, Strided out) {
    Chunks chunks = Chunks.of(keys.length());
    long[] runs = new long[chunks.count()];
    chunks.forEach(
        (chunk, from, to) -> {
          long count = 0;
          for (long i = nextRun(keys, from, to); i < to; i = nextRun(keys, i + 1, to)) {
            count++;
          }
          runs[chunk] = count;
        });
    long total = Chunks.toOffsets(runs);
    chunks.forEach(
        (chunk, from, to) -> {
          long[] frame = newFrame();
          long run = runs[chunk];
          for (long start = nextRun(keys, from, to), end; start < to; start = end, run++) {
            end = nextRun(keys, start + 1, keys.length());
            Memory.move(keys, start, keysOut, run);
            Memory.set(out, run, loops.narrow(loops.fold(in, start, end, frame)));
          }
        });
    return total;
  }

  void segmentedReduce(Strided in, Strided offsets, long initial, Strided out) {
    Chunks.of(out.length(), 1024, in.length() < 1 << 14 ? Long.MAX_VALUE : 1)
        .forEach(
            (chunk, from, to) -> {
              long[] frame = newFrame();
              for (long segment = from; segment < to; segment++) {
                long start = Memory.get(offsets, segment);
                long end = Memory.get(offsets, segment + 1);
                long total =
                    start == end
                        ? initial
                        : loops.narrow(
                            loops.combine(
                                loops.widen(initial), loops.fold(in, start, end, frame), frame));
                Memory.set(out, segment, total);
              }
            });
  }

  private long[] newFrame() {
    return Evaluator.newFrame(operator);
  }

  private long valueOf(Seed seed, Strided in) {
    return loops.widen(seed.address() == 0 ? seed.bits() : Memory.load(in.kind(), seed.address()));
  }

  /** {@return the first index from {@code from} at which a run starts, or {@code limit}} */
  private static long nextRun(Strided keys, long from, long limit) {
    if (from == 0) {
      return 0;
    }
    long previous = Arithmetic.sortKey(keys.kind(), Memory.get(keys, from - 1));
    long i = from;
    while (i < limit && Arithmetic.sortKey(keys.kind(), Memory.get(keys, i)) == previous) {
      i++;
    }
    return i;
  }
}
