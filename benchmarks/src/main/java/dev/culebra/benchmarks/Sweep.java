package dev.culebra.benchmarks;

import dev.culebra.Device;
import dev.culebra.DeviceArray;
import dev.culebra.DeviceBuffer;
import dev.culebra.DeviceStream;
import dev.culebra.F32;
import dev.culebra.primitives.Draws;
import dev.culebra.primitives.Expr;
import dev.culebra.primitives.Primitives;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Looks for cliffs: times maps, reductions, scans and copies of about 2²⁶ floats in random shapes,
 * layouts and alignments, and prints those that move their bytes most slowly.
 */
final class Sweep {
  private static final int LOG_COUNT = 26;
  private static final int CASES = 200;
  private static final int SHOWN = 12;

  private final DeviceStream stream;
  private final Primitives p;
  private final List<DeviceBuffer<F32>> memory;

  /** Some work, and the least number of floats that it must read and write. */
  record Case(String name, Runnable work, long moved) {}

  Sweep(DeviceStream stream) {
    this.stream = stream;
    p = stream.primitives();
    Draws draws = Draws.seeded(1);
    memory =
        Stream.generate(() -> p.evaluate(draws.uniform(F32.TYPE, 2L << LOG_COUNT)).asBuffer())
            .limit(3)
            .toList();
  }

  static void print(long seed, Consumer<String> out) {
    try (Device device = Device.open(Peers.GPU);
        DeviceStream stream = device.newStream()) {
      Sweep sweep = new Sweep(stream);
      sweep.report(sweep.cases(seed), SHOWN, out);
    }
  }

  /** {@return the cases, each of which has run once} */
  List<Case> cases(long seed) {
    Random random = new Random(seed);
    List<Case> cases = Stream.generate(() -> next(random)).limit(CASES).toList();
    cases.forEach(each -> each.work.run());
    return cases;
  }

  void report(List<Case> cases, int shown, Consumer<String> out) {
    long count = 1L << LOG_COUNT;
    Runnable copy = () -> stream.copy(memory.get(0).slice(0, count), memory.get(2).slice(0, count));
    // The first timings find the GPU's clock still rising.
    double best =
        DoubleStream.generate(() -> rate(new Case("copy", copy, 2 * count)))
            .limit(20)
            .max()
            .orElseThrow();
    List<Map.Entry<Double, String>> shares =
        cases.stream()
            .map(each -> Map.entry(100 * rate(each) / best, each.name))
            .sorted(Map.Entry.comparingByKey())
            .toList();
    out.accept(
        String.format(
            Locale.ROOT,
            "Of a device copy's bandwidth, the median case has %.0f%%, and the worst:",
            shares.get(shares.size() / 2).getKey()));
    shares.stream()
        .limit(shown)
        .forEach(
            share ->
                out.accept(
                    String.format(Locale.ROOT, "- %.0f%%: %s", share.getKey(), share.getValue())));
  }

  private double rate(Case each) {
    Peer.Work work = Peer.work(Peer.loop(each.work), stream::synchronize, () -> 0);
    return (double) each.moved
        / DoubleStream.generate(() -> work.time(5)).limit(2).min().orElseThrow();
  }

  private Case next(Random random) {
    long[] shape = shape(random);
    int axis = random.nextInt(shape.length);
    DeviceArray<F32> a = view(random, 0, shape);
    Expr<F32> x = Expr.of(a);
    String name = Arrays.toString(shape) + " at strides " + Arrays.toString(a.strides());
    return switch (random.nextInt(5)) {
      case 0 -> {
        long[] own =
            LongStream.of(shape).map(length -> random.nextInt(3) == 0 ? 1 : length).toArray();
        DeviceArray<F32> b = view(random, 1, own);
        yield of(
            "sum of "
                + name
                + " and "
                + Arrays.toString(own)
                + " at "
                + Arrays.toString(b.strides()),
            x.plus(b),
            a.count() + b.count());
      }
      case 1 -> of("sums along axis " + axis + " of " + name, x.sumAlong(axis), a.count());
      case 2 -> of("maxima along axis " + axis + " of " + name, x.maxAlong(axis), a.count());
      case 3 ->
          of("scan along axis " + axis + " of " + name, x.cumulativeSumAlong(axis), a.count());
      default -> of("copy of " + name, x, a.count());
    };
  }

  private Case of(String name, Expr<F32> formula, long read) {
    DeviceArray<F32> out =
        memory.get(2).slice(0, countOf(formula.shape())).asArray(formula.shape());
    return new Case(name, () -> p.evaluate(formula, out), read + out.count());
  }

  private static long countOf(long[] shape) {
    return LongStream.of(shape).reduce(1, (a, b) -> a * b);
  }

  /** The lengths are even on a logarithmic scale, and some are multiples of 4. */
  private static long[] shape(Random random) {
    double[] weights =
        random.doubles(1 + random.nextInt(4)).map(u -> -Math.log(1 - u)).sorted().toArray();
    double total = DoubleStream.of(weights).sum();
    List<Long> lengths = new ArrayList<>();
    long count = 1;
    for (int i = 0; i < weights.length; i++) {
      long length =
          i + 1 < weights.length
              ? Math.max(2, Math.round(Math.pow(2, LOG_COUNT * weights[i] / total)))
              : (1L << LOG_COUNT) / count;
      lengths.add(length > 4 && random.nextBoolean() ? length & -4 : length);
      count *= lengths.getLast();
    }
    Collections.shuffle(lengths, random);
    return lengths.stream().mapToLong(Long::longValue).toArray();
  }

  /** Half of the views are stored in another order of their axes, and half are not aligned. */
  private DeviceArray<F32> view(Random random, int buffer, long[] shape) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(order, random);
    }
    return memory
        .get(buffer)
        .slice(random.nextBoolean() ? 0 : 1 + random.nextInt(3), countOf(shape))
        .asArray(order.stream().mapToLong(axis -> shape[axis]).toArray())
        .permute(IntStream.range(0, shape.length).map(order::indexOf).toArray());
  }
}
