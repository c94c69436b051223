package dev.culebra.internal.formula.gpu;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.formula.scalar.CppText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a kernel's statements as C++, in the terms of {@code places.cuh} and {@code folds.cuh}.
 */
final class KernelText {
  /**
   * A thread's own loop takes several turns at once, if it is this long and the kernel is cheap.
   */
  private static final int LONG_LOOP = 16;

  private static final int MANY_FOLDS = 16;
  private static final double GOLDEN_SECTION = 0.618;
  private static final int TURNS_AT_ONCE = 4;
  private static final int MOST_UNROLLED_COST = 256;

  final Arguments arguments = new Arguments();
  private final Kernel kernel;
  private final Tiling tiling;
  private final int bits;
  private final StringBuilder text = new StringBuilder();
  private final Counters counters;
  private final Expressions expressions;
  private final Map<Value, String> carries = new HashMap<>();
  private @Nullable Items resident;
  private @Nullable TileText tiled;
  private int names;

  KernelText(Kernel kernel, Tiling tiling) {
    this.kernel = kernel;
    this.tiling = tiling;
    long most =
        Math.max(
            tiling.slots(kernel) * tiling.teams().parts(),
            Math.max(Axis.count(kernel.rows()), Axis.count(kernel.elements())));
    bits = most <= Integer.MAX_VALUE ? Integer.SIZE : Long.SIZE;
    counters = new Counters(text, arguments, tiling.packing(), bits);
    expressions = new Expressions(arguments, tiling.packing(), kernel.cost());
  }

  FormulaSource write() {
    line(kernel.values().stream().anyMatch(value -> value.is(Op.REPORT)) ? "Errors errors;" : "");
    if (tiling.tile() != null) {
      tile(tiling.tile());
    } else if (kernel.elements().isEmpty()) {
      block(kernel.body(), counters.ofMap(kernel.rows(), tiling.groups()), false);
    } else {
      block(kernel.body(), counters.ofRows(kernel.rows(), hasParts()), true);
    }
    return new FormulaSource(
        expressions.functions(),
        text.toString(),
        tiling.teams().threads(),
        leastBlocks(),
        tiling.packing().size(),
        kernel.rowsAreNearer(),
        bits,
        arguments.count(),
        tiling.tile() == null ? 0 : linkWords());
  }

  /** A tile that waits for its chain needs others beside it, to keep the memory busy. */
  private int leastBlocks() {
    if (tiling.tile() != null && tiling.tile().isChained()) {
      return 4;
    }
    return hasParts() && kernel.sweeps().getFirst().folds().size() >= MANY_FOLDS ? 2 : 0;
  }

  /** {@return the words of a link, each of which has 32 bits of a scan's total} */
  int linkWords() {
    return kernel.scans().stream()
            .anyMatch(
                scan ->
                    scan.reducer() instanceof Reducer.Custom && scan.kind.byteSize() == Long.BYTES)
        ? 4
        : 2;
  }

  /** All that a tile loads is in flight before the first exchange. A sweep is no loop here. */
  private void tile(Tile tile) {
    TileText own = new TileText(tile, kernel, text, arguments, counters);
    tiled = own;
    Items items = own.cover(tile.order());
    List<Runnable> exchanges = new ArrayList<>();
    tile.crossing()
        .forEach(
            (order, loads) -> {
              Items across = own.cover(order);
              values(loads, across);
              for (Value load : loads) {
                items.define(load, across.nameOf(load));
                exchanges.add(() -> own.exchange(across.nameOf(load), across, items));
              }
            });
    List<Statement> body =
        kernel.body().stream()
            .flatMap(
                statement ->
                    statement instanceof Statement.Loop loop && loop.isSweep()
                        ? loop.body().stream()
                        : Stream.of(statement))
            .toList();
    values(only(Value.class, body).stream().filter(KernelText::isPlainLoad).toList(), items);
    exchanges.forEach(Runnable::run);
    block(body, items, false);
  }

  private static boolean isPlainLoad(Value value) {
    return value.action instanceof Value.Load && value.operands.isEmpty();
  }

  private boolean hasParts() {
    return kernel.canCutRows() && !tiling.isResident();
  }

  private String firstElement() {
    return " + me.first_element(grid, part, %s)"
        .formatted(
            kernel.rowsAreNearer() && Tiling.adjoiningRows(kernel) == Axis.count(kernel.rows()));
  }

