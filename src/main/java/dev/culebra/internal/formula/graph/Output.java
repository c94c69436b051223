package dev.culebra.internal.formula.graph;

import dev.culebra.internal.view.Region;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.Objects;

/** A formula, and where its values go. The value broadcasts to the target. */
public record Output(Node value, Region target) {
  /** {@return an output to which the value broadcasts, or with its shape but for lengths of 1} */
  public static Output fitted(Node value, Region target) {
    target.requireWritable();
    if (value.kind() != target.kind()) {
      throw new IllegalArgumentException(target + " must hold " + value.kind());
    }
    if (Shapes.expands(value.shape(), target.shape())) {
      return new Output(value, target);
    }
    if (!Shapes.sameSqueezed(value.shape(), target.shape())) {
      throw new IllegalArgumentException(
          "the result has the shape %s, but its output is %s"
              .formatted(Arrays.toString(value.shape()), target));
    }
    return new Output(value, Objects.requireNonNull(target.reshaped(value.shape())));
  }
}
