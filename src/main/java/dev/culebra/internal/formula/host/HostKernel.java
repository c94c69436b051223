package dev.culebra.internal.formula.host;

import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Backend;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.host.Chunks;
import dev.culebra.internal.host.HostStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A kernel on the cores. One axis gives the lanes of its tiles, and the others are loops. How its
 * folds are cut depends on their sizes alone, so their results are the same on every machine.
 */
final class HostKernel implements Backend.Executable {
  /** An axis that is shorter gives too little work for each instruction. */
  private static final int FEW_LANES = 48;

  /** Finishing the folds of a shorter row takes longer than reading across rows does. */
  private static final int SHORT_ROW = 112;

  static final int MANY_ROWS = 64;
  static final int PART = 1 << 14;

  private final Kernel kernel;
  private final Instructions translator;
  private final Walk rows;
  private final Worker.Instruction[] prologue;
  private final Worker.Instruction[] body;
  private final long work;

  /** Where in the body the one sweep is, if rows are cut into parts. */
  private final int sweepAt;

  private final int parts;

  HostKernel(Kernel kernel) {
    this.kernel = kernel;
    Axis lane = laneOf(kernel);
    List<Axis> axes = blocked(kernel, lane);
    List<Statement> statements =
        endsInShortAxis(kernel, axes, lane) ? looped(kernel, axes.removeLast()) : kernel.body();
    translator = new Instructions(kernel, axes, lane);
    rows = new Walk(axes, lane, translator.lanes);
    prologue = translator.prologue(kernel);
    body = translator.block(statements, List.of(), _ -> {}).toArray(Worker.Instruction[]::new);
    long count = Axis.count(kernel.rows()) * Axis.count(kernel.elements());
    work = (long) ((double) count * (1 + kernel.cost() / 8.0));
    sweepAt =
        kernel.canCutRows()
            ? IntStream.range(0, body.length)
                .filter(i -> body[i] instanceof Instructions.Loop loop && loop.isSweep())
                .findFirst()
                .orElseThrow()
            : -1;
    if (kernel.sinks().getFirst() instanceof Statement.Least least) {
      parts = least.parts();
    } else {
      // Rows that lie side by side share their cache lines, so each takes a short part in turn.
      long most =
          lane != null && kernel.rows().contains(lane)
              ? MANY_ROWS
              : kernel.rowsAreNearer() ? 1024 : 256;
      parts =
          sweepAt < 0 || rows.count >= MANY_ROWS
              ? 1
              : (int)
                  Math.clamp(count / PART / rows.count, 1, Math.min(most, sweep().walk().count));
    }
  }

  private static @Nullable Axis laneOf(Kernel kernel) {
    Axis row = best(kernel.rows());
    Axis element = best(kernel.elements());
    if (kernel.isRecurrence()) {
      return row;
    } else if (row == null
        || element == null
        || kernel.sinks().getFirst() instanceof Statement.Least) {
      return element != null ? element : row;
    }
    // A user's operator takes a tile's lanes one at a time, if each needs the one before.
    boolean hasCustomScan =
        kernel.values().stream()
            .anyMatch(value -> value.action instanceof Value.Scan(Reducer.Custom _, _));
    boolean acrossRows =
        (kernel.rowsAreNearer() || hasCustomScan)
            ? row.size() >= Math.min(FEW_LANES, element.size())
            : element.size() < Math.min(SHORT_ROW, row.size());
    return acrossRows ? row : element;
  }

  /** {@return the nearest axis that is long enough, or else the longest} */
  private static @Nullable Axis best(List<Axis> axes) {
    return axes.reversed().stream()
        .filter(axis -> axis.size() >= FEW_LANES)
        .findFirst()
        .or(() -> axes.stream().max(Comparator.comparingLong(Axis::size)))
        .orElse(null);
  }

  /**
   * Where a tile is read across memory, its lines are still cached if their neighbours come next.
   */
  private static List<Axis> blocked(Kernel kernel, @Nullable Axis lane) {
    List<Axis> axes = new ArrayList<>(kernel.rows());
    for (Value value : lane != null && axes.contains(lane) ? kernel.loads() : List.<Value>of()) {
      Access access = ((Value.Load) value.action).access();
      for (Axis axis : kernel.rows()) {
        if (Math.abs(access.step(axis)) == value.kind.byteSize()
            && Math.abs(access.step(Objects.requireNonNull(lane))) > value.kind.byteSize()) {
          axes.remove(axis);
          axes.add(axis);
        }
      }
    }
    return axes;
  }

  private static boolean endsInShortAxis(Kernel kernel, List<Axis> axes, @Nullable Axis lane) {
    return axes.size() > 1
        && !axes.getLast().equals(lane)
        && axes.getLast().size() < FEW_LANES
        && kernel.body().stream()
            .allMatch(each -> each instanceof Value || each instanceof Statement.Store);
  }

