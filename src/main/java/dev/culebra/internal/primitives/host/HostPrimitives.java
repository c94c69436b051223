package dev.culebra.internal.primitives.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.expr.Evaluator;
import dev.culebra.internal.expr.Interpreter;
import dev.culebra.internal.expr.Loops;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import dev.culebra.internal.primitives.spi.PrimitiveBackend;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** The host's primitives. Each runs at once, or is recorded for a graph. */
public final class HostPrimitives extends PrimitiveBackend {
  private final HostStream stream;

  public HostPrimitives(Call call, HostStream stream) {
    super(call);
    this.stream = stream;
  }

  @Override
  public void transform(Program function, Strided out, Strided... inputs) {
    if (!call.isCapturing() && Interpreter.takes(function, out.length())) {
      stream.run(() -> Interpreter.map(function, out, inputs));
      return;
    }
    Loops loops = Loops.of(function, function);
    inChunks(
        out, (chunk, from, to) -> loops.map(inputs, from, to, Evaluator.newFrame(function), out));
  }

  @Override
  public void reduce(
      Program function,
      long length,
      Program operator,
      long initial,
      Strided out,
      Strided... inputs) {
    stream.run(
        () -> Memory.set(out, 0, HostFolds.reduce(function, length, operator, initial, inputs)));
  }

  @Override
  public Strided argExtreme(Strided in, boolean greatest) {
    Strided index = scratch(ElementKind.I64, 1);
    stream.run(() -> Memory.set(index, 0, HostFolds.argExtreme(in, greatest)));
    return index;
  }

  @Override
  public void scan(Strided in, Program operator, Seed seed, Strided out) {
    stream.run(() -> new HostFolds(operator).scan(in, seed, out));
  }

  @Override
  public void scanByKey(Strided keys, Strided in, Program operator, Seed seed, Strided out) {
    stream.run(() -> new HostFolds(operator).scanByKey(keys, in, seed, out));
  }

  @Override
  public void reduceByKey(
      Strided keys, Strided in, Program operator, Strided keysOut, Strided out, Strided count) {
    stream.run(
        () -> Memory.set(count, 0, new HostFolds(operator).reduceByKey(keys, in, keysOut, out)));
  }

  @Override
  public void segmentedReduce(
      Strided in, Offsets offsets, Program operator, long initial, Strided out) {
    stream.run(() -> new HostFolds(operator).segmentedReduce(in, offsets.bounds(), initial, out));
  }

  @Override
  public void radixSort(Pairs in, Pairs out, boolean descending, int beginBit, int endBit) {
    Pairs spare = scratchLike(in);
    stream.run(
        () -> {
          HostSorts.copy(in, out);
          HostSorts.radixSort(out, spare, descending, beginBit, endBit);
        });
  }

  @Override
  public void mergeSort(Pairs data, Program less, @Nullable Offsets segments) {
    Pairs spare = scratchLike(data);
    HostMerges merges = new HostMerges(less);
    stream.run(
        segments == null
            ? () -> merges.sort(data, spare)
            : () -> merges.sortSegments(data, spare, segments.bounds()));
  }

  @Override
  public void merge(Pairs first, Pairs second, Program less, Pairs out) {
    stream.run(() -> new HostMerges(less).merge(first, second, out));
  }

  @Override
  public void select(
      Strided in, Strided flags, int wanted, Strided start, Strided out, Strided count) {
    stream.run(() -> Memory.set(count, 0, select(in, flags, wanted, start, out)));
  }

  private static long select(Strided in, Strided flags, int wanted, Strided start, Strided out) {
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

  private static boolean isWanted(Strided flags, long index, int wanted) {
    long flag = Memory.load(ElementKind.U8, flags.address() + index);
    return wanted < 0 ? flag != 0 : flag == wanted;
  }

  @Override
  public void search(Strided sorted, Strided queries, Search search, Strided out) {
    stream.run(() -> HostSearches.search(sorted, queries, search, out));
  }

  @Override
  public void gather(Strided source, Strided indices, Strided out) {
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
  public void scatter(Strided in, Strided indices, Strided target) {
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
  public void histogram(Strided samples, int channels, Bins bins, Strided counts) {
    stream.run(() -> HostSearches.histogram(samples, channels, bins, counts));
  }

  private void inChunks(Strided span, Chunks.Task task) {
    stream.run(() -> Chunks.of(span.length()).forEach(task));
  }
}
