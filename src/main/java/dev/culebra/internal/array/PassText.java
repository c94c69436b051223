package dev.culebra.internal.array;

import static dev.culebra.internal.expr.CppText.type;

import dev.culebra.internal.expr.Code;
import dev.culebra.internal.expr.CppText;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.gpu.KernelSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Writes a pass's kernel, in the terms of {@code pass.cuh}. */
final class PassText {
  private final PassSource source;
  private final List<Code.Step> steps;
  private final List<Code> operators;
  private final StringBuilder text = new StringBuilder();

  PassText(PassSource source) {
    this.source = source;
    this.steps = source.code().steps();
    this.operators = source.folds().stream().map(PassSource.Fold::operator).distinct().toList();
  }

  String write() {
    text.append(KernelSource.file("operations.h"));
    line("namespace culebra {");
    for (int i = 0; i < operators.size(); i++) {
      text.append(CppText.lambda("Operator" + i, operators.get(i)));
    }
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i).op() == Op.SOURCE) {
        text.append(CppText.usersFunction(i, steps.get(i), steps));
      }
    }
    // After the users' functions, so that no name of ours can change them.
    line("}");
    text.append(KernelSource.define("THREADS", PassSource.THREADS))
        .append(KernelSource.define("RANK", source.rank()))
        .append(KernelSource.define("ROW_RANK", source.rowRank()))
        .append(KernelSource.define("PACK", source.pack()))
        .append(KernelSource.define("PACKS_ROWS", source.packsRows()))
        .append(KernelSource.define("PACKS_AT_ONCE", source.inFlight()))
        .append(KernelSource.define("SLOTS", source.slots().size()))
        .append(KernelSource.file("warps.cuh"))
        .append(KernelSource.file("pass.cuh"));
    line("namespace culebra {");
    arguments();
    line("KERNEL pass(Arguments a) {");
    line("const auto& k = a.constants;");
    line("const Place me(a.space);");
    folds();
    switch (source.sinks().getFirst()) {
      case PassSource.Least least -> least(least);
      case PassSource.Scatter _ -> scatters();
      case PassSource.Store _ -> {
        stores(false);
        stores(true);
      }
    }
    line("}}");
    return text.toString();
  }

  @SuppressWarnings("AnnotateFormatMethod") // not worth a dependency
  private void line(String format, Object... arguments) {
    text.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }

  /** In the order in which {@link GpuPasses} gives them. */
  private void arguments() {
    line("struct Arguments {");
    line("Space space;");
    line("Constants<%d> constants;", CppText.constantSlots(source.code().constantCount()));
    for (int i = 0; i < source.folds().size(); i++) {
      line(
          "u64 identity%d; Binary<Operator%d> op%1$d;",
          i, operators.indexOf(source.folds().get(i).operator()));
    }
    for (int i = 0; i < source.sinks().size(); i++) {
      line("%s sink%d;", source.sinks().get(i) instanceof PassSource.Scatter ? "Cells" : "i64", i);
    }
    line("};");
  }

  private void folds() {
    List<PassSource.Fold> folds = source.folds();
    for (int round = 0; ; round++) {
      int now = round;
      int[] due =
          IntStream.range(0, folds.size()).filter(i -> folds.get(i).round() == now).toArray();
      if (due.length == 0) {
        return;
      }
      StringBuilder each = new StringBuilder("if (live) {\n");
      for (int i : due) {
        line("auto f%d = start_fold<%s>(a.identity%1$d);", i, typeOf(folds.get(i).value()));
        each.append(
            "f#.at[j % ROWS] = a.op#(f#.at[j % ROWS], v".replace("#", "" + i)
                + folds.get(i).value()
                + ");\n");
      }
      loop(
          "each_element",
          IntStream.of(due).mapToObj(i -> folds.get(i).value()).toList(),
          "",
          each + "}",
          "");
      IntStream.of(due).forEach(i -> line("finish_fold(a.space, f%d, a.op%1$d);", i));
    }
  }

  private void stores(boolean perRow) {
    List<Integer> values = new ArrayList<>();
    StringBuilder before = new StringBuilder();
    StringBuilder each = new StringBuilder();
    StringBuilder after = new StringBuilder("if (live) {\n");
    for (int i = 0; i < source.sinks().size(); i++) {
      if (source.sinks().get(i) instanceof PassSource.Store store && store.perRow() == perRow) {
        int value = store.steps().getFirst();
        values.add(value);
        before.append("Pack<" + typeOf(value) + ", PACK> out" + i + ";\n");
        each.append("out" + i + ".at[j] = v" + value + ";\n");
        String offset = perRow ? "me.part * a.sink" + i : "0";
        after.append("store" + access(store.slot()) + ", " + offset + ", out" + i + ");\n");
      }
    }
    if (!values.isEmpty()) {
      loop(
          perRow ? "once_a_row" : "each_element",
          values,
          before.toString(),
          each.toString(),
          after + "}");
    }
  }

  private void scatters() {
    List<Integer> values = new ArrayList<>();
    StringBuilder each = new StringBuilder();
    for (int i = 0; i < source.sinks().size(); i++) {
      PassSource.Scatter scatter = (PassSource.Scatter) source.sinks().get(i);
      values.addAll(scatter.steps());
      line("const Cells cells%d = a.sink%1$d.own_copy();", i);
      each.append(
          "if (live) cells"
              + i
              + ".combine<"
              + scatter.op()
              + ">(v"
              + scatter.steps().getLast()
              + ", v"
              + scatter.steps().getFirst()
              + ");\n");
    }
    loop("each_element", values, "", each.toString(), "");
  }

  private void least(PassSource.Least least) {
    int key = least.steps().getFirst();
    line("Least<%s, %d> least(a.sink0);", typeOf(key), least.perLane());
    loop(
        "each_element",
        least.steps(),
        "Pack<" + typeOf(key) + ", PACK> keys; Pack<i64, PACK> indices;\n",
        "keys.at[j] = v" + key + ", indices.at[j] = v" + least.steps().getLast() + ";",
        "least.offer(keys, indices, live);");
    line(
        "least.write(me, a.space.slot[%d], a.space.slot[%d]);", least.keySlot(), least.indexSlot());
  }

  /** Writes a call with two lambdas: one loads a pack's leaves, and one computes with them. */
  private void loop(
      String function, List<Integer> results, String before, String each, String after) {
    BitSet needed = new BitSet();
    results.forEach(needed::set);
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (needed.get(i)) {
        steps.get(i).operands().forEach(needed::set);
      }
    }
    int[] loads = needed.stream().filter(i -> steps.get(i).op() == Op.LOAD).toArray();
    line("{ struct Loaded {");
    IntStream.of(loads).forEach(i -> line("Pack<%s, PACK> v%d;", typeOf(i), i));
    line("};");
    line("%s(a.space, me, [&](const At& at) { return Loaded{", function);
    IntStream.of(loads).forEach(i -> line("load%s),", access(steps.get(i).slot())));
    line("}; }, [&](const At& at, const Loaded& loaded, bool live) {");
    line("%sUNROLLED for (int j = 0; j < PACK; j++) {", before);
    needed.stream().forEach(i -> text.append(CppText.declaration(i, steps.get(i), value(i))));
    line("%s\n}\n%s\n}); }", each, after);
  }

  private String value(int position) {
    Code.Step step = steps.get(position);
    return switch (step.op()) {
      case LOAD -> "loaded.v" + position + ".at[j]";
      case POSITION ->
          "number<"
              + source.slots().get(step.slot()).moves()
              + ", "
              + source.slots().get(step.slot()).packed()
              + ">(a.space.slot["
              + step.slot()
              + "], at, j)";
      case FOLDED -> "f" + step.slot() + ".at[j % ROWS]";
      default -> CppText.value(position, step);
    };
  }

  /** {@return the start of a call of {@code load} or {@code store}} */
  private String access(int number) {
    PassSource.Slot slot = source.slots().get(number);
    return "<"
        + type(slot.kind())
        + ", "
        + slot.moves()
        + ", "
        + slot.packed()
        + ">(a.space.slot["
        + number
        + "], at";
  }

  private String typeOf(int step) {
    return type(steps.get(step).kind());
  }
}
