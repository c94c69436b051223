package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Code;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.expr.Op;
import dev.culebra.internal.expr.Program;
import dev.culebra.internal.gpu.KernelSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * What decides a pass's kernel. No size is among it, so that a new one seldom compiles.
 *
 * @param pack how many neighbours a thread takes at once
 * @param packsRows whether those are rows, and not a row's elements
 */
record PassSource(
    Code code,
    int rank,
    int rowRank,
    int pack,
    boolean packsRows,
    List<Slot> slots,
    List<Fold> folds,
    List<Sink> sinks)
    implements KernelSource {
  static final int THREADS = 256;
  private static final int PACK = 4;

  /** So much in flight for each thread fills the memory's bandwidth. */
  private static final int BYTES_IN_FLIGHT = 64;

  /** Longer code hides the memory's delay by itself, and would be slow to compile several times. */
  private static final int MOST_UNROLLED_STEPS = 128;

  /** The axes along which it moves, as bits; and whether one instruction can move a pack. */
  record Slot(ElementKind kind, int moves, boolean packed) {}

  record Fold(int value, Code operator, int round) {}

  /** A {@link Pass.Sink}, with positions of steps in place of nodes. */
  sealed interface Sink {
    List<Integer> steps();
  }

  record Store(List<Integer> steps, int slot, boolean perRow) implements Sink {}

  record Scatter(List<Integer> steps, Op op) implements Sink {}

  record Least(List<Integer> steps, int perLane, int keySlot, int indexSlot) implements Sink {}

  record Bound(PassSource source, Program program) {}

  static int pack(Space space, boolean ofRows) {
    return space.sizes()[(ofRows ? space.rowRank() : space.sizes().length) - 1] % PACK == 0
        ? PACK
        : 1;
  }

  /** A map of narrow elements takes more at once, since an instruction can move 16 bytes. */
  private static int pack(Pass pass, boolean ofRows) {
    Space space = pass.space();
    boolean narrow =
        pass.isElementwise()
            && space.sizes()[space.sizes().length - 1] % (2 * PACK) == 0
            && space.slots().stream().allMatch(slot -> slot.kind().byteSize() <= 2);
    return narrow ? 2 * PACK : pack(space, ofRows);
  }

  static Bound of(Pass pass) {
    Space space = pass.space();
    List<Node> roots = new ArrayList<>();
    pass.folds().forEach(fold -> roots.add(fold.value()));
    pass.sinks().forEach(sink -> roots.addAll(sink.nodes()));
    Program.Joint joint = Program.ofAll(roots);
    Function<Node, Integer> step = node -> Objects.requireNonNull(joint.positions().get(node));
    boolean packsRows = space.rowsAreNearer() && !pass.folds().isEmpty();
    int axis = (packsRows ? space.rowRank() : space.sizes().length) - 1;
    int pack = pack(pass, packsRows);
    List<Slot> slots = new ArrayList<>();
    space.slots().forEach(slot -> slots.add(describe(slot, axis, pack)));
    List<Fold> folds = new ArrayList<>();
    for (Pass.Fold fold : pass.folds()) {
      folds.add(new Fold(step.apply(fold.value()), fold.reducer().operator().code(), fold.round()));
    }
    List<Sink> sinks = new ArrayList<>();
    for (Pass.Sink sink : pass.sinks()) {
      List<Integer> steps = sink.nodes().stream().map(step).toList();
      sinks.add(
          switch (sink) {
            case Pass.Store store -> new Store(steps, store.slot(), store.perRow());
            case Pass.Scatter scatter -> new Scatter(steps, scatter.op());
            case Pass.Least least ->
                new Least(steps, Math.ceilDiv(least.k(), 32), least.keySlot(), least.indexSlot());
          });
    }
    Code code = joint.program().code();
    return new Bound(
        new PassSource(
            code, space.sizes().length, space.rowRank(), pack, packsRows, slots, folds, sinks),
        joint.program());
  }

  private static Slot describe(Space.Slot slot, int packedAxis, int pack) {
    int width = slot.weight() == 0 ? 1 : slot.kind().byteSize();
    int moves = 0;
    long offsets = slot.first();
    for (int axis = 0; axis < slot.steps().length; axis++) {
      moves |= slot.steps()[axis] == 0 ? 0 : 1 << axis;
      offsets |= axis == packedAxis ? 0 : slot.steps()[axis];
    }
    boolean packed = slot.steps()[packedAxis] == width && offsets % Math.min(16, pack * width) == 0;
    return new Slot(slot.kind(), moves, packed);
  }

  int packedAxis() {
    return (packsRows ? rowRank : rank) - 1;
  }

  /** {@return how many packs a thread loads before it uses one} */
  int inFlight() {
    int streamed = 0;
    int held = 0;
    int elementAxes = (1 << rank) - (1 << rowRank);
    for (Code.Step step : code.steps()) {
      if (step.op() == Op.LOAD) {
        // What is broadcast comes from the cache, but takes registers all the same.
        int moves = slots.get(step.slot()).moves & elementAxes;
        streamed += moves == elementAxes ? step.kind().byteSize() * pack : 0;
        held += moves != 0 ? step.kind().byteSize() * pack : 0;
      }
    }
    int most = Math.clamp(MOST_UNROLLED_STEPS / (code.steps().size() * pack / 2 + 1), 1, 8);
    return Math.clamp(BYTES_IN_FLIGHT / Math.max(8, Math.max(streamed, held / 2)), 1, most);
  }

  @Override
  public String name() {
    return "a pass over arrays";
  }

  @Override
  public boolean contracts() {
    return false;
  }

  @Override
  public String text() {
    return new PassText(this).write();
  }
}
