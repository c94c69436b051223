package dev.culebra.internal.formula.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.view.Shapes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a kernel's elements are dealt to threads. Only the teams depend on exact sizes, and those are
 * arguments, so that a new size seldom compiles.
 *
 * @param groups how many packs a thread loads before it uses one
 * @param tile a block's share, if it is a box and not some rows
 * @param isResident whether a row fits in its threads' registers, for all its sweeps
 */
record Tiling(Packing packing, int groups, @Nullable Tile tile, Teams teams, boolean isResident) {
  static final int PACK = 4;

  /** So much in flight for each thread fills the memory's bandwidth. */
  private static final int BYTES_IN_FLIGHT = 64;

  /** Longer code hides the memory's delay by itself, and would be slow to compile several times. */
  static final int MOST_REPEATED_COST = 1024;

  private static final int MOST_RESIDENT_COST = 4096;
  private static final int MOST_RESIDENT_BYTES = 256;
  private static final int MOST_RESIDENT_WITH_LOOPS = 1024;

  /** A kernel for one class of lengths repays its compiling only on so many elements. */
  private static final long WORTH_SPECIALISING = 1 << 16;

  /** A thread that loops takes a pack only if there are so many rows. */
  private static final long MANY_ROWS = 1 << 20;

  static Tiling of(Kernel kernel, int processors) {
    Tile tile = TileChoice.of(kernel, processors);
    if (tile != null) {
      return new Tiling(Packing.of(kernel, false), tile.items(), tile, Teams.ALONE, false);
    }
    Packing packing = Packing.of(kernel, mayPack(kernel));
    int groups = kernel.hasInnerLoops() ? 1 : inFlight(kernel, packing.size());
    if (kernel.elements().isEmpty()) {
      return new Tiling(packing, groups, null, Teams.ALONE, false);
    } else if (kernel.isRecurrence()) {
      return new Tiling(packing, stepsAtOnce(kernel, packing.size()), null, Teams.ALONE, false);
    } else if (kernel.sinks().getFirst() instanceof Statement.Least least) {
      return new Tiling(packing, groups, null, new Teams(Teams.WARP, least.parts()), false);
    }
    int items = residentItems(kernel, packing.size());
    return items > 0
        ? resident(Axis.count(kernel.elements()), packing, items)
        : new Tiling(packing, groups, null, teams(kernel, packing, groups, processors), false);
  }

  private static boolean mayPack(Kernel kernel) {
    long rows = Axis.count(kernel.rows());
    return kernel.costOfElement() <= MOST_REPEATED_COST
        && !batchesBetterUnpacked(kernel)
        && (kernel.isRecurrence()
            ? rows >= MANY_ROWS / 2
            : !kernel.hasInnerLoops() || rows * Axis.count(kernel.elements()) >= MANY_ROWS);
  }

  /** The items are cut to fit the row, in a few coarse steps. */
  private static Tiling resident(long length, Packing packing, int items) {
    int width = Teams.powerOfTwo(Math.ceilDiv(length, items), Teams.THREADS);
    int grain = items > 8 ? Math.max(items / 4, packing.size()) : packing.size();
    int needed = (int) Math.ceilDiv(length, (long) width * grain) * grain;
    return new Tiling(packing, needed / packing.size(), null, new Teams(width, 1), true);
  }

  /** {@return the teams that loop over their rows} */
  private static Teams teams(Kernel kernel, Packing packing, int groups, int processors) {
    boolean nearer = kernel.rowsAreNearer();
    long length = Axis.count(kernel.elements());
    long rows = Axis.count(kernel.rows()) / (nearer ? packing.size() : 1);
    if (!kernel.scans().isEmpty()) {
      return nearer
          ? Teams.ofColumns(rows, length / groups, packing.size(), processors)
          : Teams.ofScans(rows, length, processors);
    }
    long adjoining = nearer ? adjoiningRows(kernel) / packing.size() : rows;
    Teams teams =
        kernel.canCutRows()
            ? Teams.of(rows, adjoining, length, nearer, processors)
            : Teams.ofSweeps(rows, adjoining, length, nearer, kernel.costOfElement());
    return teams.widened(rows, length / Math.min(groups, PACK), nearer, processors);
  }

