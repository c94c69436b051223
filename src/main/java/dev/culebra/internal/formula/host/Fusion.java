package dev.culebra.internal.formula.host;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.lower.Access;
import dev.culebra.internal.formula.lower.Axis;
import dev.culebra.internal.formula.lower.Kernel;
import dev.culebra.internal.formula.lower.Statement;
import dev.culebra.internal.formula.lower.Value;
import dev.culebra.internal.formula.schedule.Index;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel that waits for memory, as one loop. Tiles would take turns to read, compute and write,
 * which takes twice as long; but they have vector instructions, and need no compiling for each
 * formula. So this is only for a few cheap operations on many elements.
 */
final class Fusion {
  /** The lanes of a fused loop's turn, which need no tile. */
  static final int LANES = 1 << 14;

  private static final int MOST_VALUES = 16;

  /** The length of a tile that holds the loop's frame. */
  static final int FRAME = 4 * MOST_VALUES;

  /**
   * Lanes that are so far apart need a tile's lines to stay cached until their neighbours' turn.
   */
  private static final long LINE_BYTES = 64;

  private static final long LEAST_ELEMENTS = 1 << 20;

  /** Tiles are slow at sums of integers and at positions of extremes even in the cache. */
  private static final long LEAST_INTEGERS = 1 << 16;

  /** What each slot of the frame holds: a value, or the address of a load, at the first lane. */
  final List<Value> inputs = new ArrayList<>();

  private final Axis lane;

  private Fusion(Axis lane) {
    this.lane = lane;
  }

  /** {@return a fusion of all that differs between lanes, if it ends in one store or one fold} */
  static @Nullable Fusion of(Kernel kernel, @Nullable Axis lane) {
    boolean foldsIntegers =
        kernel.values().stream()
            .anyMatch(value -> value.action instanceof Value.Fold && value.kind.isIntegral());
    if (lane == null
        || lane.size() < LANES / 8
        || Axis.count(kernel.rows()) * Axis.count(kernel.elements())
            < (foldsIntegers ? LEAST_INTEGERS : LEAST_ELEMENTS)) {
      return null;
    }
    Fusion fusion = new Fusion(lane);
    List<Value> roots = fusion.rootsOf(kernel);
    List<Value> covered = kernel.values().stream().filter(fusion::covers).toList();
    // A fold of single elements is written out four times, and the JIT inlines only so much.
    boolean isRepeated = roots.size() == 1 && !kernel.loops().isEmpty();
    return !roots.isEmpty()
            && kernel.accesses().stream().allMatch(each -> Math.abs(each.step(lane)) < LINE_BYTES)
            && covered.size() <= MOST_VALUES
            && covered.stream().allMatch(Fusion::isCheap)
            && fusion.sizeOf(roots) <= MOST_VALUES / (isRepeated ? 2 : 1)
            && kernel.loads().stream().filter(fusion::covers).count() <= (isRepeated ? 2 : 4)
        ? fusion
        : null;
  }

  private List<Value> rootsOf(Kernel kernel) {
    List<Statement.Loop> loops = kernel.loops();
    if (!kernel.scans().isEmpty()
        || !kernel.sinks().stream().allMatch(Statement.Store.class::isInstance)) {
      return List.of();
    } else if (loops.isEmpty()) {
      return kernel.sinks().size() == 1 ? kernel.sinks().getFirst().reads() : List.of();
    }
    Statement.Loop loop = loops.getFirst();
    return loops.size() == 1
            && loop.axes().contains(lane)
            && loop.body().stream().allMatch(Value.class::isInstance)
            && loop.folds().size() == 1
            && !(loop.folds().getFirst().reducer() instanceof Reducer.Custom)
            && isCheapFold(loop.folds().getFirst())
        ? loop.folds().getFirst().operands
        : List.of();
  }

  boolean covers(Value value) {
    return value.dependsOn(lane.variable().bit());
  }

  private static boolean isCheap(Value value) {
    return switch (value.action) {
      case Value.Load _ -> value.operands.isEmpty();
      case Value.Position _ -> true;
      case Value.Compute(Op op) -> isCheap(op, value.kind);
      default -> false;
    };
  }

  private static boolean isCheapFold(Value fold) {
    return !(fold.reducer() instanceof Reducer.Builtin(Op op)) || isCheap(op, fold.kind);
  }

  /** Java's minimum of floats takes several instructions, which a vector shares among eight. */
  private static boolean isCheap(Op op, ElementKind kind) {
    return op.cost == 1 && !(kind == ElementKind.F32 && (op == Op.MIN || op == Op.MAX));
  }

  /** The JIT inlines a value once for each use. */
  private int sizeOf(List<Value> values) {
    return values.stream().filter(this::covers).mapToInt(value -> 1 + sizeOf(value.operands)).sum();
  }

  FusedLoop loopOf(Statement.Store store) {
    return loopOf(store.reads(), store.access().step(lane), null);
  }

  FusedLoop loopOf(Value fold) {
    return loopOf(fold.operands, 0, fold.reducer());
  }

  private FusedLoop loopOf(List<Value> roots, long step, @Nullable Reducer reducer) {
    List<FusedLoop.Tree> terms = roots.stream().map(this::treeOf).toList();
    return FusedLoop.of(
        new FusedLoop.Form(
            inputs.stream().map(this::inputOf).toList(),
            terms,
            roots.getFirst().kind,
            step,
            reducer));
  }

  private FusedLoop.Tree treeOf(Value value) {
    if (covers(value) && value.action instanceof Value.Compute(Op op)) {
      return new FusedLoop.Apply(
          op,
          value.operands.getFirst().kind,
          value.kind,
          value.operands.stream().map(this::treeOf).toList());
    }
    if (!inputs.contains(value)) {
      inputs.add(value);
    }
    return new FusedLoop.Leaf(inputs.indexOf(value));
  }

  private FusedLoop.Input inputOf(Value value) {
    return switch (value.action) {
      case Value.Load(Access access) when covers(value) ->
          new FusedLoop.Input(access.step(lane), value.kind);
      case Value.Position(Index index) -> new FusedLoop.Input(index.factor(lane.variable()), null);
      default -> new FusedLoop.Input(0, null);
    };
  }
}
