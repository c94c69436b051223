package dev.culebra.primitives;

import dev.culebra.internal.formula.Evaluation;
import dev.culebra.internal.formula.graph.Output;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A formula and where its values go, made by {@link Expr#into} for {@link Primitives#evaluate}. It
 * is immutable and holds no resource, and any thread may use it.
 */
public final class Assignment {
  private final Evaluation evaluation;

  /** A loop that evaluates this with the same others again and again finds their plan here. */
  private volatile @Nullable Together last;

  private record Together(List<Evaluation> parts, Evaluation whole) {}

  Assignment(Output... outputs) {
    this.evaluation = new Evaluation(List.of(outputs));
  }

  static Evaluation together(Assignment... all) {
    if (all.length <= 1) {
      return all.length == 0 ? new Evaluation(List.of()) : all[0].evaluation;
    }
    Together known = all[0].last;
    boolean isSame = known != null && known.parts.size() == all.length;
    for (int i = 1; known != null && isSame && i < all.length; i++) {
      isSame = known.parts.get(i) == all[i].evaluation;
    }
    if (known == null || !isSame) {
      List<Evaluation> parts = new ArrayList<>();
      List<Output> outputs = new ArrayList<>();
      for (Assignment assignment : all) {
        parts.add(assignment.evaluation);
        outputs.addAll(assignment.evaluation.outputs());
      }
      known = new Together(parts, new Evaluation(outputs));
      all[0].last = known;
    }
    return known.whole;
  }
}
