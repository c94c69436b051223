package dev.culebra.internal.array;

import dev.culebra.ElementKind;
import dev.culebra.internal.expr.Node;
import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.List;

/** Finds the least keys of each row, which runs along the last axis. */
public final class Ranks {
  /** The keys in order, ties by lower index, and their positions in their rows. */
  public record Ranked(Region keys, Region indices) {
    public Ranked first(long count) {
      int last = keys.shape().length - 1;
      return new Ranked(keys.slice(last, 0, count, 1), indices.slice(last, 0, count, 1));
    }
  }

  private Ranks() {}

  /** {@return whether {@link #least} takes so many} */
  public static boolean canKeep(long k) {
    return k <= Passes.MOST_KEPT;
  }

  /** The keys are not empty, and have been admitted. Each pass leaves k from each part of a row. */
  public static Ranked least(Planner planner, Node keys, int k) {
    planner.finishFolds(List.of(keys));
    Node index = Formulas.positions(keys.shape(), 1);
    for (Node left = keys; ; ) {
      PassBuilder pass = planner.newPass(left.shape(), 1);
      Node key = pass.lower(left);
      int parts = planner.passes.leastParts(pass.space(), k);
      long[] shape = Shapes.with(left.shape(), left.shape().length - 1, (long) parts * k);
      Ranked kept =
          new Ranked(planner.scratch(key.kind(), shape), planner.scratch(ElementKind.I64, shape));
      Ranked starts = kept.first(1);
      pass.add(
          new Pass.Least(
              key, pass.lower(index), k, pass.output(starts.keys), pass.output(starts.indices)));
      planner.run(pass.build(parts));
      if (parts == 1) {
        return kept;
      }
      left = Formulas.view(kept.keys);
      index = Formulas.view(kept.indices);
    }
  }
}
