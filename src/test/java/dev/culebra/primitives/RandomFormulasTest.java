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
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random formulas over random shapes, strides, broadcasts and overlaps, against plain loops. */
@Tag(Simulator.TAG)
class RandomFormulasTest extends DeviceTest {
  private static final int MEMORY = 1 << 19;
  private static final long[] LENGTHS = {1, 2, 3, 4, 4, 5, 8, 12, 33, 64, 260, 1000, 4100, 40_000};

  private record Both(Expr<I64> formula, Table table) {}

  /** A view, and where in its buffer each of its elements is. */
  private record Placed<T extends Element>(DeviceArray<T> view, Table places) {}

  private Random random;
  private long[] shape;
  private long[] longs;
  private long[] small;
  private DeviceBuffer<I64> longMemory;
  private List<DeviceBuffer<? extends Ordered>> smallMemories;
  private final List<Placed<I64>> longLeaves = new ArrayList<>();

  @Test
  void agreeWithPlainLoops() {
    long first = Long.getLong("culebra.test.seed", 1) * 10_000;
    int count =
        Integer.getInteger(
            "culebra.test.formulas", Simulator.isChosen() ? 10 : device.isGpu() ? 60 : 150);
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
    long most = Simulator.isChosen() ? 20_000 : 120_000;
    do {
      shape =
          random
              .ints(1 + random.nextInt(random.nextBoolean() ? 2 : 5), 0, LENGTHS.length)
              .mapToLong(i -> LENGTHS[i])
              .toArray();
    } while (LongStream.of(shape).asDoubleStream().reduce(1, (a, b) -> a * b) > most);
    long[] expected = longs.clone();
    List<Assignment> assignments = new ArrayList<>();
    Both shared = formula(random.nextInt(3));
    for (int outputs = 1 + random.nextInt(2); outputs > 0; outputs--) {
      Both both =
          random.nextBoolean()
              ? binary(formula(1 + random.nextInt(3)), shared)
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

  private Both formula(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(9)) {
      case 0 -> leaf();
      case 1, 2, 3 -> binary(formula(depth - 1), formula(depth - 1));
      case 4, 5 -> {
        Both operand = formula(depth - 1);
        yield binary(operand, reduction(operand));
      }
      case 6 -> reduction(formula(depth - 1));
      case 7 -> take(formula(depth - 1));
      default -> {
        Both operand = formula(depth - 1);
        int axis = random.nextInt(operand.table.shape().length);
        UnaryOperator<long[]> running =
            line -> {
              Arrays.parallelPrefix(line, Long::sum);
              return line;
            };
        yield new Both(
            operand.formula.cumulativeSumAlong(axis),
            operand.table.lines(axis, operand.table.shape()[axis], running));
      }
    };
  }

  private Both binary(Both a, Both b) {
    return switch (random.nextInt(4)) {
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
    return switch (random.nextInt(6)) {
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

  private static long argmin(long[] line) {
    int best = 0;
    for (int i = 1; i < line.length; i++) {
      best = line[i] < line[best] ? i : best;
    }
    return best;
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
    return new Both(of.formula.take(axis, indices), of.table.lines(axis, length, taken));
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
