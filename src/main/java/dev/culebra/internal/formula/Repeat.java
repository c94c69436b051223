package dev.culebra.internal.formula;

import dev.culebra.ElementKind;
import dev.culebra.internal.core.Call;
import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.formula.graph.Operation;
import dev.culebra.internal.formula.graph.Output;
import dev.culebra.internal.formula.graph.Routine;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A loop whose elements need each other's states, as in a stencil or a matrix product. Each step is
 * a formula of its own. The operands are the first states, and then what the body reads.
 *
 * @param history the axis, if any, along which the one result has every step's state
 * @param body its first lines are the states
 * @param next which lines are the next states
 */
record Repeat(long steps, Axes history, List<Line> body, List<Integer> next) implements Routine {
  static final Operation STEP = new Operation.Parameter(-1);

  /** A node, whose operands are earlier lines. A parameter is a state, or a further operand. */
  record Line(Operation operation, ElementKind kind, List<Long> lengths, List<Integer> operands) {
    long[] shape() {
      return lengths.stream().mapToLong(Long::longValue).toArray();
    }
  }

  @Override
  public void run(Call call, List<Region> operands, List<Region> results) {
    // The steps write the results and their spares in turn, so that none overwrites what it reads.
    List<Region> spares =
        history.isEmpty()
            ? results.stream().map(own -> Region.scratch(call, own.kind(), own.shape())).toList()
            : results;
    boolean repeats =
        history.isEmpty() && body.stream().noneMatch(line -> line.operation.equals(STEP));
    @Nullable Evaluation[] lastTwo = new Evaluation[2];
    List<Region> before = operands;
    for (long step = 0; step < steps; step++) {
      int turn = (int) ((steps - step) % 2);
      List<Region> after = history.isEmpty() ? turn == 1 ? results : spares : at(results, step);
      Evaluation evaluation = lastTwo[turn];
      if (evaluation == null || !repeats || step == 2) {
        evaluation = evaluation(step, operands, before, after);
        lastTwo[turn] = evaluation;
      }
      evaluation.run(call);
      before = after;
    }
  }

  private List<Region> at(List<Region> results, long step) {
    Region all = results.getFirst();
    return List.of(all.slice(history.first(all.shape()), step, 1, 1));
  }

  private Evaluation evaluation(
      long step, List<Region> operands, List<Region> before, List<Region> after) {
    List<Node> nodes = new ArrayList<>();
    for (Line line : body) {
      nodes.add(
          switch (line.operation) {
            case Operation.Parameter _ when line.operation.equals(STEP) ->
                Node.constant(line.kind, step);
            case Operation.Parameter(int number) ->
                Layouts.broadcast(
                    Layouts.view((number < next.size() ? before : operands).get(number)),
                    line.shape());
            default ->
                Node.shaped(
                    line.operation,
                    line.kind,
                    line.shape(),
                    Axes.NONE,
                    line.operands.stream().map(nodes::get).toArray(Node[]::new));
          });
    }
    return new Evaluation(
        IntStream.range(0, next.size())
            .mapToObj(i -> new Output(nodes.get(next.get(i)), after.get(i)))
            .toList());
  }

  @Override
  public String describe(List<Region> operands) {
    return "loop of %d steps over %s, each with passes of its own"
        .formatted(steps, body.getFirst().kind + body.getFirst().lengths.toString());
  }

  @Override
  public boolean takes(Region layout) {
    return true;
  }

  @Override
  public List<long[]> furtherResults(Node node) {
    return body.subList(1, next.size()).stream().map(Line::shape).toList();
  }

  @Override
  public void admit(Call call) {
    for (Line line : body) {
      if (line.operation instanceof Routine routine) {
        routine.admit(call);
      }
    }
  }

  @Override
  public Routine weakened() {
    return new Repeat(
        steps,
        history,
        body.stream()
            .map(
                line ->
                    line.operation instanceof Routine routine
                        ? new Line(routine.weakened(), line.kind, line.lengths, line.operands)
                        : line)
            .toList(),
        next);
  }
}