  private void line(String line) {
    text.append(line).append('\n');
  }

  private String declare(Value value, Items items) {
    String name = "v" + names++;
    line("%s %s[%s];".formatted(CppText.type(value.kind), name, items.count));
    items.define(value, name);
    return name;
  }

  /** A scope {@code isShared} if all of a row's members run it alike. */
  private void block(List<Statement> body, Items items, boolean isShared) {
    List<Value> run = new ArrayList<>();
    for (Statement statement : body) {
      if (statement instanceof Value value && !(value.action instanceof Value.Scan)) {
        run.add(value);
        continue;
      }
      values(run, items);
      run.clear();
      switch (statement) {
        case Statement.Loop loop when kernel.isRecurrence() && loop.isSweep() -> steps(loop, items);
        // A resident row keeps the folds of an earlier sweep.
        case Statement.Loop loop
            when !loop.isSweep() && loop.folds().stream().allMatch(items::has) -> {}
        case Statement.Loop loop -> loop(loop, items);
        case Statement.Sink sink -> sink(sink, items, isShared);
        case Value scan -> scan(scan, items);
      }
    }
    values(run, items);
  }

  /** All items load before any computes, so that their waits overlap. */
  private void values(List<Value> run, Items items) {
    List<Value> due = new ArrayList<>(run);
    due.removeIf(value -> Expressions.isConstant(value) || items.has(value));
    if (items.count > 1) {
      due.sort(Comparator.comparing(value -> !isPlainLoad(value)));
    }
    StringBuilder together = new StringBuilder();
    for (int i = 0; i < due.size(); i++) {
      Value value = due.get(i);
      if (dividesTogether(value, items)) {
        line(
            "divide_items(%s, %s, %s);"
                .formatted(
                    terms(value.operands.subList(0, 1), items),
                    terms(value.operands.subList(1, 2), items),
                    declare(value, items)));
        continue;
      }
      together
          .append("  ")
          .append(expressions.definition(value, declare(value, items), items))
          .append('\n');
      if (i + 1 == due.size() || endsRun(value, due.get(i + 1), items)) {
        line(items.each() + "{\n" + together + "}");
        together.setLength(0);
      }
    }
  }

  /** A few items also take a costly operation together, and so share its constants. */
  private boolean endsRun(Value value, Value next, Items items) {
    return items.count > 1
        && (dividesTogether(next, items)
            || (value.action instanceof Value.Load && !(next.action instanceof Value.Load))
            || (items.count <= Tiling.PACK
                && value.kind == ElementKind.F64
                && expressions.isCostlyInline(value, items)));
  }

  private boolean dividesTogether(Value value, Items items) {
    return value.is(Op.DIVIDE)
        && value.kind == ElementKind.F32
        && items.count > 1
        && items.period(value) == 1
        && expressions.inlinesAll(items);
  }

  private void loop(Statement.Loop loop, Items outer) {
    List<String> folds = new ArrayList<>();
    for (Value fold : loop.folds()) {
      String name = "f" + names++;
      String empty = expressions.accumulator(fold);
      line(
          "decltype(%s) %s[%s];\n%s%2$s[j] = %1$s;"
              .formatted(empty, name, outer.count, outer.each()));
      folds.add(name);
    }
    Statement.Least least =
        loop.isSweep() && kernel.sinks().getFirst() instanceof Statement.Least sink ? sink : null;
    if (least != null) {
      line(
          "Least<%s, %s> least(%s);"
              .formatted(
                  CppText.type(least.key().kind),
                  Math.ceilDiv(least.k(), Teams.WARP),
                  arguments.number(least.k())));
    }
    for (Statement statement : loop.body()) {
      if (statement instanceof Value scan && scan.action instanceof Value.Scan) {
        String carry = "carry" + names++;
        String fold = expressions.accumulator(scan);
        String start = fold + ".lift(" + expressions.use(scan.operands.getLast(), outer) + ")";
        line("decltype(%s.total) %s[%s];".formatted(fold, carry, outer.count));
        line(outer.each() + carry + "[j] = " + start + ";");
        carries.put(scan, carry);
      }
    }
    Items items = enter(loop, outer);
    block(loop.body(), items, false);
    for (int i = 0; i < folds.size(); i++) {
      String terms = terms(loop.folds().get(i).operands, items);
      line(
          "%s%s[j].add<%s, %s>(%s + j, %s + j);"
              .formatted(
                  outer.each(),
                  folds.get(i),
                  items.count / outer.count,
                  outer.count,
                  terms,
                  items.live));
    }
    line(items == resident ? "" : "}");
    if (least != null) {
      line(
          "%sif (%s[j]) least.write(part, %s, %s);"
              .formatted(
                  outer.each(),
                  outer.live,
                  expressions.address(least.keys(), List.of(), outer),
                  expressions.address(least.indices(), List.of(), outer)));
    } else {
      finish(loop, folds, outer);
    }
  }

