package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.schedule.Cluster;
import dev.culebra.internal.formula.schedule.Term;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts each value in the outermost loop that it can be in. Folds over the same counters share a
 * loop, unless one needs another's result; that one waits for the next round.
 */
final class Nesting {
  private final List<Value> values;
  private final List<Term.Variable> elements;
  private final List<Axis> sweep;

  private Nesting(List<Value> values, List<Term.Variable> elements, List<Axis> sweep) {
    this.values = values;
    this.elements = elements;
    this.sweep = sweep;
  }

  static Kernel kernel(Cluster cluster, List<Value> values, List<Statement.Sink> sinks) {
    List<Term.Variable> rows = new ArrayList<>(cluster.rows());
    List<Term.Variable> elements = cluster.elements();
    long inner = Cluster.bitsOf(elements);
    List<Statement.Sink> swept =
        sinks.stream()
            .filter(
                sink ->
                    sink instanceof Statement.Least
                        || sink instanceof Statement.Carry
                        || (sink instanceof Statement.Store store
                            && (store.access().offset().variables() & inner) != 0))
            .toList();
    boolean folds =
        values.stream()
            .anyMatch(
                value ->
                    value.action instanceof Value.Scan
                        || (isLoop(value) && counters(value).equals(cluster.elements())));
    boolean recurs = sinks.getFirst() instanceof Statement.Carry;
    if (!folds
        && !recurs
        && !(sinks.getFirst() instanceof Statement.Least)
        && (swept.isEmpty() || swept.size() == sinks.size())) {
      // The fold that the cluster was shaped for went elsewhere, and left a map.
      rows.addAll(swept.isEmpty() ? List.of() : elements);
      elements = List.of();
      swept = List.of();
    }
    AxisOrder order = new AxisOrder(values, sinks, elements.isEmpty() ? -1 : inner);
    List<Axis> outer = order.arrange(rows);
    Nesting nesting = new Nesting(values, elements, order.arrange(elements));
    List<Statement.Sink> last = new ArrayList<>(sinks);
    last.removeAll(Set.copyOf(swept));
    boolean rowsAreNearer =
        !outer.isEmpty()
            && !elements.isEmpty()
            && !(sinks.getFirst() instanceof Statement.Least)
            && (recurs
                || order.isNearer(outer.getLast().variable(), nesting.sweep.getLast().variable()));
    return new Kernel(
        outer,
        nesting.sweep,
        rowsAreNearer,
        nesting.block(List.of(), swept, last, Cluster.bitsOf(rows), null),
        values,
        sinks);
  }

  private static boolean isLoop(Value value) {
    return value.action instanceof Value.Fold fold && !fold.counters().isEmpty();
  }

  private static List<Term.Variable> counters(Value fold) {
    return ((Value.Fold) fold.action).counters();
  }

  /**
   * {@return the statements of one scope}
   *
   * @param swept sinks for a sweep within it
   * @param own sinks at its end
   * @param outside the counters of the scopes around it, which have computed all that they can;
   *     null if there are none
   */
  private List<Statement> block(
      List<Value> results,
      List<Statement.Sink> swept,
      List<Statement.Sink> own,
      long open,
      @Nullable Long outside) {
    BitSet needed = new BitSet();
    results.forEach(value -> needed.set(value.number));
    Stream.concat(swept.stream(), own.stream())
        .forEach(sink -> sink.reads().forEach(value -> needed.set(value.number)));
    for (int number = needed.length() - 1;
        number >= 0;
        number = needed.previousSetBit(number - 1)) {
      if (outside != null && !values.get(number).dependsOn(~outside)) {
        needed.clear(number);
      } else {
        values.get(number).operands.forEach(operand -> needed.set(operand.number));
      }
    }
    int[] rounds = new int[values.size()];
    NavigableMap<Integer, List<Value>> byRound = new TreeMap<>();
    int lastSweep = 1;
    for (Value value : needed.stream().mapToObj(values::get).toList()) {
      boolean isHere = !value.dependsOn(~open);
      rounds[value.number] = latest(rounds, value) + (isHere && isLoop(value) ? 1 : 0);
      if (isHere) {
        byRound.computeIfAbsent(rounds[value.number], _ -> new ArrayList<>()).add(value);
        lastSweep =
            isLoop(value) && counters(value).equals(elements)
                ? Math.max(lastSweep, rounds[value.number])
                : lastSweep;
      }
    }
    // An output may be an input, so nothing may be read after the sweep that writes it.
    for (Statement.Sink sink : swept) {
      lastSweep = Math.max(lastSweep, latest(rounds, sink) + 1);
    }
    byRound.putIfAbsent(lastSweep, List.of());
    List<Statement> body = new ArrayList<>();
    for (Map.Entry<Integer, List<Value>> round : byRound.entrySet()) {
      Map<List<Term.Variable>, List<Value>> loops = new LinkedHashMap<>();
      round.getValue().stream()
          .filter(Nesting::isLoop)
          .forEach(fold -> loops.computeIfAbsent(counters(fold), _ -> new ArrayList<>()).add(fold));
      List<Statement.Sink> due = round.getKey() == lastSweep ? swept : List.of();
      if (!due.isEmpty()) {
        loops.putIfAbsent(elements, List.of());
      }
      loops.forEach(
          (counters, folds) ->
              body.add(loop(counters, folds, counters.equals(elements) ? due : List.of(), open)));
      round.getValue().stream().filter(value -> !isLoop(value)).forEach(body::add);
    }
    body.addAll(own);
    return body;
  }

  private static int latest(int[] rounds, Statement statement) {
    int latest = 0;
    for (Value value : statement.reads()) {
      latest = Math.max(latest, rounds[value.number]);
    }
    return latest;
  }

  private Statement.Loop loop(
      List<Term.Variable> counters, List<Value> folds, List<Statement.Sink> sinks, long open) {
    List<Value> results = folds.stream().flatMap(fold -> fold.operands.stream()).toList();
    List<Statement> body = block(results, List.of(), sinks, open | Cluster.bitsOf(counters), open);
    boolean isSweep = counters.equals(elements);
    return new Statement.Loop(
        isSweep
            ? sweep
            : counters.stream().map(counter -> new Axis(counter, counter.size())).toList(),
        isSweep,
        body,
        folds);
  }
}