  /** {@return how many rows lie side by side in all that is streamed, where rows are nearer} */
  static long adjoiningRows(Kernel kernel) {
    List<Axis> rows = kernel.rows();
    List<Access> streamed = kernel.accesses().stream().filter(kernel::streams).toList();
    int first = rows.size() - 1;
    while (first > 0 && !streamed.isEmpty()) {
      Axis inner = rows.get(first);
      Axis outer = rows.get(first - 1);
      if (streamed.stream().anyMatch(each -> each.step(outer) != each.step(inner) * inner.size())) {
        break;
      }
      first--;
    }
    return Axis.count(rows.subList(first, rows.size()));
  }

  /**
   * A sum pays for each batch of its terms, and keeps several registers. So a thread with much to
   * add is better at long batches of one row than at a pack of rows.
   */
  private static boolean batchesBetterUnpacked(Kernel kernel) {
    return kernel.rowsAreNearer()
        && kernel.canCutRows()
        && kernel.sweeps().getFirst().folds().stream()
                .filter(
                    fold ->
                        fold.reducer() instanceof Reducer.Sum
                            && fold.operands.getFirst().kind == ElementKind.F32)
                .count()
            >= 3;
  }

  /** {@return the bytes that are loaded for each element} What is broadcast counts for half. */
  static int loadedBytes(Kernel kernel) {
    long inner = Axis.bitsOf(kernel.elements().isEmpty() ? kernel.rows() : kernel.elements());
    int streamed = 0;
    int held = 0;
    for (Value load : kernel.loads()) {
      streamed += kernel.streams(((Value.Load) load.action).access()) ? load.kind.byteSize() : 0;
      held += load.dependsOn(inner) ? load.kind.byteSize() : 0;
    }
    return Math.max(streamed, held / 2);
  }

  private static int inFlight(Kernel kernel, int pack) {
    int most = Math.clamp(MOST_REPEATED_COST / 2 / (kernel.costOfElement() * pack + 1), 1, 8);
    // Operands that take no packs are mostly shifted views of one array, whose loads meet in the
    // cache.
    int least = Math.min(most, pack > 1 ? 1 : PACK);
    return Integer.highestOneBit(
        Math.clamp(BYTES_IN_FLIGHT / Math.max(8, loadedBytes(kernel) * pack), least, most));
  }

  /** A loop may have few threads, so each loads for many steps before it takes one. */
  private static int stepsAtOnce(Kernel kernel, int pack) {
    boolean loadsAhead =
        kernel.loads().stream()
            .anyMatch(load -> !load.isCarried && load.dependsOn(Axis.bitsOf(kernel.elements())));
    int most =
        Math.clamp(MOST_REPEATED_COST / 2 / (kernel.costOfElement() * pack + 1), 1, 16 / pack);
    return loadsAhead ? Integer.highestOneBit(most) : 1;
  }

  /** {@return how many elements of its row each thread should keep, or 0 for a loop} */
  private static int residentItems(Kernel kernel, int pack) {
    long length = Axis.count(kernel.elements());
    boolean loops = kernel.hasInnerLoops();
    if ((loops && (kernel.sweeps().size() == 1 || length > MOST_RESIDENT_WITH_LOOPS))
        || kernel.rowsAreNearer()
        || Axis.count(kernel.rows()) * length < WORTH_SPECIALISING) {
      return 0;
    }
    int wanted =
        loops || length <= 32
            ? 4
            : pack == 1 && length <= 128 ? 8 : length <= 16 * Teams.THREADS ? 16 : 32;
    for (int items : new int[] {wanted, Math.min(wanted, 16), 4}) {
      if (items * kernel.costOfElement() <= MOST_RESIDENT_COST
          && items * loadedBytes(kernel) <= MOST_RESIDENT_BYTES) {
        return length <= (kernel.sweeps().size() == 1 ? 128 : items * Teams.THREADS) ? items : 0;
      }
    }
    return 0;
  }

  /** {@return how many packs a map has, with its tiles' padding; or how many packs of rows} */
  long slots(Kernel kernel) {
    return tile != null
        ? tile.count() * tile.items() * Teams.THREADS
        : Shapes.count(kernel.rows().stream().mapToLong(packing::packs).toArray());
  }
}
