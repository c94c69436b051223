package dev.culebra.primitives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.Element;
import dev.culebra.ElementType;
import dev.culebra.F32;
import dev.culebra.F64;
import dev.culebra.I16;
import dev.culebra.I32;
import dev.culebra.I64;
import dev.culebra.I8;
import dev.culebra.Ordered;
import dev.culebra.testing.DeviceTest;
import dev.culebra.testing.Simulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random formulas with shared parts, over random shapes, strides, broadcasts and overlaps, against
 * plain loops.
 */
@Tag(Simulator.TAG)
class RandomFormulasTest extends DeviceTest {
  private static final int MEMORY = 1 << 19;

  /** On both sides of each length at which a plan or a kernel changes. */
  private static final long[] LENGTHS = {
    1, 2, 3, 4, 4, 5, 8, 9, 12, 16, 32, 33, 64, 128, 129, 260, 1000, 2048, 4096, 4097, 8192, 8196,
    16_384, 32_772, 40_000, 65_536
  };

  private record Both(Expr<I64> formula, Table table) {}

  /** A view, and where in its buffer each of its elements is. */
  private record Placed<T extends Element>(DeviceArray<T> view, Table places) {}

  private Random random;
  private long[] shape;
  private long[] longs;
  private long[] small;
  private DeviceBuffer<I64> longMemory;
  private List<DeviceBuffer<? extends Ordered>> smallMemories;
  private final List<Both> parts = new ArrayList<>();
  private final List<Placed<I64>> longLeaves = new ArrayList<>();

  @Test
  @Timeout(600)
  void agreeWithPlainLoops() {
    long first = Long.getLong("culebra.test.seed", 1) * 10_000;
    int count =
        Integer.getInteger(
            "culebra.test.formulas", Simulator.isChosen() ? 20 : device.isGpu() ? 60 : 300);
    random = new Random(first);
    longs = random.longs(MEMORY, -1000, 1000).toArray();
    small = random.longs(MEMORY, -100, 100).toArray();
    longMemory = stream.upload(small);
    smallMemories =
        List.of(narrowed(I8.TYPE), narrowed(I16.TYPE), narrowed(F32.TYPE), narrowed(F64.TYPE));
    for (long seed = first; seed < first + count; seed++) {
      random = new Random(new Random(seed).nextLong());
      stream.upload(longs, longMemory);
      longLeaves.clear();
      parts.clear();
      check("seed " + seed);
    }
  }

  private <T extends Ordered> DeviceBuffer<T> narrowed(ElementType<T> type) {
    DeviceBuffer<T> memory = stream.allocate(type, MEMORY);
    stream.primitives().convert(longMemory, memory);
    return memory;
  }

  /** The outputs lie in the memory of the I64 leaves, and some are those very views. */
  private void check(String what) {
    long most = Simulator.isChosen() ? 70_000 : 140_000;
    long least = random.nextBoolean() ? 1 : most / 8;
    do {
      shape =
          random
              .ints(1 + random.nextInt(random.nextBoolean() ? 2 : 5), 0, LENGTHS.length)
              .mapToLong(i -> LENGTHS[i])
              .toArray();
    } while (!isBetween(
        LongStream.of(shape).asDoubleStream().reduce(1, (a, b) -> a * b), least, most));
    long[] expected = longs.clone();
    List<Assignment> assignments = new ArrayList<>();
    Both shared = formula(random.nextInt(3));
    for (int outputs = 1 + random.nextInt(2); outputs > 0; outputs--) {
      Both both =
          random.nextBoolean()
              ? binary(formula(1 + random.nextInt(4)), shared)
              : reduction(binary(shared, leaf()));
      assertThat(both.formula.shape()).as(what).isEqualTo(both.table.shape());
      Placed<I64> out =
          longLeaves.stream()
              .filter(
                  leaf ->
                      Arrays.equals(leaf.view.shape(), both.table.shape()) && random.nextBoolean())
              .findFirst()
              .orElseGet(() -> place(longMemory, both.table.shape()));
      assignments.add(both.formula.into(out.view));
      for (int i = 0; i < both.table.values().length; i++) {
        expected[(int) out.places.values()[i]] = both.table.values()[i];
      }
    }
    stream.primitives().evaluate(assignments.toArray(Assignment[]::new));
    assertArrayEquals(
        expected,
        stream.download(longMemory),
        () ->
            what
                + " of "
                + Arrays.toString(shape)
                + "\n"
                + stream.primitives().explain(assignments.toArray(Assignment[]::new)));
  }

