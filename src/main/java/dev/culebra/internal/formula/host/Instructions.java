package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.formula.scalar.Arithmetic;
import dev.culebra.internal.formula.scalar.Vectorised;
import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Term;
import dev.culebra.internal.formula.simplify.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates a kernel's statements. A value that is the same in all lanes is computed in the first,
 * and then copied to the others if they are read.
 */
final class Instructions {
  /** Some tiles of doubles fit in the nearest cache together. */
  private static final int TILE = 512;

  final Registers registers = new Registers();

  final List<Function<long[], Accumulator>> accumulators = new ArrayList<>();

  private final @Nullable Axis lane;
  private final long laneBit;
  private final @Nullable Fusion fusion;

  /** How far a walk moves along the lanes' axis, and how long a tile is. */
  final int lanes;

  final int tile;
  private final Set<Value> spread = new HashSet<>();
  private final Set<Value> fixed = new HashSet<>();
  private final List<Axis> open = new ArrayList<>();

  /** The accumulators of the present sweep's scans, and the tile of each state that is carried. */
  private final List<Integer> scans = new ArrayList<>();

  private final Map<Integer, Integer> states = new HashMap<>();

  /** A loop, in the steps that a row's parts can take apart. */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  record Loop(
      Walk walk,
      boolean isSweep,
      int[] accumulators,
      Worker.Instruction[] body,
      Worker.Instruction[] results)
      implements Worker.Instruction {
    void sweep(Worker worker, long from, long to) {
      for (int accumulator : accumulators) {
        worker.accumulators[accumulator].isStarted = false;
      }
      for (long position = from; position < to; position++) {
        walk.place(worker, position);
        worker.run(body);
      }
    }

    @Override
    public void run(Worker worker) {
      sweep(worker, 0, walk.count);
      worker.run(results);
    }
  }

  Instructions(Kernel kernel, List<Axis> rows, @Nullable Axis lane) {
    this.lane = lane;
    this.laneBit = lane == null ? 0 : lane.variable().bit();
    fusion = Fusion.of(kernel, lane);
    lanes = lane == null ? 1 : (int) Math.min(fusion == null ? TILE : Fusion.LANES, lane.size());
    tile = fusion == null ? lanes : Fusion.FRAME;
    open.addAll(rows);
    for (Value value : kernel.values()) {
      if (value.dependsOn(laneBit) || value.action instanceof Value.Fold) {
        int read = value.operands.size() - (readsLastOnce(value) ? 1 : 0);
        spread.addAll(value.operands.subList(0, read));
      }
    }
    kernel.sinks().stream()
        .filter(
            sink ->
                !(sink instanceof Statement.Store store)
                    || (store.access().offset().variables() & laneBit) != 0)
        .forEach(sink -> spread.addAll(sink.reads()));
  }

  /** {@return whether a value needs only the first lane of its last operand} */
  private boolean readsLastOnce(Value value) {
    return !value.operands.isEmpty()
        && !varies(value.operands.getLast())
        && (value.action instanceof Value.Load
            || value.is(Op.SHIFT_LEFT)
            || value.is(Op.SHIFT_RIGHT)
            || value.is(Op.SHIFT_RIGHT_UNSIGNED));
  }

  /** {@return what a worker runs once: the constants, which keep their tiles} */
  Worker.Instruction[] prologue(Kernel kernel) {
    kernel.values().stream()
        .filter(
            value ->
                value.action instanceof Value.Bound
                    || value.action instanceof Value.Compute(Operation.Literal _))
        .forEach(fixed::add);
    return kernel.values().stream()
        .filter(fixed::contains)
        .map(value -> constant(value, registers.take(value)))
        .toArray(Worker.Instruction[]::new);
  }

  private Worker.Instruction constant(Value value, int register) {
    TileLoops loops = TileLoops.of(value.kind);
    Value.Bound bound =
        value.action instanceof Value.Compute(Operation.Literal literal)
            ? new Value.Bound(Graph.ZERO, literal.bits())
            : (Value.Bound) value.action;
    return w -> loops.fill(w.tiles[register], w.bindings[bound.binding()] + bound.offset(), tile);
  }

