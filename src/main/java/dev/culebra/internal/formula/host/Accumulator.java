package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Code;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.simplify.Graph;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread's running fold: either one for each lane of its tiles, or one for all, in lane 0. The
 * second tile matters only to a fold of pairs.
 */
abstract class Accumulator {
  /** Whether it has any element yet, so that no operator needs an identity. */
  boolean isStarted;

  static Accumulator of(Reducer reducer, ElementKind kind, int lanes, long[] bindings) {
    return switch (reducer) {
      case Reducer.Builtin builtin ->
          new Combining(Program.operator(kind, builtin.op()), lanes, bindings);
      case Reducer.Custom custom -> new Combining(custom.operator(), lanes, bindings);
      case Reducer.Sum sum -> new Sum(sum.ofSquares(), lanes);
      case Reducer.FirstLeast _ -> new FirstLeast(lanes);
    };
  }

  abstract void addToEach(Object first, Object second, int count);

  abstract void addToOne(Object first, Object second, int count);

  /** Adds a tile's lanes to the one fold in their order, and writes what it is after each. */
  abstract void scan(Object terms, Object results, int count);

  /** {@return the folds so far, for {@link #merge}} It has started. */
  abstract Object[] snapshot(int count);

  abstract void merge(Object[] snapshot, int count);

  abstract void write(Object tile, int count);

  /** {@return exactly what rounding took from a sum} */
  static double errorOf(double a, double b, double sum) {
    double share = sum - a;
    return (a - (sum - share)) + (b - share);
  }

  private static final class Combining extends Accumulator {
    private final List<Code.Step> steps;
    private final @Nullable TileLoops[] loops;
    private final Object[] tiles;
    private final Object total;
    private final Object upper;
    private final boolean isBuiltin;
    private int filled;
    private boolean isSpread;

    Combining(Program operator, int lanes, long[] bindings) {
      steps = operator.code().steps();
      loops = new TileLoops[steps.size()];
      tiles = new Object[steps.size()];
      for (int i = 0; i < tiles.length; i++) {
        Code.Step step = steps.get(i);
        tiles[i] =
            TileLoops.newTile(
                step.kind(), step.operation() instanceof Operation.Parameter ? 0 : lanes);
        switch (step.operation()) {
          case Operation.Parameter _ -> {}
          case Operation.Literal literal ->
              TileLoops.of(step.kind()).fill(tiles[i], literal.bits(), lanes);
          case Operation.Argument argument ->
              TileLoops.of(step.kind())
                  .fill(
                      tiles[i],
                      argument.binding() == operator.recordAt()
                          ? bindings[Graph.ERROR_RECORD]
                          : operator.constants().get(argument.binding()),
                      lanes);
          default ->
              loops[i] =
                  TileLoops.of(
                      Arithmetic.requireOp(step.operation()),
                      step.operands().stream().map(operand -> steps.get(operand).kind()).toList(),
                      step.kind());
        }
      }
      isBuiltin = operator.code().builtin() != null;
      total = TileLoops.newTile(operator.code().resultKind(), lanes);
      upper = TileLoops.newTile(operator.code().resultKind(), lanes);
    }

    /** Replaces the first tile by the operator's results. */
    private void combine(Object first, Object second, int count) {
      int last = tiles.length - 1;
      for (int i = 0; i <= last; i++) {
        List<Integer> operands = steps.get(i).operands();
        TileLoops loop = loops[i];
        if (steps.get(i).operation() instanceof Operation.Parameter parameter) {
          tiles[i] = parameter.number() == 0 ? first : second;
        } else if (loop != null) {
          loop.map(
              tiles[operands.getFirst()],
              tiles[operands.get(Math.min(1, operands.size() - 1))],
              tiles[operands.getLast()],
              i == last ? first : tiles[i],
              count);
        }
      }
      if (loops[last] == null) {
        System.arraycopy(tiles[last], 0, first, 0, count);
      }
    }

    @Override
    void addToEach(Object first, Object second, int count) {
      int both = isStarted ? Math.min(filled, count) : 0;
      if (both > 0) {
        combine(total, first, both);
      }
      System.arraycopy(first, both, total, both, count - both);
      filled = isStarted ? Math.max(filled, count) : count;
      isStarted = true;
    }

    @Override
    void scan(Object terms, Object results, int count) {
      if (isBuiltin) {
        Objects.requireNonNull(loops[loops.length - 1]).scan(total, terms, results, count);
        return;
      }
      for (int i = 0; i < count; i++) {
        System.arraycopy(terms, i, upper, 0, 1);
        combine(total, upper, 1);
        System.arraycopy(total, 0, results, i, 1);
      }
    }

    /** The lanes stay apart until the fold is asked for. */
    @Override
    void addToOne(Object first, Object second, int count) {
      addToEach(first, second, count);
      isSpread = true;
    }

    @Override
    Object[] snapshot(int count) {
      Object copy = Array.newInstance(total.getClass().componentType(), count);
      write(copy, count);
      return new Object[] {copy};
    }

    @Override
    void merge(Object[] snapshot, int count) {
      addToEach(snapshot[0], snapshot[0], count);
    }