  private static boolean isBetween(double count, long least, long most) {
    return count >= least && count <= most;
  }

  private Both formula(int depth) {
    if (parts.isEmpty() || random.nextInt(3) > 0) {
      parts.add(fresh(depth));
      return parts.getLast();
    }
    return parts.get(random.nextInt(parts.size()));
  }

  private Both fresh(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(20)) {
      case 0 -> leaf();
      case 1, 2, 3 -> binary(formula(depth - 1), formula(depth - 1));
      case 4, 5 -> {
        Both operand = formula(depth - 1);
        yield binary(operand, reduction(operand));
      }
      case 6 -> reduction(formula(depth - 1));
      case 7 -> take(formula(depth - 1));
      case 8, 9 -> rearranged(formula(depth - 1));
      case 10 -> chain(formula(depth - 1), formula(0));
      case 11, 12 -> scanned(formula(depth - 1));
      case 13 -> recurred(formula(depth - 1));
      case 14 -> looped(formula(depth - 1), formula(depth - 1));
      case 15 -> multiplied(formula(depth - 1));
      case 16 -> sorted(formula(depth - 1));
      case 17 -> joined(formula(depth - 1));
      case 18 -> windowed(formula(depth - 1));
      default -> searched(formula(depth - 1), formula(0));
    };
  }

  private int axisOf(Both of) {
    return random.nextInt(of.table.shape().length);
  }

  private Both scanned(Both of) {
    int axis = axisOf(of);
    Expr<I64> x = of.formula;
    return switch (random.nextInt(4)) {
      case 0 -> new Both(x.cumulativeSumAlong(axis), of.table.running(axis, 0, Long::sum));
      case 1 -> new Both(x.scanAlong(axis, -5, Expr::max), of.table.running(axis, -5, Math::max));
      case 2 ->
          new Both(
              x.and(63).cast(real()).cumulativeSumAlong(axis).cast(I64.TYPE),
              of.table.running(axis, 0, (a, b) -> a + (b & 63)));
      default ->
          new Both(
              x.scanAlong(axis, 0, (a, b) -> b.and(15).equalTo(3).select(b, a)),
              of.table.running(axis, 0, (a, b) -> (b & 15) == 3 ? b : a));
    };
  }

  private Both recurred(Both of) {
    int axis = axisOf(of);
    return new Both(
        of.formula.recurAlong(axis, 7, (before, now) -> before.times(3).xor(now)),
        of.table.running(axis, 7, (before, now) -> 3 * before ^ now));
  }

  /** With a shift, each element needs its neighbour's state. */
  private Both looped(Both first, Both second) {
    Both start = binary(first, second);
    Both other = lined(second, start);
    int axis = axisOf(start);
    int shift = random.nextInt(2);
    int steps = random.nextInt(9);
    List<Expr<I64>> end =
        Expr.loop(
            steps,
            List.of(start.formula, Expr.constant(I64.TYPE, 1)),
            (step, state) ->
                List.of(
                    (shift == 0 ? state.get(0) : state.get(0).roll(axis, shift)).plus(state.get(1)),
                    state.get(0).xor(other.formula.times(step))));
    Table a = start.table;
    Table b = Table.of(a.shape(), _ -> 1);
    for (int i = 0; i < steps; i++) {
      long step = i;
      Table next = a.rolled(axis, shift).with(b, Long::sum);
      b = a.with(other.table, (x, y) -> x ^ y * step);
      a = next;
    }
    return random.nextBoolean()
        ? new Both(end.get(1), b)
        : new Both(end.get(0).minus(end.get(1)), a.with(b, (x, y) -> x - y));
  }

  /** By a square matrix, on the last axis. Its sums are exact in floats too. */
  private Both multiplied(Both of) {
    int last = of.table.shape().length - 1;
    long n = of.table.shape()[last];
    if (n > 130) {
      return scanned(of);
    }
    Placed<?> placed = place(smallMemories.get(2), new long[] {n, n});
    Table weights = Table.of(new long[] {n, n}, at -> small[(int) placed.places.get(at)]);
    // The simulator has no gemm.
    ElementType<? extends Ordered> type =
        Simulator.isChosen() || random.nextInt(3) == 0 ? I64.TYPE : real();
    return new Both(
        product(of.formula.and(63), placed.view, type),
        of.table.lines(
            last,
            n,
            line ->
                PrimitivesTest.generate(
                    line.length,
                    j ->
                        IntStream.range(0, line.length)
                            .mapToLong(k -> (line[k] & 63) * weights.values()[k * line.length + j])
                            .sum())));
  }

  private static <T extends Ordered> Expr<I64> product(
      Expr<I64> left, DeviceArray<?> right, ElementType<T> type) {
    return left.cast(type).matmul(Expr.of(right, type)).cast(I64.TYPE);
  }

  private Both sorted(Both of) {
    int axis = axisOf(of);
    Expr<I64> x = of.formula;
    long length = of.table.shape()[axis];
    return switch (random.nextInt(3)) {
      case 0 ->
          new Both(
              x.sortAlong(axis, Order.ASCENDING),
              of.table.lines(axis, length, line -> LongStream.of(line).sorted().toArray()));
      case 1 ->
          new Both(
              x.takeAlong(axis, x.argsortAlong(axis, Order.DESCENDING)),
              of.table.lines(
                  axis,
                  length,
                  line -> LongStream.of(line).map(v -> ~v).sorted().map(v -> ~v).toArray()));
      default ->
          new Both(
              x.and(1023).cast(F64.TYPE).quantileAlong(axis, 0.5).times(2).cast(I64.TYPE),
              of.table.fold(
                  axis,
                  line -> {
                    long[] order = LongStream.of(line).map(v -> v & 1023).sorted().toArray();
                    return order[order.length / 2] + order[(order.length - 1) / 2];
                  }));
    };
  }

  /** Two ways to turn an axis round. */
  private Both joined(Both of) {
    int axis = axisOf(of);
    Expr<I64> x = of.formula;
    long length = of.table.shape()[axis];
    long shift = random.nextLong(length + 1);
    return new Both(
        random.nextBoolean()
            ? x.roll(axis, shift - 2 * length)
            : Expr.concat(
                axis, x.slice(axis, length - shift, shift), x.slice(axis, 0, length - shift)),
        of.table.rolled(axis, shift));
  }

  /** The axis is padded with its own start, so that it keeps its length. */
  private Both windowed(Both of) {
    int axis = axisOf(of);
    long[] own = of.table.shape();
    int width = 1 + random.nextInt((int) Math.min(own[axis], 12));
    Expr<I64> padded = Expr.concat(axis, of.formula, of.formula.slice(axis, 0, width - 1));
    Table total = of.table;
    for (int lag = 1; lag < width; lag++) {
      total = total.with(of.table.rolled(axis, -lag), Long::sum);
    }
    return new Both(padded.windows(axis, width).sumAlong(-1).reshape(own), total);
  }

  private Both searched(Both keys, Both table) {
    Map<Long, Long> first = new HashMap<>();
    for (int i = 0; i < table.table.values().length; i++) {
      first.putIfAbsent(table.table.values()[i], (long) i);
    }
    return new Both(
        keys.formula.positionIn(table.formula),
        Table.of(keys.table.shape(), at -> first.getOrDefault(keys.table.get(at), -1L)));
  }

  /** Some are too long for one kernel. */
  private Both chain(Both start, Both step) {
    Both all = start;
    for (int i = random.nextInt(8) == 0 && start.table.values().length < 5000 ? 900 : 5;
        i > 0;
        i--) {
      all =
          new Both(
              all.formula.times(3).xor(lined(step, all).formula),
              all.table.with(step.table, (x, y) -> 3 * x ^ y));
    }
    return all;
  }

  /** The elements in another order, and the same shape. */
  private Both rearranged(Both of) {
    long[] own = of.table.shape();
    int axis = random.nextInt(own.length);
    if (random.nextBoolean()) {
      return new Both(
          of.formula.slice(axis, own[axis] - 1, own[axis], -1),
          of.table.lines(
              axis,
              own[axis],
              line -> PrimitivesTest.generate(line.length, i -> line[line.length - 1 - i])));
    }
    Table swapped = of.table.swapped(0, axis);
    return new Both(
        of.formula
            .permute(
                IntStream.range(0, own.length)
                    .map(k -> k == 0 ? axis : k == axis ? 0 : k)
                    .toArray())
            .reshape(own),
        new Table(own, swapped.values()));
  }

  /** A reshape says that a kept axis is meant to broadcast. */
  private static Both lined(Both one, Both other) {
    long[] own = one.table.shape();
    long[] padded =
        LongStream.concat(
                LongStream.generate(() -> 1)
                    .limit(Math.max(0, other.table.shape().length - own.length)),
                LongStream.of(own))
            .toArray();
    return own.length == other.table.shape().length
        ? one
        : new Both(one.formula.reshape(padded), new Table(padded, one.table.values()));
  }

  private Both binary(Both first, Both second) {
    Both a = lined(first, second);
    Both b = lined(second, first);
    return switch (random.nextInt(5)) {
      case 4 -> {
        Expr<I64> divisor = b.formula.and(7);
        yield new Both(
            divisor.equalTo(0).select(a.formula, a.formula.dividedBy(divisor)),
            a.table.with(b.table, (x, y) -> (y & 7) == 0 ? x : x / (y & 7)));
      }
      case 0 -> new Both(a.formula.plus(b.formula), a.table.with(b.table, Long::sum));
      case 1 ->
          new Both(a.formula.times(3).minus(b.formula), a.table.with(b.table, (x, y) -> 3 * x - y));
      case 2 -> new Both(a.formula.times(b.formula), a.table.with(b.table, (x, y) -> x * y));
      default -> new Both(a.formula.xor(b.formula), a.table.with(b.table, (x, y) -> x ^ y));
    };
  }

  private Both reduction(Both of) {
    Expr<I64> x = of.formula;
    int rank = of.table.shape().length;
    int axis = random.nextInt(rank);
    return switch (random.nextInt(11)) {
      case 9 ->
          new Both(
              axis == 0 ? x.minAlong(0) : x.minAlong(axis, 0),
              of.table.fold(axis, RandomFormulasTest::min).fold(0, RandomFormulasTest::min));
      case 10 ->
          new Both(
              x.where(x.and(1).equalTo(1)).productAlong(axis),
              of.table.fold(
                  axis,
                  line -> LongStream.of(line).filter(v -> v % 2 != 0).reduce(1, (a, b) -> a * b)));
      case 6, 7 ->
          new Both(
              x.and(63).cast(real()).sumAlong(axis).cast(I64.TYPE),
              of.table.fold(axis, line -> LongStream.of(line).map(v -> v & 63).sum()));
      case 8 ->
          new Both(
              x.reduceAlong(axis, 5, (a, b) -> a.plus(b).plus(2)),
              of.table.fold(axis, line -> LongStream.of(line).reduce(5, (a, b) -> a + b + 2)));
      case 0, 1 ->
          new Both(x.sumAlong(axis), of.table.fold(axis, line -> LongStream.of(line).sum()));
      case 2 ->
          new Both(
              x.maxAlong(axis - rank),
              of.table.fold(axis, line -> LongStream.of(line).max().orElseThrow()));
      case 3 -> new Both(x.argminAlong(axis), of.table.fold(axis, RandomFormulasTest::argmin));
      case 4 ->
          new Both(
              x.reduceAlong(axis, 0, Expr::xor),
              of.table.fold(axis, line -> LongStream.of(line).reduce(0, (a, b) -> a ^ b)));
      default ->
          new Both(
              x.sumAll(),
              Table.of(
                  LongStream.generate(() -> 1).limit(rank).toArray(),
                  _ -> LongStream.of(of.table.values()).sum()));
    };
  }

  private ElementType<? extends Ordered> real() {
    return random.nextBoolean() ? F32.TYPE : F64.TYPE;
  }

  private static long argmin(long[] line) {
    int best = 0;
    for (int i = 1; i < line.length; i++) {
      best = line[i] < line[best] ? i : best;
    }
    return best;
  }

  private static long min(long[] line) {
    return line[(int) argmin(line)];
  }

  /** Some indices are out of range on either side. */
  private Both take(Both of) {
    int axis = random.nextInt(of.table.shape().length);
    long length = of.table.shape()[axis];
    UnaryOperator<long[]> taken =
        line ->
            LongStream.range(0, length)
                .map(i -> i * 7 % (length + 2) - 1)
                .map(i -> i < 0 || i >= length ? 0 : line[(int) i])
                .toArray();
    Expr<I32> indices =
        Expr.index(0, length).times(7).remainder(length + 2).minus(1).cast(I32.TYPE);
    return new Both(of.formula.take(axis, indices, 0), of.table.lines(axis, length, taken));
  }

  private Both leaf() {
    boolean whole = random.nextBoolean();
    long[] own = Arrays.copyOfRange(shape, whole ? 0 : random.nextInt(shape.length), shape.length);
    Arrays.setAll(own, axis -> whole || random.nextBoolean() ? own[axis] : 1);
    int kind = random.nextInt(8);
    if (kind == 0) {
      int axis = random.nextInt(own.length);
      long[] line = IntStream.range(0, own.length).mapToLong(k -> k == axis ? own[k] : 1).toArray();
      return new Both(Expr.index(axis, own), Table.of(line, at -> at[axis]));
    }
    if (kind <= smallMemories.size()) {
      Placed<?> leaf = place(smallMemories.get(kind - 1), own);
      return new Both(
          Expr.of(leaf.view, I64.TYPE), Table.of(own, at -> small[(int) leaf.places.get(at)]));
    }
    Placed<I64> leaf = place(longMemory, own);
    longLeaves.add(leaf);
    return new Both(Expr.of(leaf.view), Table.of(own, at -> longs[(int) leaf.places.get(at)]));
  }

  /** Half of the views are packed. The others are permuted, and on one axis strided or reversed. */
  private <T extends Element> Placed<T> place(DeviceBuffer<T> memory, long[] own) {
    boolean packed = random.nextBoolean();
    List<Integer> order = new ArrayList<>(IntStream.range(0, own.length).boxed().toList());
    if (!packed) {
      Collections.shuffle(order, random);
    }
    int odd = random.nextInt(own.length);
    int step = packed ? 1 : new int[] {1, -1, 2, -3}[random.nextInt(4)];
    long[] stored = new long[own.length];
    for (int axis = 0; axis < own.length; axis++) {
      stored[order.get(axis)] = own[axis] * (axis == odd ? Math.abs(step) : 1);
    }
    long count = LongStream.of(stored).reduce(1, (a, b) -> a * b);
    long offset =
        random.nextInt(random.nextBoolean() ? 16 : (int) (MEMORY - count)) & (packed ? -4 : -1);
    long first = step < 0 ? stored[order.get(odd)] - 1 : 0;
    DeviceArray<T> view =
        memory
            .slice(offset, count)
            .asArray(stored)
            .permute(order.stream().mapToInt(i -> i).toArray())
            .slice(odd, first, own[odd], step);
    Table numbers = new Table(stored, LongStream.range(offset, offset + count).toArray());
    return new Placed<>(
        view,
        Table.of(
            own,
            at -> {
              long[] there = new long[own.length];
              for (int axis = 0; axis < own.length; axis++) {
                there[order.get(axis)] = axis == odd ? first + at[axis] * step : at[axis];
              }
              return numbers.get(there);
            }));
  }
}
