package dev.culebra.internal.formula.schedule;

import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Region;
import org.jspecify.annotations.Nullable;

/**
 * What a node would be like if all that it needs were fused into it.
 *
 * @param cost operations for each of its elements, with shared parts counted at each use
 * @param nearest the axis along which the largest array under it is contiguous; none if there is
 *     none
 * @param fold the reduction under it that its kernel should be shaped for
 * @param hasShortFold whether a reduction under it is unrolled
 * @param repeatsShortFold whether the result of such a one is broadcast
 */
record Estimate(
    double cost,
    Axes nearest,
    @Nullable Node fold,
    boolean hasShortFold,
    boolean repeatsShortFold) {
  static final double LOAD_COST = 4;

  static Estimate ofStored(Region layout) {
    int best = -1;
    for (int axis = 0; axis < layout.shape().length; axis++) {
      long step = Math.abs(layout.steps()[axis]);
      if (layout.shape()[axis] > 1
          && step > 0
          && (best < 0 || step <= Math.abs(layout.steps()[best]))) {
        best = axis;
      }
    }
    return new Estimate(
        LOAD_COST, best < 0 ? Axes.NONE : Axes.of(layout.shape(), best), null, false, false);
  }
}