  /** {@return a map's body as a loop over an axis, after what does not change along that} */
  private static List<Statement> looped(Kernel kernel, Axis axis) {
    List<Statement> outer = new ArrayList<>();
    List<Statement> inner = new ArrayList<>();
    for (Statement statement : kernel.body()) {
      boolean stays = statement instanceof Value value && !value.dependsOn(axis.variable().bit());
      (stays ? outer : inner).add(statement);
    }
    outer.add(new Statement.Loop(List.of(axis), false, inner, List.of()));
    return outer;
  }

  private Instructions.Loop sweep() {
    return (Instructions.Loop) body[sweepAt];
  }

  private Worker newWorker(long[] bindings) {
    Object[] tiles = new Object[translator.registers.kinds.size()];
    Arrays.setAll(
        tiles, i -> TileLoops.newTile(translator.registers.kinds.get(i), translator.tile));
    Accumulator[] accumulators = new Accumulator[translator.accumulators.size()];
    Arrays.setAll(accumulators, i -> translator.accumulators.get(i).apply(bindings));
    Worker worker = new Worker(bindings, tiles, accumulators, translator.tile);
    worker.run(prologue);
    return worker;
  }

  @Override
  public void run(Call call, long[] bindings) {
    ((HostStream) call.backend()).run(() -> run(new Workers(bindings)));
  }

  /** One run's workers, of which each thread needs one at a time. */
  private final class Workers {
    private final long[] bindings;
    private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();

    Workers(long[] bindings) {
      this.bindings = bindings;
    }

    void lend(Consumer<Worker> work) {
      Worker worker = Objects.requireNonNullElseGet(idle.poll(), () -> newWorker(bindings));
      work.accept(worker);
      idle.add(worker);
    }
  }

  private void run(Workers workers) {
    if (kernel.sinks().getFirst() instanceof Statement.Scatter scatter) {
      Chunks.of(rows.count, scatter.copies(), 1)
          .forEach((copy, from, to) -> workers.lend(worker -> runRows(worker, copy, from, to)));
    } else if (parts == 1 && !(kernel.sinks().getFirst() instanceof Statement.Least)) {
      Chunks.share(
          rows.count, work, (from, to) -> workers.lend(worker -> runRows(worker, 0, from, to)));
    } else {
      Object[][][] partial =
          new Object[Math.toIntExact(sweep().accumulators().length == 0 ? 0 : rows.count * parts)][]
              [];
      Chunks.share(
          rows.count * parts,
          work,
          (from, to) -> workers.lend(worker -> runParts(worker, from, to, partial)));
      if (!(kernel.sinks().getFirst() instanceof Statement.Least)) {
        workers.lend(worker -> join(worker, partial));
      }
    }
  }

  private void runRows(Worker worker, int part, long from, long to) {
    worker.part = part;
    for (long row = from; row < to; row++) {
      rows.place(worker, row);
      worker.run(body);
    }
  }

  private void runParts(Worker worker, long from, long to, Object[][][] partial) {
    Instructions.Loop sweep = sweep();
    for (long task = from; task < to; task++) {
      worker.part = (int) (task / rows.count);
      beginRow(worker, task % rows.count);
      if (kernel.sinks().getFirst() instanceof Statement.Least least) {
        TileSinks.clearLeast(
            least, startOf(least.keys(), worker), startOf(least.indices(), worker), worker.part);
      }
      sweep.sweep(worker, startOf(worker.part), startOf(worker.part + 1));
      if (partial.length > 0) {
        partial[(int) task] = new Object[sweep.accumulators().length][];
        for (int i = 0; i < sweep.accumulators().length; i++) {
          partial[(int) task][i] =
              worker.accumulators[sweep.accumulators()[i]].snapshot(lanesOf(i, worker));
        }
      }
    }
  }

  private long startOf(int part) {
    long count = sweep().walk().count;
    return count / parts * part + Math.min(part, count % parts);
  }

  private long startOf(Access access, Worker worker) {
    long address = worker.bindings[access.binding()];
    for (Axis axis : kernel.rows()) {
      address += worker.counters[axis.variable().id()] * access.step(axis);
    }
    return address;
  }

  private int lanesOf(int fold, Worker worker) {
    return translator.varies(kernel.sweeps().getFirst().folds().get(fold)) ? worker.lanes : 1;
  }

  private void beginRow(Worker worker, long row) {
    rows.place(worker, row);
    for (int i = 0; i < sweepAt; i++) {
      body[i].run(worker);
    }
  }

  /** Merges each row's parts in order, and runs what follows its sweep. */
  private void join(Worker worker, Object[][][] partial) {
    Instructions.Loop sweep = sweep();
    for (int row = 0; row < rows.count; row++) {
      beginRow(worker, row);
      sweep.sweep(worker, 0, 0);
      for (int i = 0; i < sweep.accumulators().length; i++) {
        int lanes = lanesOf(i, worker);
        for (long task = row; task < partial.length; task += rows.count) {
          worker.accumulators[sweep.accumulators()[i]].merge(partial[(int) task][i], lanes);
        }
      }
      worker.run(sweep.results());
      for (int i = sweepAt + 1; i < body.length; i++) {
        body[i].run(worker);
      }
    }
  }
}
