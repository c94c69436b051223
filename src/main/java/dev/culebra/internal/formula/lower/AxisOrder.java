package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.schedule.Index;
import dev.culebra.internal.formula.schedule.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Orders a kernel's counters by how far they move through memory, and joins those that it can. */
final class AxisOrder {
  /** Beyond this many bytes, a longer step costs no more. */
  private static final long LINE_BYTES = 64;

  /** Memory is slow in runs of fewer elements, which is worse than reading an operand again. */
  private static final long LONG_RUN = 1024;

  /** After only so many other runs, a run's neighbour still meets it in the cache. */
  private static final long FEW_RUNS = 16;

  private final Map<Index, Integer> weights = new HashMap<>();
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
    weights.merge(index, weight, Integer::sum);
    index
        .factors()
        .forEach(
            (term, step) -> {
              if (term instanceof Term.Variable variable) {
                costs.merge(variable, weight * Math.min(Math.abs(step), LINE_BYTES), Long::sum);
              }
            });
  }

  /** {@return whether one counter costs less than another, or as much and is a window's place} */
  boolean isNearer(Term.Variable row, Term.Variable element) {
    return cost(row) < cost(element)
        || (cost(row) == cost(element)
            && weights.keySet().stream()
                .anyMatch(
                    index -> index.factor(row) != 0 && index.factor(row) == index.factor(element)));
  }

  private long cost(Term.Variable variable) {
    return costs.getOrDefault(variable, 0L)
        + LINE_BYTES * lookups.stream().filter(offset -> offset.dependsOn(variable.bit())).count();
  }

  /** {@return the axes of some counters, the nearest last} */
  List<Axis> arrange(List<Term.Variable> variables) {
    List<Axis> axes = new ArrayList<>();
    for (Term.Variable variable : nearestLast(variables)) {
      long outer =
          !axes.isEmpty() && continues(axes.getLast().variable(), variable)
              ? axes.removeLast().size()
              : 1;
      axes.add(new Axis(variable, outer * variable.size()));
    }
    return axes;
  }

  private List<Term.Variable> nearestLast(List<Term.Variable> variables) {
    List<Term.Variable> order = new ArrayList<>(variables);
    order.sort(Comparator.comparingLong(each -> -cost(each)));
    long run = 1;
    for (int at = order.size() - 1; at > 1; at--) {
      Term.Variable inner = order.get(at);
      run *= inner.size();
      Term.Variable cheapest = order.get(at - 1);
      if (run >= LONG_RUN || sharesLines(cheapest, inner)) {
        break;
      } else if (cheapest.size() <= FEW_RUNS) {
        continue;
      }
      // An axis costs less for each operand that is broadcast along it, however far the others
      // jump.
      Term.Variable next =
          Collections.max(
              order.subList(0, at).reversed(),
              Comparator.comparingInt(outer -> weightContinued(outer, inner)));
      order.remove(next);
      order.add(at - 1, next);
    }
    return order;
  }

  /**
   * {@return whether some access that jumps along one counter stays in its line along the other}
   */
  private boolean sharesLines(Term.Variable outer, Term.Variable inner) {
    return weights.keySet().stream()
        .anyMatch(
            index ->
                index.factor(outer) != 0
                    && Math.abs(index.factor(outer))
                        < Math.min(LINE_BYTES, Math.abs(index.factor(inner))));
  }

  private int weightContinued(Term.Variable outer, Term.Variable inner) {
    return weights.entrySet().stream()
        .filter(
            entry -> entry.getKey().factor(inner) != 0 && continues(entry.getKey(), outer, inner))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  private static boolean continues(Index index, Term.Variable outer, Term.Variable inner) {
    return index.factor(outer) == index.factor(inner) * inner.size();
  }

  private boolean continues(Term.Variable outer, Term.Variable inner) {
    return weights.keySet().stream().allMatch(index -> continues(index, outer, inner));
  }
}