  /**
   * {@return a scope's statements, and after them what {@code end} makes, which reads some values}
   */
  List<Worker.Instruction> block(
      List<Statement> body, List<Value> results, Consumer<List<Worker.Instruction>> end) {
    Map<Value, Integer> lastReads = new HashMap<>();
    for (int i = 0; i < body.size(); i++) {
      for (Value value : body.get(i).reads()) {
        lastReads.put(value, i);
      }
    }
    results.forEach(value -> lastReads.put(value, body.size()));
    Map<Integer, List<Value>> ending = new HashMap<>();
    List<Worker.Instruction> code = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      List<Value> made =
          switch (body.get(i)) {
            case Value value when fixed.contains(value) || (fusion != null && varies(value)) ->
                List.of();
            case Value value -> {
              code.add(value(value, registers.take(value)));
              spreadIfRead(value, code);
              yield List.of(value);
            }
            case Statement.Loop loop -> {
              addLoop(loop, code);
              yield loop.folds();
            }
            case Statement.Sink sink -> {
              code.add(sink(sink));
              yield List.of();
            }
          };
      // A fused loop reads its inputs later than the values that it stands for would.
      for (Value value : fusion == null ? made : List.<Value>of()) {
        ending.computeIfAbsent(lastReads.getOrDefault(value, i), _ -> new ArrayList<>()).add(value);
      }
      ending.getOrDefault(i, List.of()).forEach(registers::release);
    }
    end.accept(code);
    ending.getOrDefault(body.size(), List.of()).forEach(registers::release);
    return code;
  }

  boolean varies(Value value) {
    return value.dependsOn(laneBit);
  }

  private void spreadIfRead(Value value, List<Worker.Instruction> code) {
    if (fusion == null && !value.dependsOn(laneBit) && spread.contains(value)) {
      TileLoops loops = TileLoops.of(value.kind);
      int register = registers.of(value);
      code.add(w -> loops.fill(w.tiles[register], loops.get(w.tiles[register], 0), tile));
    }
  }

  private Worker.Instruction value(Value value, int to) {
    boolean varies = value.dependsOn(laneBit);
    int[] from = value.operands.stream().mapToInt(registers::of).toArray();
    return switch (value.action) {
      case Value.Compute compute ->
          compute(value, Arithmetic.requireOp(compute.operation()), from, to);
      case Value.Position position -> {
        Address first = address(Graph.ZERO, position.index());
        yield w -> count((long[]) w.tiles[to], first.of(w), first.laneStep(), varies ? w.lanes : 1);
      }
      case Value.Load load -> {
        TileLoops loops = TileLoops.of(value.kind);
        Address at = address(load.access().binding(), load.access().offset());
        yield from.length == 0 || readsLastOnce(value)
            ? w ->
                loops.load(
                    at.of(w) + (from.length == 0 ? 0 : ((long[]) w.tiles[from[0]])[0]),
                    at.laneStep(),
                    w.tiles[to],
                    varies ? w.lanes : 1)
            : w ->
                loops.gather(
                    at.of(w),
                    at.laneStep(),
                    (long[]) w.tiles[from[0]],
                    w.tiles[to],
                    varies ? w.lanes : 1);
      }
      case Value.Fold fold -> {
        int own = accumulator(value);
        yield w -> {
          Accumulator accumulator = w.accumulators[own];
          accumulator.isStarted = false;
          for (int i = 0; i < from.length; i += fold.arity()) {
            accumulator.addToEach(
                w.tiles[from[i]], w.tiles[from[i + fold.arity() - 1]], varies ? w.lanes : 1);
          }
          accumulator.write(w.tiles[to], varies ? w.lanes : 1);
        };
      }
      case Value.Scan scan -> scan(value, scan.counter().bit() == laneBit, from, to);
      case Value.State state -> copy(Objects.requireNonNull(states.get(state.number())), to);
      case Value.Bound _ -> constant(value, to);
    };
  }

  private Worker.Instruction compute(Value value, Op op, int[] from, int to) {
    boolean varies = varies(value);
    int a = from[0];
    int b = from[Math.min(1, from.length - 1)];
    int c = from[from.length - 1];
    List<ElementKind> kinds = value.operands.stream().map(operand -> operand.kind).toList();
    if (Vectorised.has(op, kinds.getFirst(), value.kind)) {
      return w ->
          w.vectorised.map(
              op, w.tiles[a], w.tiles[b], w.tiles[c], w.tiles[to], varies ? w.lanes : 1);
    }
    TileLoops loops = TileLoops.of(op, kinds, value.kind, readsLastOnce(value));
    return w -> loops.map(w.tiles[a], w.tiles[b], w.tiles[c], w.tiles[to], varies ? w.lanes : 1);
  }

  private Worker.Instruction scan(Value value, boolean acrossLanes, int[] from, int to) {
    int own = accumulator(value);
    scans.add(own);
    boolean isEach = value.dependsOn(laneBit) && !acrossLanes;
    return w -> {
      Accumulator accumulator = w.accumulators[own];
      int count = isEach ? w.lanes : 1;
      if (!accumulator.isStarted) {
        accumulator.addToEach(w.tiles[from[1]], w.tiles[from[1]], count);
      }
      if (acrossLanes) {
        accumulator.scan(w.tiles[from[0]], w.tiles[to], w.lanes);
      } else {
        accumulator.addToEach(w.tiles[from[0]], w.tiles[from[0]], count);
        accumulator.write(w.tiles[to], count);
      }
    };
  }

  private static Worker.Instruction copy(int from, int to) {
    return w -> System.arraycopy(w.tiles[from], 0, w.tiles[to], 0, w.lanes);
  }

  /** A loop, with any states that it carries set before it and stored after it. */
  private void addLoop(Statement.Loop loop, List<Worker.Instruction> code) {
    List<Worker.Instruction> after = new ArrayList<>();
    for (Statement statement : loop.body()) {
      if (statement instanceof Statement.Carry carry) {
        int state = registers.reserve(carry.next().kind);
        states.put(carry.number(), state);
        code.add(copy(registers.of(carry.initial()), state));
        if (carry.last() != null) {
          after.add(store(state, carry.last()));
        }
      }
    }
    code.add(loop(loop));
    code.addAll(after);
  }

  private Worker.Instruction store(int from, Access access) {
    TileLoops loops = TileLoops.of(access.kind());
    Address at = address(access.binding(), access.offset());
    return w ->
        loops.store(w.tiles[from], at.of(w), at.laneStep(), at.laneStep() == 0 ? 1 : w.lanes);
  }

  private static void count(long[] tile, long first, long step, int count) {
    for (int i = 0; i < count; i++) {
      tile[i] = first + i * step;
    }
  }

  private int accumulator(Value fold) {
    accumulators.add(
        bindings -> Accumulator.of(fold.reducer(), fold.operands.getFirst().kind, tile, bindings));
    return accumulators.size() - 1;
  }

  private Loop loop(Statement.Loop loop) {
    boolean hasLanes = lane != null && loop.axes().contains(lane);
    int[] own = loop.folds().stream().mapToInt(this::accumulator).toArray();
    open.addAll(loop.axes());
    List<Worker.Instruction> body =
        block(
            loop.body(),
            loop.folds().stream().flatMap(fold -> fold.operands.stream()).toList(),
            code -> {
              for (int i = 0; i < own.length; i++) {
                code.add(addition(loop.folds().get(i), own[i], hasLanes));
              }
            });
    open.removeAll(loop.axes());
    List<Worker.Instruction> results = new ArrayList<>();
    for (int i = 0; i < own.length; i++) {
      int accumulator = own[i];
      int to = registers.take(loop.folds().get(i));
      boolean varies = loop.folds().get(i).dependsOn(laneBit);
      results.add(w -> w.accumulators[accumulator].write(w.tiles[to], varies ? w.lanes : 1));
      spreadIfRead(loop.folds().get(i), results);
    }
    List<Integer> ended = loop.isSweep() ? List.copyOf(scans) : List.of();
    scans.removeAll(ended);
    return new Loop(
        new Walk(loop.axes(), lane, lanes),
        loop.isSweep(),
        IntStream.concat(IntStream.of(own), ended.stream().mapToInt(Integer::intValue)).toArray(),
        body.toArray(Worker.Instruction[]::new),
        results.toArray(Worker.Instruction[]::new));
  }

  private Worker.Instruction addition(Value fold, int accumulator, boolean acrossLanes) {
    if (fusion != null) {
      return fusedAddition(fusion, fold, accumulator);
    }
    int first = registers.of(fold.operands.getFirst());
    int second = registers.of(fold.operands.getLast());
    boolean varies = fold.dependsOn(laneBit);
    return acrossLanes
        ? w -> w.accumulators[accumulator].addToOne(w.tiles[first], w.tiles[second], w.lanes)
        : w ->
            w.accumulators[accumulator].addToEach(
                w.tiles[first], w.tiles[second], varies ? w.lanes : 1);
  }

  /** The accumulator is given the fold of the lanes, as if it were an element. */
  private Worker.Instruction fusedAddition(Fusion fusion, Value fold, int accumulator) {
    FusedLoop loop = fusion.loopOf(fold);
    Function<Worker, long[]> frame = frame(fusion);
    boolean isPair = fold.reducer() instanceof Reducer.FirstLeast;
    int first = registers.reserve(fold.kind);
    int second = registers.reserve(fold.kind);
    TileLoops loops = TileLoops.of(fold.kind);
    return w -> {
      if (fold.reducer() instanceof Reducer.Sum) {
        double[] parts = loop.sum(frame.apply(w), w.lanes);
        w.accumulators[accumulator].addToOne(parts, parts, parts.length);
        return;
      } else if (isPair) {
        loop.findLeast(frame.apply(w), w.lanes, (long[]) w.tiles[first], (long[]) w.tiles[second]);
      } else {
        loops.fill(w.tiles[first], loop.fold(frame.apply(w), w.lanes), 1);
      }
      w.accumulators[accumulator].addToOne(w.tiles[first], w.tiles[second], 1);
    };
  }

  private Function<Worker, long[]> frame(Fusion fusion) {
    List<ToLongFunction<Worker>> inputs = fusion.inputs.stream().map(this::firstLane).toList();
    int register = registers.reserve(ElementKind.I64);
    return w -> {
      long[] frame = (long[]) w.tiles[register];
      for (int i = 0; i < inputs.size(); i++) {
        frame[i] = inputs.get(i).applyAsLong(w);
      }
      return frame;
    };
  }

  private ToLongFunction<Worker> firstLane(Value input) {
    if (input.action instanceof Value.Position(Index index)) {
      return address(Graph.ZERO, index)::of;
    } else if (varies(input) && input.action instanceof Value.Load(Access access)) {
      return address(access.binding(), access.offset())::of;
    }
    TileLoops loops = TileLoops.of(input.kind);
    int register = registers.of(input);
    return w -> loops.get(w.tiles[register], 0);
  }

  private Worker.Instruction sink(Statement.Sink sink) {
    if (fusion != null
        && sink instanceof Statement.Store store
        && (store.access().offset().variables() & laneBit) != 0) {
      FusedLoop loop = fusion.loopOf(store);
      Function<Worker, long[]> frame = frame(fusion);
      Address at = address(store.access().binding(), store.access().offset());
      return w -> loop.store(frame.apply(w), at.of(w), w.lanes);
    }
    int first = registers.of(sink.reads().getFirst());
    int second = registers.of(sink.reads().getLast());
    return switch (sink) {
      case Statement.Store store -> store(first, store.access());
      case Statement.Carry carry ->
          copy(second, Objects.requireNonNull(states.get(carry.number())));
      case Statement.Scatter scatter -> {
        Arithmetic.Body combine =
            Arithmetic.of(scatter.op(), scatter.value().kind, scatter.value().kind);
        yield w ->
            TileSinks.scatter(
                scatter,
                combine,
                w.bindings[scatter.binding()] + w.part * scatter.cells() * Long.BYTES,
                w.tiles[first],
                (long[]) w.tiles[second],
                w.lanes);
      }
      case Statement.Least least -> {
        Address keys = address(least.keys().binding(), least.keys().offset());
        Address indices = address(least.indices().binding(), least.indices().offset());
        yield w ->
            TileSinks.keepLeast(
                least,
                keys.of(w),
                indices.of(w),
                w.part,
                w.tiles[first],
                (long[]) w.tiles[second],
                w.lanes);
      }
    };
  }

  private Address address(int binding, Index index) {
    List<Axis> moving = open.stream().filter(axis -> index.factor(axis.variable()) != 0).toList();
    return new Address(
        binding,
        index.constant() + index.factor(Term.UNROLLED),
        moving.stream().mapToInt(axis -> axis.variable().id()).toArray(),
        moving.stream().mapToLong(axis -> index.factor(axis.variable())).toArray(),
        lane == null ? 0 : index.factor(lane.variable()));
  }

  /** An address or a number, at a tile's first lane. */
  @SuppressWarnings("ArrayRecordComponent") // never changed or compared
  record Address(int binding, long constant, int[] counters, long[] steps, long laneStep) {
    long of(Worker worker) {
      long sum = worker.bindings[binding] + constant;
      for (int i = 0; i < counters.length; i++) {
        sum += worker.counters[counters[i]] * steps[i];
      }
      return sum;
    }
  }
}