    @Override
    void write(Object tile, int count) {
      for (; isSpread && filled > 1; filled -= filled / 2) {
        System.arraycopy(total, filled - filled / 2, upper, 0, filled / 2);
        combine(total, upper, filled / 2);
      }
      System.arraycopy(total, 0, tile, 0, count);
    }
  }

  /** In double, with the exact rounding error of each addition to the total kept beside it. */
  private static final class Sum extends Accumulator {
    private final boolean ofSquares;
    private final double[] sums;
    private final double[] errors;
    private final double[] widened;

    Sum(boolean ofSquares, int lanes) {
      this.ofSquares = ofSquares;
      sums = new double[lanes];
      errors = new double[lanes];
      widened = new double[lanes];
    }

    private double[] terms(Object tile, int count, int lanes) {
      if (!isStarted) {
        Arrays.fill(sums, 0, lanes, 0);
        Arrays.fill(errors, 0, lanes, 0);
        isStarted = true;
      }
      if (!(tile instanceof float[] floats)) {
        return (double[]) tile;
      }
      for (int i = 0; i < count; i++) {
        widened[i] = floats[i];
      }
      for (int i = 0; ofSquares && i < count; i++) {
        widened[i] *= widened[i];
      }
      return widened;
    }

    @Override
    void addToEach(Object first, Object second, int count) {
      double[] terms = terms(first, count, count);
      for (int i = 0; i < count; i++) {
        double sum = sums[i] + terms[i];
        errors[i] += errorOf(sums[i], terms[i], sum);
        sums[i] = sum;
      }
    }

    @Override
    void addToOne(Object first, Object second, int count) {
      double[] t = terms(first, count, 1);
      double total = sums[0];
      double error = errors[0];
      for (int i = 0; i < count; ) {
        boolean whole = i + 8 <= count;
        double next =
            whole
                ? ((t[i] + t[i + 1]) + (t[i + 2] + t[i + 3]))
                    + ((t[i + 4] + t[i + 5]) + (t[i + 6] + t[i + 7]))
                : t[i];
        error += errorOf(total, next, total + next);
        total += next;
        i += whole ? 8 : 1;
      }
      sums[0] = total;
      errors[0] = error;
    }

    @Override
    void scan(Object terms, Object results, int count) {
      double total = sums[0];
      for (int i = 0; i < count; i++) {
        total += ((float[]) terms)[i];
        ((float[]) results)[i] = (float) total;
      }
      sums[0] = total;
    }

    @Override
    Object[] snapshot(int count) {
      return new Object[] {Arrays.copyOf(sums, count), Arrays.copyOf(errors, count)};
    }

    @Override
    void merge(Object[] snapshot, int count) {
      addToEach(snapshot[0], snapshot[0], count);
      for (int i = 0; i < count; i++) {
        errors[i] += ((double[]) snapshot[1])[i];
      }
    }

    @Override
    void write(Object tile, int count) {
      if (tile instanceof float[] floats) {
        for (int i = 0; i < count; i++) {
          floats[i] = (float) sums[i];
        }
        return;
      }
      double[] results = (double[]) tile;
      for (int i = 0; i < count; i++) {
        // An infinite sum leaves NaN as its error.
        results[i] = Double.isFinite(errors[i]) ? sums[i] + errors[i] : sums[i];
      }
    }
  }

  private static final class FirstLeast extends Accumulator {
    private final long[] keys;
    private final long[] positions;

    FirstLeast(int lanes) {
      keys = new long[lanes];
      positions = new long[lanes];
    }

    private static long least(Object given, int count) {
      if (given instanceof int[] narrow) {
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < count; i++) {
          least = Math.min(least, narrow[i]);
        }
        return least;
      }
      long least = Long.MAX_VALUE;
      for (int i = 0; i < count; i++) {
        least = Math.min(least, ((long[]) given)[i]);
      }
      return least;
    }

    private void add(Object given, long[] at, int count, int laneStep) {
      if (!isStarted) {
        Arrays.fill(keys, 0, laneStep == 0 ? 1 : count, Long.MAX_VALUE);
        Arrays.fill(positions, 0, laneStep == 0 ? 1 : count, Long.MAX_VALUE);
        isStarted = true;
      }
      for (int i = 0, lane = 0; i < count; i++, lane += laneStep) {
        long key = given instanceof int[] narrow ? narrow[i] : ((long[]) given)[i];
        if (key < keys[lane] || (key == keys[lane] && at[i] < positions[lane])) {
          keys[lane] = key;
          positions[lane] = at[i];
        }
      }
    }

    @Override
    void addToEach(Object first, Object second, int count) {
      add(first, (long[]) second, count, 1);
    }

    @Override
    void addToOne(Object first, Object second, int count) {
      // Most tiles hold nothing better, which a loop without branches finds.
      if (!isStarted || least(first, count) <= keys[0]) {
        add(first, (long[]) second, count, 0);
      }
    }

    @Override
    void scan(Object terms, Object results, int count) {
      throw new AssertionError("no scan is of pairs");
    }

    @Override
    Object[] snapshot(int count) {
      return new Object[] {Arrays.copyOf(keys, count), Arrays.copyOf(positions, count)};
    }

    @Override
    void merge(Object[] snapshot, int count) {
      addToEach(snapshot[0], snapshot[1], count);
    }

    @Override
    void write(Object tile, int count) {
      System.arraycopy(positions, 0, tile, 0, count);
    }
  }
}
