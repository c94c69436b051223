package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Term;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Orders a kernel's counters by how far they move through memory, and joins those that it can. */
final class AxisOrder {
  /** Beyond this many bytes, a longer step costs no more. */
  private static final long LINE_BYTES = 64;

  private final List<Index> indices = new ArrayList<>();
  private final Map<Term.Variable, Long> costs = new HashMap<>();

  /** The computed parts of addresses, which may go anywhere when they change. */
  private final List<Value> lookups = new ArrayList<>();

  /** Only accesses that move with some of the {@code inner} counters have a say in the order. */
  AxisOrder(List<Value> values, List<Statement.Sink> sinks, long inner) {
    for (Value value : values) {
      if (value.action instanceof Value.Load load) {
        add(load.access().offset(), value.dependsOn(inner) ? 1 : 0);
        lookups.addAll(value.operands);
      } else if (value.action instanceof Value.Position position) {
        add(position.index(), 0);
      }
    }
    for (Statement.Sink sink : sinks) {
      if (sink instanceof Statement.Store store) {
        add(store.access().offset(), (store.access().offset().variables() & inner) != 0 ? 3 : 0);
      } else if (sink instanceof Statement.Least least) {
        add(least.keys().offset(), 0);
      } else if (sink instanceof Statement.Carry carry && carry.last() != null) {
        add(carry.last().offset(), 1);
      }
    }
  }

  private void add(Index index, int weight) {
    indices.add(index);
    index
        .factors()
        .forEach(
            (term, step) -> {
              if (term instanceof Term.Variable variable) {
                costs.merge(variable, weight * Math.min(Math.abs(step), LINE_BYTES), Long::sum);
              }
            });
  }

  long cost(Term.Variable variable) {
    return costs.getOrDefault(variable, 0L)
        + LINE_BYTES * lookups.stream().filter(offset -> offset.dependsOn(variable.bit())).count();
  }

  /** {@return the axes of some counters, the nearest last} */
  List<Axis> arrange(List<Term.Variable> variables) {
    List<Axis> axes = new ArrayList<>();
    for (Term.Variable variable :
        variables.stream().sorted(Comparator.comparingLong(each -> -cost(each))).toList()) {
      long outer =
          !axes.isEmpty() && continues(axes.getLast().variable(), variable)
              ? axes.removeLast().size()
              : 1;
      axes.add(new Axis(variable, outer * variable.size()));
    }
    return axes;
  }

  private boolean continues(Term.Variable outer, Term.Variable inner) {
    return indices.stream()
        .allMatch(index -> index.factor(outer) == index.factor(inner) * inner.size());
  }
}
