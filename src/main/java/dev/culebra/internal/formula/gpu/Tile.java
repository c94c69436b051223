package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A block's share of a map that transposes. The map is seen as a matrix, whose columns are the axes
 * nearest in its result. Operands that lie along its rows' axes pass through shared memory.
 *
 * @param rows the nearest last, as are the columns
 * @param crossing the loads that go down the columns
 */
record Tile(List<Axis> rows, List<Axis> columns, int height, int width, List<Value> crossing) {
  private static final int SECTOR_BYTES = 32;

  /** A side of this many elements is a long enough run for the memory. */
  private static final int SIDE = 64;

  /** The cache serves a smaller operand in any order. */
  private static final long LEAST_CROSSING = 1 << 16;

  static @Nullable Tile of(Kernel kernel, int mostArea) {
    if (!(kernel.sinks().getFirst() instanceof Statement.Store store)) {
      return null;
    }
    List<Axis> written = nearestFirst(store.access(), kernel.rows());
    Value lead =
        kernel.loads().stream()
            .filter(load -> across(load, written) != null)
            .max(Comparator.comparingLong(load -> Axis.count(orderOf(load, written))))
            .orElse(null);
    if (lead == null) {
      return null;
    }
    Axis across = Objects.requireNonNull(across(lead, written));
    List<Axis> columns = new ArrayList<>();
    while (Axis.count(columns) < SIDE && !written.get(columns.size()).equals(across)) {
      columns.add(written.get(columns.size()));
    }
    List<Axis> read = orderOf(lead, written);
    List<Axis> rows =
        Stream.concat(read.stream(), kernel.rows().reversed().stream())
            .distinct()
            .filter(axis -> !columns.contains(axis))
            .toList();
    long run =
        Axis.count(read.stream().dropWhile(columns::contains).takeWhile(rows::contains).toList());
    long length = Axis.count(columns);
    if (run * length <= Teams.THREADS) {
      return null;
    }
    int area = run < SIDE || length < SIDE ? Math.min(mostArea, SIDE * SIDE / 2) : mostArea;
    int widest = run < SIDE ? area / (int) run & -Teams.WARP : SIDE;
    int width = widthFor(length, Math.max(Teams.WARP, widest));
    int height = area / width;
    return new Tile(
        rows.reversed(),
        columns.reversed(),
        run < height ? height - height % (int) run : height,
        width,
        kernel.loads().stream().filter(load -> across.equals(across(load, written))).toList());
  }

  /** A few tiles share the columns evenly. Many have one width, so a new size seldom compiles. */
  private static int widthFor(long length, int widest) {
    long tiles = Math.ceilDiv(length, widest);
    return tiles > 4
        ? widest
        : (int) (length < Teams.WARP ? length : Math.ceilDiv(length, 8 * tiles) * 8);
  }

  /**
   * {@return the axis along which a load would fill sectors, if along the result's it would not}
   */
  private static @Nullable Axis across(Value load, List<Axis> written) {
    List<Axis> read = orderOf(load, written);
    if (!load.operands.isEmpty() || Axis.count(read) < LEAST_CROSSING) {
      return null;
    }
    List<Axis> moving = written.stream().filter(read::contains).toList();
    for (int i = 0; i < read.size(); i++) {
      if (Math.abs(accessOf(load).step(read.get(i))) >= SECTOR_BYTES) {
        break;
      } else if (!read.get(i).equals(moving.get(i))) {
        return Axis.count(written.subList(0, written.indexOf(moving.get(i)))) < SIDE / 8
            ? read.get(i)
            : null;
      }
    }
    return null;
  }

  private static Access accessOf(Value load) {
    return ((Value.Load) load.action).access();
  }

  private static List<Axis> orderOf(Value load, List<Axis> axes) {
    return nearestFirst(accessOf(load), axes);
  }

  private static List<Axis> nearestFirst(Access access, List<Axis> axes) {
    return axes.stream()
        .filter(axis -> access.step(axis) != 0)
        .sorted(Comparator.comparingLong(axis -> Math.abs(access.step(axis))))
        .toList();
  }

  int items() {
    return Math.ceilDiv(height * width, Teams.THREADS);
  }

  long tilesInRow() {
    return Math.ceilDiv(Axis.count(columns), width);
  }

  /** {@return how many items all tiles have, with their padding} */
  long slots() {
    return Math.ceilDiv(Axis.count(rows), height) * tilesInRow() * items() * Teams.THREADS;
  }
}
