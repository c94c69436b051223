package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.element.Elements;
import dev.culebra.internal.expr.Code;
import dev.culebra.internal.expr.Evaluator;
import dev.culebra.internal.expr.Loops;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.view.Memory;
import dev.culebra.internal.view.Strided;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * One thread's work on a pass. Each value has a compiled loop, over runs that stay in the cache.
 */
final class HostRows {
  private static final int RUN = 1024;
  private static final int LONE_RUN = 1 << 16;
  private static final int MOST_INPUTS = 3;

  /** A value's loops, the loads that are their inputs, and loops that copy it from a buffer. */
  record Compiled(Program program, List<Code.Step> inputs, Loops loops, Loops copier) {
    /** The JIT makes tighter loops over contiguous inputs than over loads. */
    static Compiled of(Node value, Space space, Program operator) {
      Program plain = Program.of(value);
      List<Code.Step> inputs =
          plain.code().steps().stream()
              .filter(step -> step.op() == Op.LOAD && space.isContiguous(step.slot()))
              .distinct()
              .limit(MOST_INPUTS)
              .toList();
      Program program = plain.withInputs(inputs);
      return new Compiled(
          program, inputs, Loops.of(program, operator), Loops.of(Program.identity(value.kind())));
    }
  }

  private final Pass pass;
  private final Space space;
  private final int last;
  private final Map<Object, Value> values = new HashMap<>();
  private final int rounds;
  private final int run;
  private final boolean storesElements;
  private final long[] rowStarts;
  private final long[] runStarts;
  private final long[] folded;
  private final long[][] operatorFrames;

  /** {@return the code of each fold, and of each node of a sink} */
  static Map<Object, Compiled> compile(Pass pass) {
    Map<Object, Compiled> code = new HashMap<>();
    for (Pass.Sink sink : pass.sinks()) {
      for (Node node : sink.nodes()) {
        code.put(node, Compiled.of(node, pass.space(), Program.identity(node.kind())));
      }
    }
    for (Pass.Fold fold : pass.folds()) {
      code.put(fold, Compiled.of(fold.value(), pass.space(), fold.reducer().operator()));
    }
    return code;
  }

  HostRows(Pass pass, Map<Object, Compiled> code, Arena arena) {
    this.pass = pass;
    space = pass.space();
    rounds = pass.rounds();
    storesElements =
        pass.sinks().stream().anyMatch(sink -> sink instanceof Pass.Store store && !store.perRow());
    // One value at a time needs no buffer, and shares its inputs with no other.
    boolean alone =
        pass.folds().size() == rounds
            && pass.sinks().size() == 1
            && pass.sinks().getFirst() instanceof Pass.Store;
    run = alone ? LONE_RUN : RUN;
    last = space.sizes().length - 1;
    rowStarts = new long[space.slots().size()];
    runStarts = new long[space.slots().size()];
    folded = new long[pass.folds().size()];
    operatorFrames =
        pass.folds().stream()
            .map(fold -> Evaluator.newFrame(fold.reducer().operator()))
            .toArray(long[][]::new);
    code.forEach((node, compiled) -> values.put(node, new Value(compiled, arena)));
  }

  /** Does the elements of a row from {@code from} to before {@code to}. */
  void run(long row, long part, long from, long to) {
    Arrays.setAll(rowStarts, slot -> space.slots().get(slot).first());
    move(rowStarts, row, 0, space.rowRank());
    Arrays.setAll(folded, i -> pass.folds().get(i).reducer().identity());
    for (int round = 0; round < rounds; round++) {
      int now = round;
      forEachRun(from, to, count -> fold(now, count));
    }
    if (pass.sinks().getFirst() instanceof Pass.Least least) {
      keepLeast(least, part, from, to);
    } else if (pass.sinks().getFirst() instanceof Pass.Scatter) {
      forEachRun(
          from,
          to,
          count -> pass.sinks().forEach(sink -> scatter((Pass.Scatter) sink, part, count)));
    } else {
      if (storesElements) {
        forEachRun(from, to, count -> store(false, 0, count));
      }
      forEachRun(0, 1, count -> store(true, part, count));
    }
  }

  /** Adds the steps to a position that counts row by row over some axes. */
  private void move(long[] starts, long position, int firstAxis, int endAxis) {
    long rest = position;
    for (int axis = endAxis - 1; axis >= firstAxis && rest > 0; axis--) {
      long index = rest % space.sizes()[axis];
      rest /= space.sizes()[axis];
      for (int slot = 0; slot < starts.length; slot++) {
        starts[slot] += index * space.slots().get(slot).steps()[axis];
      }
    }
  }

  private void forEachRun(long from, long to, IntConsumer work) {
    long line = space.sizes()[last];
    for (long at = from; at < to; ) {
      int count = (int) Math.min(Math.min(to - at, line - at % line), run);
      System.arraycopy(rowStarts, 0, runStarts, 0, runStarts.length);
      move(runStarts, at, space.rowRank(), last + 1);
      work.accept(count);
      at += count;
    }
  }

  private Value value(Object node) {
    return Objects.requireNonNull(values.get(node)).aimed();
  }

