package dev.culebra.internal.formula.gpu;

import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.view.Shapes;
import java.util.List;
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
    Items items = declare(outer, axes, groups);
    text.append(
        "%s{\n  %s[j] = %s;\n  Count at = within(%s, %s, %2$s[j]);\n"
            .formatted(
                items.each(),
                items.live,
                outer == null ? "true" : outer.live + outer.indexIn(items),
                position,
                end));
    return items;
  }

  /** {@return items whose counters and liveness are declared, and not yet set} */
  Items declare(@Nullable Items outer, List<Axis> axes, int groups) {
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
    text.append("bool %s[%s];\n".formatted(items.live, items.count));
    return items;
  }

  /** {@return C++ that divides {@code at} by a size, and gives the remainder} */
  String peel(long size) {
    return "peel(at, " + arguments.divisor(size, bits) + ")";
  }

  /** The first axis needs no division, if nothing lies beyond it. */
  private void peel(Items items, List<Axis> axes, boolean takesRest) {
    for (int i = axes.size() - 1; i >= 0; i--) {
      set(items, axes.get(i), i == 0 && takesRest ? "at" : peel(packing.packs(axes.get(i))));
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
