package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Backend;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.gpu.GpuStream;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Queues one of a plan's kernels. */
final class Launches implements Backend.Executable {
  /** AMD counts a grid's threads in 32 bits. */
  private static final long MOST_BLOCKS = 1 << 23;

  /** The size of a {@code Partial}. */
  private static final int PARTIAL_BYTES = 16;

  final FormulaSource source;
  private final UnaryOperator<long[]> binder;
  private final long slots;
  private final Teams teams;
  private final int threadsWorth;
  private final boolean joins;
  private final long partialBytes;
  private final long chainBytes;

  Launches(Kernel kernel, Tiling tiling) {
    KernelText text = new KernelText(kernel, tiling);
    source = text.write();
    binder = text.arguments.binder();
    slots = tiling.slots(kernel);
    teams = tiling.teams();
    Tile tile = tiling.tile();
    threadsWorth =
        teams.threads() * (tile != null || kernel.elements().isEmpty() ? tiling.groups() : 1);
    chainBytes =
        tile == null || !tile.isChained()
            ? 0
            : (1 + kernel.scans().size() * tile.links()) * source.linkWords() * Long.BYTES;
    joins = teams.parts() > 1 && !(kernel.sinks().getFirst() instanceof Statement.Least);
    partialBytes =
        joins
            ? Axis.count(kernel.rows())
                * teams.parts()
                * kernel.sweeps().getFirst().folds().size()
                * PARTIAL_BYTES
            : 0;
  }

  @Override
  public void run(Call call, long[] bindings) {
    long[] words = binder.apply(bindings);
    if (!joins && chainBytes == 0 && !source.readsArgumentsFromMemory()) {
      launch(call, words, teams, 0, 0);
      return;
    }
    try (Call _ = call.nest()) {
      long[] given = source.readsArgumentsFromMemory() ? new long[] {upload(call, words)} : words;
      long bytes = partialBytes + chainBytes;
      long partials = bytes == 0 ? 0 : call.scratch(bytes).address();
      if (chainBytes > 0) {
        call.backend().fillBytes(partials, (byte) 0, chainBytes);
      }
      launch(call, given, teams, 0, partials);
      for (Teams last = teams; joins && last.parts() > 1; last = last.joining()) {
        launch(call, given, last.joining(), last.parts() / last.joining().parts(), partials);
      }
    }
  }

  private void launch(Call call, long[] words, Teams own, long joined, long partials) {
    long count = slots * own.parts();
    long blocks = Math.ceilDiv(count * own.width(), threadsWorth);
    for (long first = 0; first < blocks; first += MOST_BLOCKS) {
      ((GpuStream) call.backend())
          .launch(call, source, "formula")
          .words(
              first,
              count,
              Integer.numberOfTrailingZeros(own.width()),
              own.parts(),
              joined,
              slots * teams.parts(),
              partials)
          .words(words)
          .run((int) Math.min(MOST_BLOCKS, blocks - first), teams.threads());
    }
  }

  private static long upload(Call call, long[] words) {
    long address = call.scratch((long) words.length * Long.BYTES).address();
    for (int first = 0; first < words.length; first += FormulaSource.MOST_WORDS) {
      ((GpuStream) call.backend())
          .launch(call, GpuBackend.UPLOAD, "upload")
          .words(Arrays.copyOfRange(words, first, first + FormulaSource.MOST_WORDS))
          .arg(address + (long) first * Long.BYTES)
          .run(1, Math.min(FormulaSource.MOST_WORDS, words.length - first));
    }
    return address;
  }
}
