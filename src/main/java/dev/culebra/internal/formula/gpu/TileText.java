package dev.culebra.internal.formula.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.scalar.CppText;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes the C++ that places a block's {@link Tile}, in the terms of {@code tiles.cuh}. */
final class TileText {
  private final Tile tile;
  private final StringBuilder text;
  private final Arguments arguments;
  private final Counters counters;
  private int scans;

  /** Whether some thread may still be reading the shared memory. */
  private boolean isInUse;

  /** It declares {@code Box}, and where the block's lies. */
  TileText(Tile tile, Kernel kernel, StringBuilder text, Arguments arguments, Counters counters) {
    this.tile = tile;
    this.text = text;
    this.arguments = arguments;
    this.counters = counters;
    int widest =
        Stream.concat(
                tile.crossing().values().stream().flatMap(List::stream), kernel.scans().stream())
            .mapToInt(value -> value.kind.byteSize())
            .max()
            .orElseThrow();
    text.append(
        "typedef Tile<%s, %s> Box;\nCount at = %s, chain = 0;\n"
            .formatted(
                tile.area(),
                tile.cells() * widest,
                tile.isChained() ? "take_tile(grid.partials)" : "grid.first_block + blockIdx.x"));
    for (Axis axis : tile.grid()) {
      long tiles = tile.tilesAlong(axis);
      text.append("const Count %s = %s;\n".formatted(numberOn(axis), counters.peel(tiles)));
      if (tile.isChained() && !axis.equals(tile.scanned())) {
        text.append(
            "chain = chain * %s + %s;\n".formatted(arguments.number(tiles), numberOn(axis)));
      }
    }
  }

  private static String numberOn(Axis axis) {
    return "tile" + axis.variable().id();
  }

  private static String slotsOf(Items items) {
    return items.live + "_slots";
  }

  /** {@return items that cover the tile in some order of its axes} */
  Items cover(List<Axis> order) {
    Items items = counters.declare(null, order, tile.items());
    text.append("u32 %s[%s];\n".formatted(slotsOf(items), items.count));
    place(items, order, "threadIdx.x");
    return items;
  }

  private void place(Items items, List<Axis> order, String thread) {
    String slot = slotsOf(items) + "[j]";
    List<Axis> nearest = tile.nearest(order);
    text.append(
        "%s{\n  %s = 0;\n  u32 near = %s %% %s, far = Box::far_cell<%4$s>(j, %3$s, %s[j]);\n"
            .formatted(items.each(), slot, thread, tile.area(nearest), items.live));
    for (Axis axis : order) {
      String counter = step(axis, nearest.contains(axis) ? "near" : "far", slot);
      if (tile.extent(axis) == 1) {
        counter = numberOn(axis);
      } else if (tile.cuts(axis)) {
        counter =
            "within(%s * %s + %s, %s, %s[j])"
                .formatted(
                    numberOn(axis),
                    tile.extent(axis),
                    counter,
                    arguments.number(axis.size()),
                    items.live);
      }
      text.append("  %s = %s;\n".formatted(items.item(axis), counter));
    }
    text.append("}\n");
  }

  private String step(Axis axis, String cell, String slot) {
    return "step_in_tile<%s, %s>(%s, %s)"
        .formatted(tile.extent(axis), tile.pitch(axis), cell, slot);
  }

  /** Turns a value's array from the order of some items to that of others. */
  void exchange(String name, Items from, Items to) {
    spread(name, from);
    gather(name, to);
  }

  private void spread(String name, Items items) {
    text.append(isInUse ? "__syncthreads();\n" : "");
    text.append("Box::spread(%s, %s);\n".formatted(name, slotsOf(items)));
    isInUse = true;
  }

  private void gather(String name, Items items) {
    text.append("Box::gather(%s, %s);\n".formatted(name, slotsOf(items)));
  }

  /** The strings are C++: an accumulator, its first term, and two arrays of the items. */
  void scan(
      ElementKind kind, String fold, String initial, String terms, String results, Items items) {
    Axis along = Objects.requireNonNull(tile.scanned());
    StringBuilder slotOfRow = new StringBuilder("[](u32 row) { u32 slot = 0; ");
    tile.order().stream()
        .filter(axis -> !axis.equals(along))
        .forEach(axis -> slotOfRow.append(step(axis, "row", "slot")).append("; "));
    long chains = tile.count() / tile.tilesAlong(along);
    String links =
        !tile.isChained()
            ? "Links{}"
            : "Links{grid.partials, %s + chain * %s, %s, Count(%s)}"
                .formatted(
                    arguments.number(scans++ * tile.links()),
                    arguments.number(tile.links() / chains),
                    numberOn(along),
                    arguments.number(tile.tilesAlong(along)));
    spread(terms, items);
    text.append(
        "Box::scan<%s, %s, %s>(%s, %s, %s, %sreturn slot; });\n"
            .formatted(
                CppText.type(kind),
                tile.extent(along),
                tile.pitch(along),
                fold,
                initial,
                links,
                slotOfRow));
    if (tile.isChained()) {
      String thread = "thread" + scans;
      text.append("const u32 %s = Box::thread_anew();\n".formatted(thread));
      place(items, tile.order(), thread);
    }
    gather(results, items);
  }
}
