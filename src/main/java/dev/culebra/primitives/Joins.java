package dev.culebra.primitives;

import dev.culebra.internal.formula.graph.Layouts;
import dev.culebra.internal.formula.graph.Node;
import dev.culebra.internal.view.Shapes;
import java.util.Arrays;
import java.util.List;

/** Checks the parts of a concatenation or a stack. */
final class Joins {
  private Joins() {}

  static Node concat(int axis, List<Node> parts) {
    long[] shape = first("concat", parts).shape();
    int along = Shapes.axis(shape, axis);
    for (Node part : parts) {
      if (part.shape().length != shape.length
          || !Arrays.equals(Shapes.with(part.shape(), along, shape[along]), shape)) {
        throw new IllegalArgumentException(
            "concat: the shapes %s and %s differ on another axis than %d"
                .formatted(Arrays.toString(shape), Arrays.toString(part.shape()), axis));
      }
    }
    return Layouts.concat(along, parts);
  }

  static Node stack(int axis, List<Node> parts) {
    long[] shape =
        parts.stream().map(Node::shape).reduce(first("stack", parts).shape(), Shapes::broadcast);
    int along = Shapes.axis(Arrays.copyOf(shape, shape.length + 1), axis);
    long[] each = Shapes.checked(Shapes.inserted(shape, along, 1));
    return Layouts.concat(
        along,
        parts.stream().map(part -> Layouts.reshape(Layouts.broadcast(part, shape), each)).toList());
  }

  private static Node first(String operation, List<Node> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException(operation + " needs at least one array");
    }
    return parts.getFirst();
  }
}
