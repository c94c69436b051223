package dev.culebra.internal.formula.lower;

import dev.culebra.ElementKind;
import dev.culebra.internal.formula.graph.Op;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.schedule.Cluster;
import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A single element that a kernel computes. Values are compared by identity. */
public final class Value implements Statement {
  /** How a value comes about. */
  public sealed interface Action {}

  /** An {@code Op}, a literal or a source. */
  public record Compute(Operation operation) implements Action {}

  /** A number of the run, plus one of the plan. */
  public record Bound(int binding, long offset) implements Action {}

  public record Position(Index index) implements Action {}

  /** An operand, if it has one, is some further bytes. */
  public record Load(Access access) implements Action {}

  /**
   * A reduction over a loop, or with no counters over its operands. Each element has {@code arity}
   * of those.
   */
  public record Fold(Reducer reducer, List<Term.Variable> counters, int arity) implements Action {}

  /** The running fold of the first operand along the sweep, from the second. */
  public record Scan(Reducer reducer, Term.Variable counter) implements Action {}

  /** What a {@link Statement.Carry} holds before a step, which depends on some counters. */
  public record State(int number, long variables) implements Action {}

  public final Action action;
  public final ElementKind kind;
  public final List<Value> operands;

  /** Whether it needs what the step before left. */
  public final boolean isCarried;

  /** Higher than its operands'. */
  final int number;

  /** The bits of the counters that it depends on. */
  private final long variables;

  Value(int number, Action action, ElementKind kind, List<Value> operands) {
    this.number = number;
    this.action = action;
    this.kind = kind;
    this.operands = operands;
    long used =
        switch (action) {
          case Load load -> load.access.offset().variables();
          case Position position -> position.index.variables();
          case Scan scan -> scan.counter.bit();
          case State state -> state.variables;
          default -> 0;
        };
    boolean carried = action instanceof State;
    for (Value operand : operands) {
      used |= operand.variables;
      carried |= operand.isCarried;
    }
    isCarried = carried;
    variables = action instanceof Fold fold ? used & ~Cluster.bitsOf(fold.counters) : used;
  }

  public boolean dependsOn(long counters) {
    return (variables & counters) != 0;
  }

  int cost() {
    return switch (action) {
      case Compute(Op op) -> op.cost;
      case Scan _ -> 20;
      case Fold fold when fold.counters.isEmpty() ->
          operands.size() * (fold.reducer instanceof Reducer.Sum ? 8 : 1);
      default -> 1;
    };
  }

  public boolean is(Op op) {
    return action instanceof Compute compute && compute.operation == op;
  }

  /** {@return how a fold or a scan combines its elements} */
  public Reducer reducer() {
    return action instanceof Scan scan ? scan.reducer : ((Fold) action).reducer;
  }

  @Override
  public List<Value> reads() {
    return operands;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return number;
  }
}
