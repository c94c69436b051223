package dev.culebra.internal.array;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import java.lang.foreign.Arena;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs passes on the cores. How a fold is cut depends on its sizes alone, so its result repeats.
 */
final class HostPasses implements Passes {
  private static final int CHUNK = 1 << 14;

  /** Elements of a row that is read across memory: their lines stay cached for the next rows. */
  private static final int CACHED_LINES = 256;

  private final HostStream stream;

  HostPasses(HostStream stream) {
    this.stream = stream;
  }

  @Override
  public int foldParts(Space space) {
    if (space.rowsAreNearer()) {
      return Math.clamp(space.length() / CACHED_LINES, 1, Integer.MAX_VALUE);
    }
    return leastParts(space, 1);
  }

  @Override
  public int leastParts(Space space, int k) {
    return space.rows() >= 64 ? 1 : Math.clamp(space.length() / CHUNK, 1, 256);
  }

  @Override
  public int scatterParts(long count, long cells) {
    return Math.clamp(count / Math.max(CHUNK, 4 * cells), 1, 32);
  }

  @Override
  public int mostFoldedCells() {
    return 0;
  }

  @Override
  public Consumer<Call> prepare(Pass pass) {
    Space space = pass.space();
    boolean isMap = pass.isElementwise() && pass.sinks().getFirst() instanceof Pass.Store;
    long parts = isMap ? Math.ceilDiv(space.length(), CHUNK) : pass.parts();
    long rows = space.rows();
    long perPart = Math.ceilDiv(space.length(), parts);
    Map<Object, HostRows.Compiled> code = HostRows.compile(pass);
    Chunks.Range tasks =
        (from, to) -> {
          try (Arena arena = Arena.ofConfined()) {
            HostRows worker = new HostRows(pass, code, arena);
            for (long task = from; task < to; task++) {
              long part = task / rows;
              worker.run(
                  task % rows,
                  part,
                  part * perPart,
                  Math.min(space.length(), (part + 1) * perPart));
            }
          }
        };
    return _ -> stream.run(() -> Chunks.share(rows * parts, rows * space.length(), tasks));
  }
}
