package dev.culebra.internal.formula.graph;

import dev.culebra.ElementKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of single elements, without the values of its constants. Equal ones share compiled
 * code.
 *
 * @param inputs the type of each parameter
 * @param steps in the order in which they can be computed; the last is the result
 */
public record Code(List<ElementKind> inputs, List<Step> steps) {
  /**
   * An {@link Op}, a source, a literal, a parameter, or an argument, whose binding is a constant's
   * number.
   *
   * @param operands positions of earlier steps
   */
  public record Step(Operation operation, ElementKind kind, List<Integer> operands) {}

  public ElementKind resultKind() {
    return steps.getLast().kind;
  }

  public int constantCount() {
    return (int)
        steps.stream().filter(step -> step.operation instanceof Operation.Argument).count();
  }

  /** {@return the associative operation on its two parameters that this is, if any} */
  public @Nullable Op builtin() {
    return steps.size() == 3
            && steps.get(0).operation instanceof Operation.Parameter
            && steps.get(1).operation instanceof Operation.Parameter
            && steps.get(2).operation instanceof Op op
            && op.isAssociative()
        ? op
        : null;
  }
}
