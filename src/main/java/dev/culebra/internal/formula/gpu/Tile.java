package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block's share of a kernel whose operands lie in different orders, or that scans few rows. It is
 * a box, in which each operand is moved in its own order. Shared memory exchanges the orders.
 *
 * @param order that in which values are computed and stored: all axes, the nearest first
 * @param extents the box's length along each axis
 * @param crossing the loads that go in other orders
 * @param scanned the axis of any scans
 */
record Tile(
    List<Axis> order,
    Map<Axis, Integer> extents,
    Map<List<Axis>, List<Value>> crossing,
    @Nullable Axis scanned) {

  private static final int SECTOR_BYTES = 32;

  /** So many floats fill a sector. */
  private static final int SHORTEST_RUN = 8;

  /** A scan along so short an axis is not cut, since each part's total passes through memory. */
  private static final int SHORT_SCAN = 32;

  /** The cache serves a smaller operand in any order. */
  private static final long LEAST_CROSSING = 1 << 16;

  /** A level of a chain sums up at least so many totals for the next; see {@code tiles.cuh}. */
  private static final int LEAST_RADIX = 8;

  /** The kernel is a map or has one sweep, and all its sinks are stores. */
  static Tile of(Kernel kernel, int mostItems) {
    List<Axis> axes =
        Stream.concat(kernel.rows().stream(), kernel.elements().stream()).toList().reversed();
    Access stored = ((Statement.Store) kernel.sinks().getFirst()).access();
    List<Axis> order = completed(nearestFirst(stored, axes), axes);
    Map<List<Axis>, List<Value>> crossing = new LinkedHashMap<>();
    List<List<Axis>> runs = new ArrayList<>(List.of(order));
    for (Value load : kernel.loads()) {
      Access access = ((Value.Load) load.action).access();
      List<Axis> read = nearestFirst(access, order);
      if (load.operands.isEmpty() && crosses(access, read, order)) {
        crossing.computeIfAbsent(completed(read, order), _ -> new ArrayList<>()).add(load);
        runs.add(read);
      }
    }
    Axis scanned = kernel.elements().isEmpty() ? null : kernel.elements().getFirst();
    Map<Axis, Integer> extents = new HashMap<>();
    order.forEach(axis -> extents.put(axis, 1));
    if (scanned != null) {
      extents.put(scanned, (int) (scanned.size() <= SHORT_SCAN ? scanned.size() : 1));
      runs.add(List.of(scanned));
    }
    Tile tile = new Tile(order, extents, crossing, scanned);
    tile.grow(runs, mostItems * Teams.THREADS);
    extents.replaceAll(Tile::evened);
    return tile;
  }

  /** {@return whether a load would fill sectors in its own order, and not in the result's} */
  private static boolean crosses(Access access, List<Axis> read, List<Axis> written) {
    List<Axis> moving = written.stream().filter(read::contains).toList();
    for (int i = 0; i < read.size() && Math.abs(access.step(read.get(i))) < SECTOR_BYTES; i++) {
      if (!read.get(i).equals(moving.get(i))) {
        return Axis.count(read) >= LEAST_CROSSING
            && Axis.count(written.subList(0, written.indexOf(moving.get(i)))) < SHORTEST_RUN;
      }
    }
    return false;
  }

  private static List<Axis> nearestFirst(Access access, List<Axis> axes) {
    return axes.stream()
        .filter(axis -> access.step(axis) != 0)
        .sorted(Comparator.comparingLong(axis -> Math.abs(access.step(axis))))
        .toList();
  }

  private static List<Axis> completed(List<Axis> some, List<Axis> all) {
    return Stream.concat(some.stream(), all.stream()).distinct().toList();
  }

  /**
   * Doubles the shortest run of neighbours that any operand has, while there is room. A scan's run
   * is made twice as long, since each of its rows pays for a link.
   */
  private void grow(List<List<Axis>> runs, int mostArea) {
    List<Axis> scan = Stream.ofNullable(scanned).toList();
    while (!runs.isEmpty()) {
      List<Axis> shortest =
          Collections.min(
              runs, Comparator.comparingLong(run -> runAlong(run) * (run.equals(scan) ? 1 : 2)));
      Axis axis = shortest.stream().filter(this::cuts).findFirst().orElse(null);
      long room = axis == null ? 0 : mostArea / (area() / extent(axis));
      if (axis == null || room <= extent(axis)) {
        runs.remove(shortest);
      } else {
        extents.put(axis, (int) Math.min(Math.min(room, axis.size()), 2L * extent(axis)));
      }
    }
  }

  private long runAlong(List<Axis> axes) {
    int whole = (int) axes.stream().takeWhile(axis -> !cuts(axis)).count();
    return Axis.count(axes.subList(0, whole)) * (whole < axes.size() ? extent(axes.get(whole)) : 1);
  }

  /** A few tiles share an axis evenly. Many have one extent, so a new size seldom compiles. */
  private static int evened(Axis axis, int extent) {
    long tiles = Math.ceilDiv(axis.size(), extent);
    if (tiles == 1 || extent < 2 * SHORTEST_RUN) {
      return (int) (tiles > 4 ? extent : Math.ceilDiv(axis.size(), tiles));
    }
    long even = Math.ceilDiv(axis.size(), tiles * SHORTEST_RUN) * SHORTEST_RUN;
    return (int) (tiles > 4 ? extent & -SHORTEST_RUN : Math.min(extent, even));
  }

  int extent(Axis axis) {
    return Objects.requireNonNull(extents.get(axis));
  }

  boolean cuts(Axis axis) {
    return extent(axis) < axis.size();
  }

  int area() {
    return area(order);
  }

  int area(List<Axis> axes) {
    return axes.stream().mapToInt(this::extent).reduce(1, (a, b) -> a * b);
  }

  /**
   * {@return the first axes of an order, on which each thread can keep one place} That spares it
   * the divisions of each item, and leaves only a few threads idle.
   */
  List<Axis> nearest(List<Axis> axes) {
    int count = axes.size();
    while (Teams.THREADS % area(axes.subList(0, count)) > Teams.THREADS / 8) {
      count--;
    }
    return axes.subList(0, count);
  }

  int items() {
    return Stream.concat(Stream.of(order), crossing.keySet().stream())
        .mapToInt(axes -> area(nearest(axes)))
        .map(near -> Math.ceilDiv(area() / near, Teams.THREADS / near))
        .max()
        .orElseThrow();
  }

  /** {@return how far apart neighbours along an axis are in shared memory} */
  int pitch(Axis axis) {
    return cellsOf(order.subList(0, order.indexOf(axis)));
  }

  int cells() {
    return cellsOf(order);
  }

  /** An odd pitch spreads the neighbours along any axis over all banks. */
  private int cellsOf(List<Axis> nearest) {
    int cells = 1;
    for (Axis axis : nearest) {
      cells *= extent(axis);
      cells += cells % 4 == 0 ? 1 : 0;
    }
    return cells;
  }

  long tilesAlong(Axis axis) {
    return Math.ceilDiv(axis.size(), extent(axis));
  }

  long count() {
    return order.stream().mapToLong(this::tilesAlong).reduce(1, (a, b) -> a * b);
  }

  /**
   * {@return the axes that have several tiles, as the blocks count through them} Tiles that share a
   * sector then run at about the same time.
   */
  List<Axis> grid() {
    return order.stream()
        .filter(this::cuts)
        .sorted(
            Comparator.comparingLong(axis -> extent(axis) > 1 ? tilesAlong(axis) : Long.MAX_VALUE))
        .toList();
  }

  /** {@return whether the tiles of a row pass their totals on} */
  boolean isChained() {
    return scanned != null && cuts(scanned);
  }

  /** {@return the most totals that one scan passes on, at all levels of all rows' chains} */
  long links() {
    if (scanned == null) {
      return 0;
    }
    long inChain = 0;
    for (long tiles = tilesAlong(scanned); tiles > 1; tiles = Math.ceilDiv(tiles, LEAST_RADIX)) {
      inChain += tiles;
    }
    return count() / tilesAlong(scanned) * inChain * (area() / extent(scanned));
  }
}
