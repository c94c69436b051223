package dev.culebra.internal.primitives.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.Call;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.primitives.PrimitiveBackend;
import dev.culebra.internal.primitives.Program;
import dev.culebra.internal.primitives.Seed;
import dev.culebra.internal.primitives.Span;

/** The host's primitives. Each runs at once, or is recorded for a graph. */
public final class HostPrimitives extends PrimitiveBackend {
  private final HostStream stream;

  public HostPrimitives(Call call, HostStream stream) {
    super(call);
    this.stream = stream;
  }

  @Override
  public void transform(Program function, Span out, Span... inputs) {
    Loops loops = Loops.of(function, function);
    inChunks(
        out, (chunk, from, to) -> loops.map(inputs, from, to, Evaluator.newFrame(function), out));
  }

  @Override
  public void reduce(
      Program function, long length, Program operator, long initial, Span out, Span... inputs) {
    stream.run(
        () -> Memory.set(out, 0, HostFolds.reduce(function, length, operator, initial, inputs)));
  }

  @Override
  public Span argExtreme(Span in, boolean greatest) {
    Span index = scratch(ElementKind.I64, 1);
    stream.run(() -> Memory.set(index, 0, HostFolds.argExtreme(in, greatest)));
    return index;
  }

  @Override
  public void scan(Span in, Program operator, Seed seed, Span out) {
    stream.run(() -> new HostFolds(operator).scan(in, seed, out));
  }

  @Override
  public void scanByKey(Span keys, Span in, Program operator, Seed seed, Span out) {
    stream.run(() -> new HostFolds(operator).scanByKey(keys, in, seed, out));
  }

  @Override
  public void reduceByKey(
      Span keys, Span in, Program operator, Span keysOut, Span out, Span count) {
    stream.run(
        () -> Memory.set(count, 0, new HostFolds(operator).reduceByKey(keys, in, keysOut, out)));
  }

  @Override
  public void segmentedReduce(Span in, Span offsets, Program operator, long initial, Span out) {
    stream.run(() -> new HostFolds(operator).segmentedReduce(in, offsets, initial, out));
  }

  @Override
  public void radixSort(
      Span keys,
      Span values,
      Span keysOut,
      Span valuesOut,
      boolean descending,
      int beginBit,
      int endBit) {
    Pairs out = new Pairs(keysOut, valuesOut);
    Pairs spare = new Pairs(scratchLike(keys), scratchLike(values));
    stream.run(
        () -> {
          HostSorts.copy(new Pairs(keys, values), out);
          HostSorts.radixSort(out, spare, descending, beginBit, endBit);
        });
  }

  @Override
  public void mergeSort(Span keys, Span values, Program less) {
    Pairs spare = new Pairs(scratchLike(keys), scratchLike(values));
    stream.run(() -> HostSorts.mergeSort(new Pairs(keys, values), spare, less));
  }

  @Override
  public void merge(Pairs first, Pairs second, Program less, Pairs out) {
    stream.run(() -> HostSorts.merge(first, second, less, out));
  }

  @Override
  public void select(Span in, Span flags, int wanted, Span start, Span out, Span count) {
    stream.run(() -> Memory.set(count, 0, select(in, flags, wanted, start, out)));
  }

  private static long select(Span in, Span flags, int wanted, Span start, Span out) {
    Chunks chunks = Chunks.of(in.length());
    long[] offsets = new long[chunks.count()];
    chunks.forEach(
        (chunk, from, to) -> {
          long selected = 0;
          for (long i = from; i < to; i++) {
            selected += isWanted(flags, i, wanted) ? 1 : 0;
          }
          offsets[chunk] = selected;
        });
    long total = Chunks.toOffsets(offsets);
    long first = start.isPresent() ? Memory.get(start, 0) : 0;
    chunks.forEach(
        (chunk, from, to) -> {
          long next = first + offsets[chunk];
          for (long i = from; i < to; i++) {
            if (isWanted(flags, i, wanted)) {
              Memory.move(in, i, out, next++);
            }
          }
        });
    return total;
  }

  private static boolean isWanted(Span flags, long index, int wanted) {
    long flag = Memory.load(ElementKind.U8, flags.address() + index);
    return wanted < 0 ? flag != 0 : flag == wanted;
  }

  @Override
  public void search(Span sorted, Span queries, Search search, Span out) {
    stream.run(() -> HostSearches.search(sorted, queries, search, out));
  }

  @Override
  public void gather(Span source, Span indices, Span out) {
    inChunks(
        indices,
        (chunk, from, to) -> {
          for (long i = from; i < to; i++) {
            long index = Memory.get(indices, i);
            Memory.set(
                out, i, index >= 0 && index < source.length() ? Memory.get(source, index) : 0);
          }
        });
  }

  @Override
  public void scatter(Span in, Span indices, Span target) {
    inChunks(
        indices,
        (chunk, from, to) -> {
          for (long i = from; i < to; i++) {
            long index = Memory.get(indices, i);
            if (index >= 0 && index < target.length()) {
              Memory.move(in, i, target, index);
            }
          }
        });
  }

  @Override
  public void histogram(Span samples, int channels, Bins bins, Span counts) {
    stream.run(() -> HostSearches.histogram(samples, channels, bins, counts));
  }

  private void inChunks(Span span, Chunks.Task task) {
    stream.run(() -> Chunks.of(span.length()).forEach(task));
  }
}