  private void scan(Value scan, Items items) {
    if (items.has(scan)) {
      return;
    }
    String terms = terms(scan.operands.subList(0, 1), items);
    String fold = expressions.accumulator(scan);
    if (tiled != null) {
      String initial = terms(scan.operands.subList(1, 2), items) + "[0]";
      tiled.scan(scan.kind, fold, initial, terms, declare(scan, items), items);
    } else {
      line(
          "scan_items(me, %s, %s, %s, %s);"
              .formatted(fold, carries.get(scan), terms, declare(scan, items)));
    }
  }

  /** A turn does for several steps all that needs no state, and then takes those in order. */
  private void steps(Statement.Loop loop, Items outer) {
    List<Statement.Carry> states = only(Statement.Carry.class, loop.body());
    for (Statement.Carry state : states) {
      String name = "state" + state.number();
      line("%s %s[%s];".formatted(CppText.type(state.next().kind), name, outer.count));
      line(outer.each() + name + "[j] = " + expressions.use(state.initial(), outer) + ";");
    }
    Items items = enter(loop, outer);
    List<Value> values = only(Value.class, loop.body());
    values(values.stream().filter(value -> !value.isCarried).toList(), items);
    StringBuilder step = new StringBuilder(items.each() + "{\n");
    for (Value value : values) {
      if (value.isCarried) {
        step.append("  " + expressions.definition(value, declare(value, items), items) + "\n");
      }
    }
    for (Statement.Carry state : states) {
      // A lone step is past the end only in a row that is.
      step.append(tiling.groups() > 1 ? "  if (" + items.live + "[j])" : "")
          .append("  state%d[j %% %d] = ".formatted(state.number(), outer.count))
          .append(expressions.use(state.next(), items) + ";\n");
    }
    line(step + "}");
    only(Statement.Store.class, loop.body()).forEach(store -> sink(store, items, false));
    line("}");
    for (Statement.Carry state : states) {
      if (state.last() != null) {
        line(
            "%sif (%s[j]) *(%s*)(%s) = state%d[j];"
                .formatted(
                    outer.each(),
                    outer.live,
                    CppText.type(state.next().kind),
                    expressions.address(state.last(), List.of(), outer),
                    state.number()));
      }
    }
  }

