package dev.culebra.primitives;

import dev.culebra.internal.array.Evaluation;
import dev.culebra.internal.array.Planner;
import java.util.ArrayList;
import java.util.List;

/**
 * A formula and where its values go, made by {@link Expr#into} for {@link Evaluations#evaluate}. It
 * is immutable and holds no resource, and any thread may use it.
 */
public final class Assignment {
  final Evaluation evaluation;

  Assignment(Planner.Output... outputs) {
    this.evaluation = new Evaluation(List.of(outputs));
  }

  static List<Planner.Output> outputsOf(Assignment... all) {
    List<Planner.Output> outputs = new ArrayList<>();
    for (Assignment assignment : all) {
      outputs.addAll(assignment.evaluation.outputs());
    }
    return outputs;
  }
}
