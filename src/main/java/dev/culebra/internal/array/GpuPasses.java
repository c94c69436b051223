package dev.culebra.internal.array;

import dev.culebra.internal.cache.BoundedCache;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.gpu.GpuStream;
import dev.culebra.internal.gpu.KernelSource;
import dev.culebra.internal.gpu.Launch;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Launches a pass as one kernel. Sizes, steps and constants are its arguments. */
final class GpuPasses implements Passes {
  private static final int THREADS = PassSource.THREADS;
  private static final int WARP = 32;

  /** A thread's share of a row, if threads are plenty: few enough to stay cached between rounds. */
  private static final int ELEMENTS_PER_THREAD = 32;

  private static final int BLOCKS_PER_PROCESSOR = 8;
  private static final int MOST_MAP_BLOCKS = 1 << 20;

  /** Atomic operations on fewer cells than this wait for each other. */
  private static final int BUSY_CELLS = 1 << 16;

  private static final BoundedCache<PassSource, Key> KEYS = new BoundedCache<>(1024, _ -> {});

  /** Stands for a source by identity: comparing whole sources is slow until the JIT has run. */
  private static final class Key implements KernelSource {
    private final PassSource source;

    Key(PassSource source) {
      this.source = source;
    }

    @Override
    public String name() {
      return source.name();
    }

    @Override
    public String text() {
      return source.text();
    }

    @Override
    public boolean contracts() {
      return source.contracts();
    }
  }

  private final GpuStream stream;
  private final int processors;

  GpuPasses(GpuStream stream) {
    this.stream = stream;
    this.processors = stream.device().properties().processors();
  }

  /** {@return how many threads of a block share a row} */
  private static int foldWidth(Space space) {
    int width = powerOfTwo(Math.ceilDiv(space.length(), ELEMENTS_PER_THREAD), THREADS);
    return space.rowsAreNearer()
        ? Math.min(width, THREADS / powerOfTwo(packedRows(space), WARP))
        : width;
  }

  private static long packedRows(Space space) {
    return space.rowsAreNearer() ? space.rows() / PassSource.pack(space, true) : space.rows();
  }

  private static int powerOfTwo(long least, int most) {
    return Integer.highestOneBit(2 * Math.clamp(least, 1, most) - 1);
  }

  @Override
  public int foldParts(Space space) {
    int width = foldWidth(space);
    long blocks = Math.ceilDiv(packedRows(space) * width, THREADS);
    long perThread = space.length() / width;
    if (blocks >= 4L * processors || perThread <= 4 * ELEMENTS_PER_THREAD) {
      return 1;
    }
    return (int)
        Math.min(
            (long) BLOCKS_PER_PROCESSOR * processors / blocks,
            perThread / (2 * ELEMENTS_PER_THREAD));
  }

  @Override
  public int leastParts(Space space, int k) {
    long warps = (long) BLOCKS_PER_PROCESSOR * processors * THREADS / WARP;
    // A part's first keys are all kept, and each costs far more than one that is passed over.
    return (int) Math.max(1, Math.min(warps / space.rows(), space.length() / (1024 + 64L * k)));
  }

  @Override
  public int scatterParts(long count, long cells) {
    return Math.clamp(Math.min(BUSY_CELLS, count / 16) / cells, 1, BUSY_CELLS);
  }

  @Override
  public int mostFoldedCells() {
    return 48;
  }

  @Override
  public Consumer<Call> prepare(Pass pass) {
    Space space = pass.space();
    PassSource.Bound bound = PassSource.of(pass);
    PassSource source = bound.source();
    long rows = space.rows() / (source.packsRows() ? source.pack() : 1);
    long length = space.length() / (source.packsRows() ? 1 : source.pack());
    int width = pass.sinks().getFirst() instanceof Pass.Least ? WARP : foldWidth(space);
    long parts = pass.parts();
    if (pass.isElementwise()) {
      width = THREADS;
      parts = Math.min(Math.ceilDiv(length, THREADS * source.inFlight()), MOST_MAP_BLOCKS);
    }
    long rowBlocks = Math.ceilDiv(rows * width, THREADS);

    LongStream.Builder words = LongStream.builder();
    words.add(rows).add(length).add(Integer.numberOfTrailingZeros(width)).add(rowBlocks).add(parts);
    for (int axis = 0; axis < space.sizes().length; axis++) {
      words.add(space.sizes()[axis] / (axis == source.packedAxis() ? source.pack() : 1));
    }
    for (Space.Slot slot : space.slots()) {
      addAll(words.add(slot.first()), slot.steps());
    }
    addAll(words, bound.program().arguments());
    for (Pass.Fold fold : pass.folds()) {
      addAll(words.add(fold.reducer().identity()), fold.reducer().operator().arguments());
    }
    for (Pass.Sink sink : pass.sinks()) {
      switch (sink) {
        case Pass.Store store -> words.add(store.partStep());
        case Pass.Scatter scatter ->
            words.add(scatter.address()).add(scatter.cells()).add(pass.parts());
        case Pass.Least least -> words.add(least.k());
      }
    }
    long[] arguments = words.build().toArray();
    if (arguments.length * Long.BYTES > Launch.MAX_BYTES) {
      throw new IllegalArgumentException(
          "a formula's %d views of %d axes are too many for one kernel; evaluate it in parts"
              .formatted(space.slots().size(), space.sizes().length));
    }
    int blocks = Math.toIntExact(rowBlocks * parts);
    KernelSource key = KEYS.get(source, Key::new);
    return call -> stream.launch(call, key, "pass").words(arguments).run(blocks, THREADS);
  }

  private static void addAll(LongStream.Builder words, long[] values) {
    for (long value : values) {
      words.add(value);
    }
  }
}