  private void fold(int round, int count) {
    for (int i = 0; i < folded.length; i++) {
      Pass.Fold fold = pass.folds().get(i);
      if (fold.round() == round) {
        Value value = value(fold);
        long part = value.code.loops.fold(value.inputs, 0, count, value.frame, operatorFrames[i]);
        folded[i] = value.code.loops.combine(folded[i], part, operatorFrames[i]);
      }
    }
  }

  /**
   * With several outputs, one may be another's input, so all are computed before any is written.
   */
  private void store(boolean perRow, long part, int count) {
    boolean direct = pass.sinks().size() == 1;
    for (Pass.Sink sink : pass.sinks()) {
      if (sink instanceof Pass.Store store && store.perRow() == perRow) {
        Value value = value(store.value());
        value.into(direct ? target(store, part, count) : value.buffer, count);
      }
    }
    for (Pass.Sink sink : pass.sinks()) {
      if (!direct && sink instanceof Pass.Store store && store.perRow() == perRow) {
        Value value = Objects.requireNonNull(values.get(store.value()));
        value.code.copier.map(
            new Strided[] {value.buffer}, 0, count, value.frame, target(store, part, count));
      }
    }
  }

  private Strided target(Pass.Store store, long part, int count) {
    Space.Slot slot = space.slots().get(store.slot());
    long address = runStarts[store.slot()] + part * store.partStep();
    return Strided.vector(slot.kind(), address, count, slot.steps()[last] / slot.kind().byteSize());
  }

  private void scatter(Pass.Scatter sink, long part, int count) {
    Strided given = value(sink.value()).buffered(count);
    Strided indices = value(sink.index()).buffered(count);
    long cells = sink.address() + part * sink.cells() * Long.BYTES;
    boolean reals = given.kind() == ElementKind.F64;
    for (int i = 0; i < count; i++) {
      long index = Memory.load(ElementKind.I64, indices.address() + (long) i * Long.BYTES);
      if (Long.compareUnsigned(index, sink.cells()) < 0) {
        long at = cells + index * Long.BYTES;
        long a = Memory.load(ElementKind.I64, at);
        long b = Memory.load(ElementKind.I64, given.address() + (long) i * Long.BYTES);
        Memory.store(
            ElementKind.I64,
            at,
            reals
                ? Double.doubleToRawLongBits(
                    Double.longBitsToDouble(a) + Double.longBitsToDouble(b))
                : sink.op() == Op.ADD
                    ? a + b
                    : sink.op() == Op.MIN ? Math.min(a, b) : Math.max(a, b));
      }
    }
  }

  private void keepLeast(Pass.Least sink, long part, long from, long to) {
    int k = sink.k();
    ElementKind kind = sink.value().kind();
    long[] keys = new long[k];
    long[] indices = new long[k];
    Arrays.fill(keys, Elements.greatest(kind));
    Arrays.fill(indices, Long.MAX_VALUE);
    forEachRun(
        from,
        to,
        count -> {
          Strided newKeys = value(sink.value()).buffered(count);
          Strided newIndices = value(sink.index()).buffered(count);
          for (int i = 0; i < count; i++) {
            long key = Memory.get(newKeys, i);
            if (key <= keys[k - 1]) {
              insert(keys, indices, key, Memory.get(newIndices, i));
            }
          }
        });
    for (int i = 0; i < k; i++) {
      Memory.store(kind, rowStarts[sink.keySlot()] + (part * k + i) * kind.byteSize(), keys[i]);
      Memory.store(
          ElementKind.I64, rowStarts[sink.indexSlot()] + (part * k + i) * Long.BYTES, indices[i]);
    }
  }

  private static void insert(long[] keys, long[] indices, long key, long index) {
    int place = keys.length;
    while (place > 0
        && (key < keys[place - 1] || (key == keys[place - 1] && index < indices[place - 1]))) {
      place--;
    }
    if (place < keys.length) {
      System.arraycopy(keys, place, keys, place + 1, keys.length - 1 - place);
      System.arraycopy(indices, place, indices, place + 1, keys.length - 1 - place);
      keys[place] = key;
      indices[place] = index;
    }
  }

  /** A value, with this thread's frame and buffer for it. */
  private final class Value {
    final Compiled code;
    final long[] frame;
    final Strided buffer;
    final Strided[] inputs;

    Value(Compiled code, Arena arena) {
      this.code = code;
      inputs = new Strided[code.inputs.size()];
      frame = Evaluator.newFrame(code.program, Math.max(rowStarts.length, folded.length));
      long length = Math.min(RUN, space.length());
      long address = arena.allocate(length * Long.BYTES, Long.BYTES).address();
      buffer = Strided.vector(code.program.code().result().kind(), address, length, 1);
    }

    /** {@return this, at the start of the present run} */
    Value aimed() {
      for (int i = 0; i < inputs.length; i++) {
        Code.Step load = code.inputs.get(i);
        inputs[i] = Strided.vector(load.kind(), runStarts[load.slot()], run, 1);
      }
      for (int slot = 0; slot < runStarts.length; slot++) {
        Evaluator.point(
            code.program, frame, slot, runStarts[slot], space.slots().get(slot).steps()[last]);
      }
      for (int i = 0; i < folded.length; i++) {
        Evaluator.setFolded(code.program, frame, i, folded[i]);
      }
      return this;
    }

    void into(Strided target, int count) {
      code.loops.map(inputs, 0, count, frame, target);
    }

    Strided buffered(int count) {
      into(buffer, count);
      return buffer;
    }
  }
}
