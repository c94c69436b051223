package dev.culebra.internal.primitives.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Program;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.primitives.spi.PrimitiveBackend;
import dev.culebra.internal.primitives.spi.Seed;
import dev.culebra.internal.view.Strided;
import org.jspecify.annotations.Nullable;

/** The primitives in kernels of our own, for either vendor. They need only NVRTC or hipRTC. */
sealed class PortablePrimitives extends PrimitiveBackend permits TunedPrimitives {
  private static final int THREADS = 256;

  private static final int SHARED_COUNTS = 8192;

  final Launcher on;

  PortablePrimitives(Call call, GpuStream stream) {
    super(call);
    this.on = new Launcher(call, stream);
  }

  static PortableSource lookup(ElementKind a, ElementKind b, ElementKind c) {
    return PortableSource.of("lookup.cu", THREADS, a, b, c);
  }

  @Override
  public void segmentedReduce(
      Strided in, Offsets offsets, Program operator, long initial, Strided out) {
    Folds.segmentedReduce(on, in, offsets, operator, initial, out);
  }

  @Override
  public void scan(Strided in, Program operator, Seed seed, Strided out) {
    Scans.scan(on, in, operator, seed, out);
  }

  @Override
  public void scanByKey(Strided keys, Strided in, Program operator, Seed seed, Strided out) {
    Scans.scanByKey(on, keys, in, operator, seed, out);
  }

  @Override
  public void reduceByKey(
      Strided keys, Strided in, Program operator, Strided keysOut, Strided out, Strided count) {
    Scans.reduceByKey(on, new Pairs(keys, in), operator, new Pairs(keysOut, out), count);
  }

  @Override
  public void select(
      Strided in, Strided flags, int wanted, Strided start, Strided out, Strided count) {
    Scans.select(on, in, flags, Scans.flagTest(in.kind(), wanted), start, out, count);
  }

  @Override
  public void selectIf(Strided in, Program test, Strided out, Strided count) {
    Scans.select(on, in, Strided.NONE, test, Strided.NONE, out, count);
  }

  @Override
  public void radixSort(Pairs in, Pairs out, boolean descending, int beginBit, int endBit) {
    RadixSort.sort(on, in, scratchLike(in), out, descending, beginBit, endBit);
  }

  @Override
  public void mergeSort(Pairs data, Program less, @Nullable Offsets segments) {
    new MergeSort(on, less, data, segments).sort(scratchLike(data));
  }

  @Override
  public void merge(Pairs first, Pairs second, Program less, Pairs out) {
    new MergeSort(on, less, out, null).merge(first, second);
  }

  @Override
  public void search(Strided sorted, Strided queries, Search search, Strided out) {
    on.launch(lookup(sorted.kind(), queries.kind(), out.kind()), "search")
        .arg(sorted.address())
        .arg(sorted.length())
        .arg(queries.address())
        .arg(queries.length())
        .arg(
            switch (search) {
              case LOWER_BOUND -> 0;
              case UPPER_BOUND -> 1;
              case CONTAINS -> 2;
            })
        .arg(out.address())
        .forEach(queries.length());
  }

  @Override
  public void scatter(Strided in, Strided indices, Strided target) {
    on.launch(lookup(target.kind(), indices.kind(), indices.kind()), "scatter")
        .arg(target.address())
        .arg(target.stride())
        .arg(target.length())
        .arg(indices.address())
        .arg(indices.stride())
        .arg(indices.length())
        .arg(in.address())
        .arg(in.stride())
        .forEach(indices.length());
  }

  @Override
  public void histogram(Strided samples, int channels, Bins bins, Strided counts) {
    int shared = counts.length() <= SHARED_COUNTS ? (int) counts.length() : 0;
    on.launch(lookup(samples.kind(), samples.kind(), counts.kind()), "histogram")
        .arg(samples.address())
        .arg(samples.stride())
        .arg(samples.length())
        .arg(channels)
        .arg(bins.count())
        .arg(bins.edges().address())
        .arg(bins.lower())
        .arg(bins.upper())
        .arg(shared)
        .arg(counts.address())
        .run(
            on.countingBlocks(samples.length(), THREADS, 8),
            1,
            1,
            THREADS,
            1,
            1,
            shared * Integer.BYTES);
  }
}
