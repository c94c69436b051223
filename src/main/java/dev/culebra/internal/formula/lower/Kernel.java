package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.graph.Reducer;
import dev.culebra.internal.formula.simplify.Graph;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One trip over memory. Its body runs for each row, and the axes are ordered with those nearest in
 * memory last.
 *
 * @param elements what its sweeps run over; a map has none
 * @param rowsAreNearer whether neighbouring rows lie closer together than a row's elements do
 * @param values all that the body computes, each after its operands
 */
public record Kernel(
    List<Axis> rows,
    List<Axis> elements,
    boolean rowsAreNearer,
    List<Statement> body,
    List<Value> values,
    List<Statement.Sink> sinks)
    implements Plan.Step {
  /** {@return its loops, at any depth} */
  public List<Statement.Loop> loops() {
    return loopsIn(body).toList();
  }

  private static Stream<Statement.Loop> loopsIn(List<Statement> scope) {
    return scope.stream()
        .flatMap(
            statement ->
                statement instanceof Statement.Loop loop
                    ? Stream.concat(Stream.of(loop), loopsIn(loop.body()))
                    : Stream.empty());
  }

  public List<Statement.Loop> sweeps() {
    return loopsIn(body).filter(Statement.Loop::isSweep).toList();
  }

  /** {@return whether a thread runs any loop on its own} */
  public boolean hasInnerLoops() {
    return loopsIn(body).anyMatch(loop -> !loop.isSweep());
  }

  /** {@return where it loads and stores} */
  public List<Access> accesses() {
    return Stream.concat(
            loads().stream().map(load -> ((Value.Load) load.action).access()),
            sinks.stream()
                .flatMap(
                    sink ->
                        sink instanceof Statement.Store store
                            ? Stream.of(store.access())
                            : Stream.empty()))
        .toList();
  }

  /** {@return whether an access is to another place at each element, and so not to a cached one} */
  public boolean streams(Access access) {
    return Stream.concat(rows.stream(), elements.stream()).allMatch(axis -> access.step(axis) != 0);
  }

  /** {@return whether a row can be cut into parts, whose folds are joined afterwards} */
  public boolean canCutRows() {
    return sweeps().size() == 1 && !isRecurrence() && scans().isEmpty();
  }

  /** {@return whether its sweep is a loop's steps, which one thread must take in order} */
  public boolean isRecurrence() {
    return sinks.getFirst() instanceof Statement.Carry;
  }

  public List<Value> scans() {
    return values.stream().filter(value -> value.action instanceof Value.Scan).toList();
  }

  public List<Value> loads() {
    return values.stream().filter(value -> value.action instanceof Value.Load).toList();
  }

  /** {@return how much work each element takes} */
  public long costOfElement() {
    long inner = Axis.bitsOf(elements.isEmpty() ? rows : elements);
    return values.stream()
        .filter(value -> value.dependsOn(inner) || value.action instanceof Value.Fold)
        .mapToLong(Value::cost)
        .sum();
  }

  /** {@return how much work its values are, each counted once} */
  public long cost() {
    return values.stream().mapToLong(Value::cost).sum();
  }

  @Override
  public Set<Integer> bindings() {
    Set<Integer> used = new HashSet<>();
    for (Value value : values) {
      switch (value.action) {
        case Value.Load load -> used.add(load.access().binding());
        case Value.Bound bound -> used.add(bound.binding());
        case Value.Fold(Reducer.Custom custom, _, _) when custom.operator().recordAt() >= 0 ->
            used.add(Graph.ERROR_RECORD);
        case Value.Scan(Reducer.Custom custom, _) when custom.operator().recordAt() >= 0 ->
            used.add(Graph.ERROR_RECORD);
        default -> {}
      }
    }
    for (Statement.Sink sink : sinks) {
      used.addAll(
          switch (sink) {
            case Statement.Store store -> List.of(store.access().binding());
            case Statement.Carry carry ->
                Stream.ofNullable(carry.last()).map(Access::binding).toList();
            case Statement.Scatter scatter -> List.of(scatter.binding());
            case Statement.Least least ->
                List.of(least.keys().binding(), least.indices().binding());
          });
    }
    return used;
  }

  @Override
  public String describe() {
    boolean isMap = elements.isEmpty();
    int scans = scans().size();
    long carried = sinks.stream().filter(Statement.Carry.class::isInstance).count();
    return "pass over %d x %d %s: %d read, %s%s, %d written"
        .formatted(
            isMap ? 1 : Axis.count(rows),
            Axis.count(isMap ? rows : elements),
            carried > 0 ? "steps" : "elements",
            loads().size(),
            carried > 0
                ? carried + " carried"
                : values.stream().filter(value -> value.action instanceof Value.Fold).count()
                    + " reduced",
            scans > 0 ? ", " + scans + " scanned" : "",
            sinks.stream()
                .filter(sink -> !(sink instanceof Statement.Carry carry) || carry.last() != null)
                .count());
  }
}
