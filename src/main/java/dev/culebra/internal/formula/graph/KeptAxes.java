package dev.culebra.internal.formula.graph;

import dev.culebra.internal.view.Axes;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;

/** Follows a reduction's kept axes through broadcasting, and refuses to stretch one by mistake. */
public final class KeptAxes {
  private KeptAxes() {}

  /** {@return the axes of a result that every operand which has them has kept} */
  static Axes of(long[] shape, Node[] operands) {
    Axes kept = Axes.allOf(shape);
    for (Node operand : operands) {
      kept = kept.and(operand.kept().or(Axes.allOf(operand.shape()).others()));
    }
    return kept;
  }

  /** Refuses two operands of a user's, if one's kept axis would make a table of all their pairs. */
  public static void refuseOuterProduct(Node first, Node second) {
    if (first.shape().length != second.shape().length) {
      boolean longer = first.shape().length > second.shape().length;
      refuse(longer ? first : second, (longer ? second : first).shape());
    }
  }

  private static void refuse(Node reduced, long[] other) {
    if (reduced.kept().and(Axes.longerThanOne(other)).isEmpty()) {
      return;
    }
    long[] both = Shapes.broadcast(reduced.shape(), other);
    if (Shapes.count(both) > Math.max(reduced.count(), Shapes.count(other))) {
      long[] padded = new long[both.length];
      Arrays.setAll(padded, axis -> Shapes.fromEnd(other, both.length - 1 - axis));
      throw new IllegalArgumentException(
          "a reduction kept an axis of %s, which against %s would give %s. To pair them off, give the reduction reshape%s; for all pairs, give the other reshape%s"
              .formatted(
                  Arrays.toString(reduced.shape()),
                  Arrays.toString(other),
                  Arrays.toString(both),
                  arguments(reduced.kept().others().lengths(reduced.shape())),
                  arguments(padded)));
    }
  }

  private static String arguments(long[] shape) {
    return Arrays.toString(shape).replace('[', '(').replace(']', ')');
  }
}
