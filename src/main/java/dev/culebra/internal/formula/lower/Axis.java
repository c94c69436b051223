package dev.culebra.internal.formula.lower;

import dev.culebra.internal.formula.schedule.Cluster;
import dev.culebra.internal.formula.schedule.Term;
import java.util.List;

/**
 * A loop of a kernel. It may stand for several of a formula's axes, under the innermost's counter.
 */
public record Axis(Term.Variable variable, long size) {
  public static long count(List<Axis> axes) {
    long count = 1;
    for (Axis axis : axes) {
      count *= axis.size;
    }
    return count;
  }

  public static long bitsOf(List<Axis> axes) {
    return Cluster.bitsOf(axes.stream().map(Axis::variable).toList());
  }
}
