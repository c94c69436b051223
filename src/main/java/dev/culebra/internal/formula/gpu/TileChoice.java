package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives tiles to operands that cross, and to scans that a team for each row would be slow at. */
final class TileChoice {
  /** A kernel for one shape of tile repays its compiling only on so many. */
  private static final long MANY_ELEMENTS = 1 << 20;

  private TileChoice() {}

  static @Nullable Tile of(Kernel kernel, int processors) {
    boolean scans = !kernel.scans().isEmpty();
    long inner = Axis.bitsOf(kernel.elements());
    boolean suits =
        kernel.sinks().stream()
                .allMatch(
                    sink ->
                        sink instanceof Statement.Store store
                            && (!scans || (store.access().offset().variables() & inner) != 0))
            && kernel.sweeps().size() == (scans ? 1 : 0)
            && kernel.sweeps().stream().allMatch(sweep -> sweep.folds().isEmpty());
    if (!suits) {
      return null;
    }
    long rows = Axis.count(kernel.rows());
    long length = Axis.count(kernel.elements());
    int items = items(kernel);
    Tile tile = Tile.of(kernel, items);
    boolean gains =
        !kernel.hasInnerLoops()
            && kernel.costOfElement() <= Tiling.MOST_REPEATED_COST / 2
            && (!tile.crossing().isEmpty()
                || (scans && rows * length >= MANY_ELEMENTS && scansSlowlyInTeams(kernel)));
    if (!gains
        && !(scans && !Teams.areBusyScanning(rows, length, kernel.rowsAreNearer(), processors))) {
      return null;
    }
    // Three orders need a larger box for runs as long, and a chain to hide its waits.
    return tile.isChained() || tile.crossing().size() > 1
        ? Tile.of(kernel, Math.min(2 * items, kernel.loads().size() == 1 ? 32 : 16))
        : tile;
  }

  /** A team pays for each step of its scan, which only a pack or a run of elements repays. */
  private static boolean scansSlowlyInTeams(Kernel kernel) {
    return Packing.of(kernel, true).size() == 1
        && (!kernel.rowsAreNearer()
            || Math.min(Axis.count(kernel.elements()), kernel.rows().getLast().size())
                <= Tiling.PACK);
  }

  /** {@return how many elements a thread has in a tile of up to 16 KiB} */
  private static int items(Kernel kernel) {
    int widest =
        Stream.concat(kernel.loads().stream(), kernel.scans().stream())
            .mapToInt(value -> value.kind.byteSize())
            .max()
            .orElse(0);
    boolean isLight = Math.max(widest, Tiling.loadedBytes(kernel)) <= Float.BYTES;
    long cheap =
        Math.clamp(
            Tiling.MOST_REPEATED_COST / 2 / (kernel.costOfElement() + 1), 4, isLight ? 16 : 8);
    return Integer.highestOneBit((int) cheap);
  }
}
