package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.view.Shapes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the C++ that turns a thread's position into a counter for each axis, and opens a scope.
 */
final class Counters {
  /** The period of a counter that all of a thread's items share. */
  private static final int FIXED = Integer.MAX_VALUE;

  private final StringBuilder text;
  private final Arguments arguments;
  private final Packing packing;
  private final int bits;
  private int scopes;

  Counters(StringBuilder text, Arguments arguments, Packing packing, int bits) {
    this.text = text;
    this.arguments = arguments;
    this.packing = packing;
    this.bits = bits;
  }

  Items ofMap(List<Axis> rows, int groups) {
    Items items =
        begin(null, rows, groups, "map_slot(grid, %s, j / PACK)".formatted(groups), "grid.slots");
    peel(items, rows, true);
    text.append("}\n");
    return items;
  }

  /** Declares {@code Share}, a block's tile, and where that lies. */
  void locate(Tile tile) {
    text.append(
        "typedef Tile<%s, %s> Share;\nCount top = grid.first_block + blockIdx.x;\nconst Count left = peel(top, %s) * %2$s;\ntop *= %1$s;\n"
            .formatted(tile.height(), tile.width(), arguments.divisor(tile.tilesInRow(), bits)));
  }

  /** {@return the items of a block's tile, taken down its columns or along its rows} */
  Items ofTile(Tile tile, boolean down) {
    Items items =
        open(
            null,
            Stream.concat(tile.rows().stream(), tile.columns().stream()).toList(),
            tile.items());
    text.append(
        "  %s[j] = Share::has(j);\n  Count at = top + Share::row<%s>(j);\n"
            .formatted(items.live, down));
    limit(items, length(tile.rows()));
    peel(items, tile.rows(), true);
    text.append("  at = left + Share::column<%s>(j);\n".formatted(down));
    limit(items, length(tile.columns()));
    peel(items, tile.columns(), true);
    text.append("}\n");
    return items;
  }

  /** It also declares {@code me} and {@code part}. */
  Items ofRows(List<Axis> rows, boolean hasParts) {
    text.append("const Place me(grid);\nCount part = 0;\n");
    Items items = begin(null, rows, 1, "me.slot", "grid.slots");
    peel(items, rows, !hasParts);
    text.append(hasParts ? "  part = at;\n}\n" : "}\n");
    return items;
  }

  /** {@return how many packs some axes have, as C++} */
  String length(List<Axis> axes) {
    return "Count("
        + arguments.number(Shapes.count(axes.stream().mapToLong(packing::packs).toArray()))
        + ")";
  }

  /** {@return the items of one turn of a loop, whose groups are {@code step} apart} */
  Items ofTurn(Items outer, List<Axis> axes, int groups, String first, String step, String end) {
    Items items =
        begin(
            outer,
            axes,
            groups,
            "%s + j / %s * %s".formatted(first, itemsInGroup(outer, axes), step),
            end);
    peel(items, axes, true);
    text.append("}\n");
    return items;
  }

  private int itemsInGroup(@Nullable Items outer, List<Axis> axes) {
    return outer != null && outer.count > 1
        ? outer.count
        : axes.stream().anyMatch(axis -> axis.equals(packing.axis())) ? packing.size() : 1;
  }

  private Items begin(
      @Nullable Items outer, List<Axis> axes, int groups, String position, String end) {
    Items items = open(outer, axes, groups);
    text.append(
        "  %s[j] = %s;\n  Count at = %s;\n"
            .formatted(
                items.live, outer == null ? "true" : outer.live + outer.indexIn(items), position));
    limit(items, end);
    return items;
  }

  private void limit(Items items, String end) {
    text.append(
        "  %s[j] &= at < Count(%s);\n  at = op_min(at, Count(%2$s) - 1);\n"
            .formatted(items.live, end));
  }

  private Items open(@Nullable Items outer, List<Axis> axes, int groups) {
    int group = itemsInGroup(outer, axes);
    Items items = new Items(outer, groups * group, "live" + scopes++);
    for (Axis axis : axes) {
      String name = "c" + axis.variable().id() + "_" + scopes;
      items.open(
          axis,
          name,
          axis.equals(packing.axis()) && packing.size() > 1 ? 1 : groups > 1 ? group : FIXED);
      text.append("Count %s[%s];\n".formatted(name, items.count));
    }
    text.append("bool %s[%s];\n%s{\n".formatted(items.live, items.count, items.each()));
    return items;
  }

  /** The first axis needs no division, if nothing lies beyond it. */
  private void peel(Items items, List<Axis> axes, boolean takesRest) {
    for (int i = axes.size() - 1; i >= 0; i--) {
      set(
          items,
          axes.get(i),
          i == 0 && takesRest
              ? "at"
              : "peel(at, " + arguments.divisor(packing.packs(axes.get(i)), bits) + ")");
    }
  }

  private void set(Items items, Axis axis, String pack) {
    text.append(
        "  "
            + items.item(axis)
            + " = "
            + pack
            + (axis.equals(packing.axis()) ? " * PACK + j % PACK;\n" : ";\n"));
  }
}