  private static <S> List<S> only(Class<S> type, List<Statement> body) {
    return body.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Opens a loop. A resident row has none, and keeps what its earlier sweeps computed. */
  private Items enter(Statement.Loop loop, Items outer) {
    if (loop.isSweep() && tiling.isResident()) {
      resident =
          resident != null
              ? resident
              : counters.ofTurn(
                  outer,
                  loop.axes(),
                  tiling.groups(),
                  "me.member",
                  "me.width",
                  counters.length(loop.axes()));
      return resident;
    }
    String turn = "turn" + names++;
    String end = counters.length(loop.axes());
    String step = loop.isSweep() ? "me.step" : "1";
    boolean unrolls =
        Axis.count(loop.axes()) >= LONG_LOOP && kernel.cost() * outer.count <= MOST_UNROLLED_COST;
    int groups = loop.isSweep() ? tiling.groups() : unrolls ? TURNS_AT_ONCE : 1;
    if (loop.isSweep() && kernel.sinks().getFirst() instanceof Statement.Least) {
      return enterScrambled(loop, outer, turn, end);
    }
    line(
        "ROLLED for (Count %s = 0; %1$s < %s; %1$s += %s * %s) {"
            .formatted(
                turn, loop.isSweep() ? "(grid.joined ? 0 : " + end + ")" : end, groups, step));
    if (loop.isSweep() && !kernel.scans().isEmpty() && kernel.rowsAreNearer()) {
      // A member takes a run of its own, so that the members meet only once in a turn.
      return counters.ofTurn(
          outer, loop.axes(), groups, turn + " + me.member * " + groups, "1", end);
    }
    return counters.ofTurn(
        outer, loop.axes(), groups, loop.isSweep() ? turn + firstElement() : turn, step, end);
  }

  /**
   * Opens a sweep whose turns jump by the golden ratio of the row. In order, each element of a
   * falling row would be the least so far.
   */
  private Items enterScrambled(Statement.Loop loop, Items outer, String turn, String end) {
    long width = (long) tiling.groups() * tiling.teams().width() * tiling.teams().parts();
    long turns = Math.ceilDiv(tiling.packing().packs(loop.axes().getFirst()), width);
    long jump = Math.max(1, Math.round(GOLDEN_SECTION * (double) turns));
    while (!BigInteger.valueOf(jump).gcd(BigInteger.valueOf(turns)).equals(BigInteger.ONE)) {
      jump++;
    }
    line(
        "ROLLED for (Count left = %s, %s = 0; left > 0; left--, %2$s += %2$s < Count(%s) ? Count(%s) : -Count(%3$s)) {"
            .formatted(
                arguments.number(turns),
                turn,
                arguments.number((turns - jump) * width),
                arguments.number(jump * width)));
    return counters.ofTurn(
        outer, loop.axes(), tiling.groups(), turn + firstElement(), "me.step", end);
  }

  /** {@return the name of a new array, with what each item gives to an accumulator} */
  private String terms(List<Value> parts, Items items) {
    String type = CppText.type(parts.getFirst().kind);
    String name = "t" + names++;
    line(
        "%s %s[%s];\n%s%2$s[j] = %s;"
            .formatted(
                parts.size() == 1 ? type : "Ranked<" + type + ">",
                name,
                items.count,
                items.each(),
                expressions.term(parts, items)));
    return name;
  }

  private void finish(Statement.Loop loop, List<String> folds, Items outer) {
    for (int i = 0; i < folds.size(); i++) {
      String fold = folds.get(i) + "[j]";
      String across =
          !loop.isSweep()
              ? ""
              : hasParts()
                  ? "fold_parts(grid, me, %s[j], %s + j, %s);"
                      .formatted(outer.live, i * outer.count, fold)
                  : "fold_members(me, " + fold + ");";
      line("%s{ %s.settle(); %s }".formatted(outer.each(), fold, across));
    }
    line(loop.isSweep() && hasParts() ? "if (grid.parts > 1) return;" : "");
    for (int i = 0; i < folds.size(); i++) {
      String name = declare(loop.folds().get(i), outer);
      line("%s%s[j] = %s[j].result();".formatted(outer.each(), name, folds.get(i)));
    }
  }

  private void sink(Statement.Sink sink, Items items, boolean isShared) {
    String live =
        items.each() + "if (" + items.live + "[j]" + (isShared ? " && me.member == 0" : "");
    switch (sink) {
      case Statement.Store(Value value, Access access) -> {
        String address = expressions.address(access, List.of(), items);
        line(
            expressions.isPacked(access, List.of(), items)
                ? "%s && j %% PACK == 0) store_items(%s + j, %s);"
                    .formatted(live, terms(List.of(value), items), address)
                : "%s) *(%s*)(%s) = %s;"
                    .formatted(
                        live, CppText.type(value.kind), address, expressions.use(value, items)));
      }
      case Statement.Scatter scatter -> {
        String cells = "cells" + names++;
        line(
            "const Cells %s(%s, %s, %s);"
                .formatted(
                    cells,
                    arguments.address(scatter.binding(), 0),
                    arguments.number(scatter.cells()),
                    arguments.number(scatter.copies())));
        line(
            "%s) %s.combine<%s>(%s, %s);"
                .formatted(
                    live,
                    cells,
                    scatter.op(),
                    expressions.use(scatter.cell(), items),
                    expressions.use(scatter.value(), items)));
      }
      case Statement.Carry _ -> throw new AssertionError("only a step has a state");
      case Statement.Least least ->
          line(
              "least.offer<%s>(%s, %s);"
                  .formatted(items.count, terms(least.reads(), items), items.live));
    }
  }
}
