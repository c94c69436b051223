package dev.culebra.internal.expr;

import dev.culebra.ElementKind;
import java.util.List;

/**
 * The shape of an expression, without the values of its constants. Equal shapes share compiled
 * code.
 *
 * @param inputs the type of each argument
 * @param steps in the order in which they can be computed; the last is the result
 */
public record Code(List<ElementKind> inputs, List<Step> steps) {
  /**
   * One operation.
   *
   * @param operands positions of earlier steps
   * @param slot the number of an input or a constant
   * @param source the body of a function in C++, or nothing
   */
  public record Step(Op op, ElementKind kind, List<Integer> operands, int slot, String source) {}

  public Step result() {
    return steps.getLast();
  }

  public int constantCount() {
    return (int) steps.stream().filter(step -> step.op == Op.CONSTANT).count();
  }

  public boolean hasSource() {
    return steps.stream().anyMatch(step -> step.op == Op.SOURCE);
  }

  /** {@return whether this is the first input, unchanged} */
  public boolean isIdentity() {
    return result().op == Op.INPUT && result().slot == 0;
  }

  /** {@return whether this is the sum, minimum or maximum of two inputs} */
  public boolean isBuiltIn() {
    Op op = result().op;
    return steps.size() == 3
        && (op == Op.ADD || op == Op.MIN || op == Op.MAX)
        && steps.get(0).op == Op.INPUT
        && steps.get(1).op == Op.INPUT
        && steps.get(0).slot != steps.get(1).slot;
  }
}
