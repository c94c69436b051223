package dev.culebra.internal.primitives.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Program;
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
  public void scan(Strided in, Program operator, Seed seed, Strided out) {
    long record = operator.code().resultKind() == in.kind() ? 0 : call.errorRecord();
    stream.run(() -> new HostFolds(in, operator).scan(in, seed, record, out));
  }

  @Override
  public void scanByKey(Strided keys, Strided in, Program operator, Seed seed, Strided out) {
    stream.run(() -> new HostFolds(in, operator).scanByKey(keys, in, seed, out));
  }

  @Override
  public void reduceByKey(
      Strided keys, Strided in, Program operator, Strided keysOut, Strided out, Strided count) {
    stream.run(
        () ->
            Memory.set(count, 0, new HostFolds(in, operator).reduceByKey(keys, in, keysOut, out)));
  }

  @Override
  public void segmentedReduce(
      Strided in, Offsets offsets, Program operator, long initial, Strided out) {
    stream.run(
        () -> new HostFolds(in, operator).segmentedReduce(in, offsets.bounds(), initial, out));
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
  public void scatter(Strided in, Strided indices, Strided target) {
    Chunks.Task task =
        (chunk, from, to) -> {
          for (long i = from; i < to; i++) {
            long index = Memory.get(indices, i);
            if (index >= 0 && index < target.length()) {
              Memory.move(in, i, target, index);
            }
          }
        };
    stream.run(() -> Chunks.of(indices.length()).forEach(task));
  }

  @Override
  public void histogram(Strided samples, int channels, Bins bins, Strided counts) {
    stream.run(() -> HostSearches.histogram(samples, channels, bins, counts));
  }
}
